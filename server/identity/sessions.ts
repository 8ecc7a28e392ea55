import { randomBytes } from 'node:crypto';
import type { Language } from '../contract/text.ts';
import type { Core } from '../core.ts';
import { bit } from '../db/column-types.ts';
import type { Db } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { ApiError } from '../http/api-error.ts';
import type { Actor } from '../journal/entries.ts';
import { hashSecret } from '../system/secrets.ts';
import { issuerStillCovers } from './authority.ts';
import { type Author, activeAccounts, rightsOf } from './rights.ts';

const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;
const IDLE_LIMIT_MS = 12 * HOUR_MS;
const AGE_LIMIT_MS = 30 * DAY_MS;
/** Use is noted no more often than this, so that reading does not become writing. */
const USE_NOTED_EVERY_MS = 10 * 60_000;

/** Who is calling and what they may do, read afresh for every request. */
export interface Caller extends Author {
  actor: Actor & { accountId: string };
  accountId: string;
  kind: 'person' | 'token';
  roleId: string;
  /** What must be done before anything but the caller's own session is open to them. */
  owes: 'password-change-required' | 'totp-setup-required' | undefined;
  tokenHash: string;
}

export interface Presented {
  tokenHash: string;
  address: string;
  language: Language;
}

/** Lets a secret scanner, or a person, know an API token for what it is. */
export const API_TOKEN_PREFIX = 'swt_';

export const newToken = () => randomBytes(32).toString('base64url');

/** Ends the sessions of these accounts, all but the one whose token hash is `keep`. */
export async function endSessions({ changes }: Core, tx: Tx, accountIds: string[], keep = '') {
  if (accountIds.length === 0) return;
  await tx.db
    .deleteFrom('sessions')
    .where('accountId', 'in', accountIds)
    .where('tokenHash', '!=', keep)
    .execute();
  changes.rightsChanged(tx, accountIds);
}

/** For a write that waited for a hash, during which a manager may have ended the session. */
export async function assertSessionLasts(db: Db, { tokenHash, actor }: Caller) {
  // Their session is at the centre.
  if (actor.requestId) return;
  const session = await db
    .selectFrom('sessions')
    .select('usedAt')
    .where('tokenHash', '=', tokenHash)
    .executeTakeFirst();
  if (!session) throw new ApiError('session-ended');
}

/** Tokens are random and only their hashes are stored, so deleting a row revokes one. */
export class Sessions {
  constructor(private readonly core: Core) {}

  async open(tx: Tx, actor: Caller['actor'], remember: boolean): Promise<string> {
    const { accountId } = actor;
    const now = this.core.clock.now();
    const token = newToken();
    await tx.db
      .deleteFrom('sessions')
      .where('accountId', '=', accountId)
      .where((eb) =>
        eb('endsAt', '<', now).or(
          eb('endsWhenIdle', '=', 1).and('usedAt', '<', now - IDLE_LIMIT_MS),
        ),
      )
      .execute();
    await tx.db
      .insertInto('sessions')
      .values({
        tokenHash: hashSecret(token),
        accountId,
        usedAt: now,
        endsAt: now + AGE_LIMIT_MS,
        endsWhenIdle: bit(!remember),
      })
      .execute();
    await tx.db
      .updateTable('accounts')
      .set({ signedInAt: now })
      .where('id', '=', accountId)
      .execute();
    await this.core.journal.append(tx, [{ type: 'account.signed-in', body: { accountId }, actor }]);
    this.core.changes.changed(tx, 'accounts', [accountId]);
    return token;
  }

  signOut({ accountId, actor, tokenHash }: Caller): Promise<void> {
    const { writes, journal, changes } = this.core;
    return writes.run(async (tx) => {
      await tx.db.deleteFrom('sessions').where('tokenHash', '=', tokenHash).execute();
      await journal.append(tx, [{ type: 'account.signed-out', body: { accountId }, actor }]);
      changes.rightsChanged(tx, [accountId]);
    });
  }

