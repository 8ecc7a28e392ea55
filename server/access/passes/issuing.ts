import { hash } from 'node:crypto';
import type { Pass } from '../../../drivers/lock/instructions.ts';
import { newId } from '../../db/ids.ts';
import { insertRows } from '../../db/row-write.ts';
import type { Db } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { storedListVersion } from '../../devices/blocklist.ts';
import { dialectCan } from '../../devices/lock-conditions.ts';
import type { Actor } from '../../journal/entries.ts';
import { inParts } from '../../system/pacing.ts';
import { Facts } from '../deciding/facts.ts';
import { grantsOfHolder, isTheirs, methodsOf, type NamedGrant } from '../deciding/grants.ts';
import { windowsOf } from '../deciding/hours.ts';
import type { Parts } from '../parts.ts';

const HOUR_MS = 3_600_000;
const LOCKS_PER_PASS = 200;
/** What one key or phone is given at most. The tasks that start soonest come first. */
export const MAX_PASSES = 200;

export interface Bearer {
  userId: string;
  publicKey: string;
  /** Left out for a phone. */
  key?: { id: string; deviceNo: string };
}

interface Door {
  id: string;
  deviceNo: string;
}

/** Doors that can share a pass. */
interface Group {
  timeZone: string;
  overrides?: number;
  doors: Door[];
}

export function doorsOf(db: Db, grantId: string) {
  return db
    .selectFrom('locks')
    .innerJoin('sites', 'sites.id', 'locks.siteId')
    .where((eb) =>
      eb(
        'locks.siteId',
        'in',
        db.selectFrom('grant_sites').select('siteId').where('grantId', '=', grantId),
      ).or(
        'locks.id',
        'in',
        db.selectFrom('grant_locks').select('lockId').where('grantId', '=', grantId),
      ),
    )
    .where('locks.status', '=', 'activated')
    .where('locks.deletedAt', 'is', null);
}

/** Turns a bearer's tasks into passes, and stores what a revocation will need to know of them. */
export class PassIssue {
  /** The locks that its tasks cover, with those that a lockdown keeps out of its passes. */
  readonly lockIds = new Set<string>();
  readonly passes: Pass[] = [];
  /** Some of its tasks or doors found no room. */
  cut = false;
  private readonly facts: Facts;
  private readonly now: number;

  constructor(
    private readonly parts: Parts,
    private readonly tx: Tx,
    private readonly bearer: Bearer,
  ) {
    this.now = parts.core.clock.now();
    this.facts = new Facts(tx.db, this.now);
  }

  async run(actor: Actor) {
    const { facts, now, tx } = this;
    const { userId, key, publicKey: holder } = this.bearer;
    const keyId = key?.id ?? null;
    if (await facts.barOn(userId, keyId, now)) return;
    const { expiresAt } = await facts.standing('accounts', userId, now);
    const method = key ? 'key' : 'bluetooth';
    const common = {
      type: 'pass',
      user: userId,
      method,
      keyNo: key?.deviceNo,
      holder,
      list: await storedListVersion(tx.db),
    } as const;

    const issued = [];
    for (const grant of await grantsOfHolder(tx.db, { userId, keyId, since: now })) {
      const { taskId, startsAt: notBefore, hours } = grant;
      const notAfter = Math.min(
        grant.endsAt,
        now + grant.passHours * HOUR_MS,
        expiresAt ?? Infinity,
      );
      const applies =
        isTheirs(grant) && methodsOf(grant).includes(method) && grant.change !== 'ended';
      if (!applies || notBefore >= notAfter) continue;
      this.cut ||= this.passes.length === MAX_PASSES;
      if (this.cut) break;
      for (const { timeZone, overrides, doors } of await this.groupsUnder(grant)) {
        // From an hour back, for a lock whose clock is a little slow.
        const from = Math.max(notBefore, now - HOUR_MS);
        const windows = hours ? windowsOf(hours, timeZone, from, notAfter) : undefined;
        for (const part of inParts(doors, LOCKS_PER_PASS)) {
          this.cut ||= this.passes.length === MAX_PASSES;
          if (this.cut) break;
          const id = newId();
          const locks = part.map(({ deviceNo }) => deviceNo);
          this.passes.push({
            ...common,
            id,
            task: taskId,
            locks,
            notBefore,
            notAfter,
            windows,
            overrides,
          });
          issued.push({ id, taskId, notAfter, overrides, lockSet: await this.storeSet(part) });
        }
      }
    }
    if (issued.length === 0) return;
    await insertRows(
      tx.db,
      'passes',
      issued.map((pass) => ({ ...pass, userId, keyId, holder, issuedAt: now })),
    );
    const body = { userId, keyId, holder, passes: issued };
    await this.parts.core.journal.append(tx, [{ type: 'passes.issued', body, actor }]);
  }

  /** A locked-down door is left out, since a carrier could keep the order back from its lock. */
  private async groupsUnder({ id, hours }: NamedGrant): Promise<Group[]> {
    const doors = await doorsOf(this.tx.db, id)
      .select(['locks.id', 'deviceNo', 'sites.id as siteId', 'timeZone'])
      .where(dialectCan('passes'))
      .orderBy('locks.id')
      .execute();
    const groups = new Map<string, Group>();
    for (const door of doors) {
      this.lockIds.add(door.id);
      const { binds, mayOverride } = await this.facts.lockdownAt(
        door.siteId,
        this.bearer.userId,
        this.now,
      );
      if (binds && !mayOverride) continue;
      const overrides = binds ? this.parts.devices.orders.lockdownOf(door.id)?.number : undefined;
      const name = `${hours && door.timeZone} ${overrides}`;
      const group = groups.get(name) ?? { timeZone: door.timeZone, overrides, doors: [] };
      group.doors.push(door);
      groups.set(name, group);
    }
    return [...groups.values()];
  }

  private async storeSet(doors: Door[]): Promise<string> {
    const lockIds = JSON.stringify(doors.map(({ id }) => id));
    const digest = hash('sha256', lockIds, 'base64url');
    await this.tx.db
      .insertInto('lock_sets')
      .values({ digest, lockIds })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    return digest;
  }
}