  /** The caller's rights as they are now, or undefined once the session has ended. */
  async authenticate({ tokenHash, address, language }: Presented): Promise<Caller | undefined> {
    const { reads, clock } = this.core;
    const now = clock.now();
    const row = await activeAccounts(reads)
      .innerJoin('sessions', 'sessions.accountId', 'accounts.id')
      .innerJoin('roles', 'roles.id', 'accounts.roleId')
      .select(['accountId', 'usedAt', 'endsAt', 'endsWhenIdle', 'kind', 'roleId'])
      .select(['mustChangePassword', 'requireTotp', 'totpSecret', 'expiresAt'])
      .where('tokenHash', '=', tokenHash)
      .executeTakeFirst();
    if (!row || now >= Math.min(row.endsAt ?? Infinity, row.expiresAt ?? Infinity))
      return undefined;
    if (row.kind === 'token' && !(await issuerStillCovers(reads, row.accountId))) return undefined;
    if (row.endsWhenIdle && now - row.usedAt >= IDLE_LIMIT_MS) return undefined;
    if (now - row.usedAt > USE_NOTED_EVERY_MS) await this.noteUse(tokenHash, now);

    const { accountId, kind, roleId } = row;
    const lacksTotp = kind === 'person' && row.requireTotp === 1 && row.totpSecret === null;
    return {
      ...(await rightsOf(reads, accountId)),
      actor: { accountId, address },
      accountId,
      kind,
      roleId,
      language,
      owes: row.mustChangePassword
        ? 'password-change-required'
        : lacksTotp
          ? 'totp-setup-required'
          : undefined,
      tokenHash,
    };
  }

  /** At an edge: the author of the centre's request, with the rights that they have here. */
  async standIn(
    actor: Caller['actor'],
    language: Language,
    evenIfInactive = false,
  ): Promise<Caller | undefined> {
    const { reads, clock } = this.core;
    const { accountId } = actor;
    const any = reads
      .selectFrom('accounts')
      .select(['kind', 'roleId', 'expiresAt', 'mustChangePassword']);
    const row = await any
      .where('id', '=', accountId)
      .$if(!evenIfInactive, (query) =>
        query.where(
          'id',
          'in',
          activeAccounts(reads).select('accounts.id').where('accounts.id', '=', accountId),
        ),
      )
      .executeTakeFirst();
    if (!row || (!evenIfInactive && clock.now() >= (row.expiresAt ?? Infinity))) return undefined;
    const { kind, roleId } = row;
    const owes = row.mustChangePassword && !evenIfInactive ? 'password-change-required' : undefined;
    return {
      ...(await rightsOf(reads, accountId)),
      actor,
      accountId,
      kind,
      roleId,
      language,
      owes,
      tokenHash: `centre ${accountId}`,
    };
  }

  /** So that a visitor is told that their visit is over, and not just asked to sign in again. */
  async accountHasExpired(tokenHash: string): Promise<boolean> {
    const expired = await this.core.reads
      .selectFrom('sessions')
      .innerJoin('accounts', 'accounts.id', 'accountId')
      .select('accountId')
      .where('tokenHash', '=', tokenHash)
      .where('expiresAt', '<=', this.core.clock.now())
      .executeTakeFirst();
    return expired !== undefined;
  }

  refresh({ tokenHash, actor, language }: Caller) {
    return this.authenticate({ tokenHash, address: actor.address, language });
  }

  /** A failure is only logged: people must still be able to look when the disk is full. */
  private noteUse(tokenHash: string, usedAt: number) {
    return this.core.writes
      .run((tx) =>
        tx.db.updateTable('sessions').set({ usedAt }).where('tokenHash', '=', tokenHash).execute(),
      )
      .catch((err) => this.core.log.error({ err }, 'could not extend a session'));
  }
}
