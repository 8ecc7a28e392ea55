import { hash } from 'node:crypto';
import { grantsOfHolder } from '../../access/deciding/grants.ts';
import type { Core } from '../../core.ts';
import { activeAccounts } from '../../identity/rights.ts';
import { upsertRows } from '../upserts.ts';
import { isPending } from './request-stores.ts';

/** An edge that has not heard of a holder for this long has no pass of theirs left to replace. */
const KEPT_MS = 31 * 86_400_000;

export interface Bearer {
  userId: string | null;
  keyId: string | null;
  /** Its public key. */
  holder: string;
}

/**
 * An exchange replaces all of a holder's passes, so those of an edge that is away must be in it again.
 * They are, only while nothing that they were issued on has changed.
 */
export class LastPasses {
  constructor(private readonly core: Core) {}

  /** Read it before the edge is asked, so that a change in between counts as one. */
  async basisOf(edgeId: string, { userId, keyId, holder }: Bearer): Promise<string> {
    const { reads } = this.core;
    const facts = [
      await activeAccounts(reads)
        .select(['accounts.id', 'roleId', 'resetAt', 'expiresAt'])
        .where('accounts.id', '=', userId)
        .execute(),
      await reads.selectFrom('keys').select('issuedAt').where('id', '=', keyId).execute(),
      await reads
        .selectFrom('passes')
        .select((eb) => eb.fn.max('revokedIn').as('version'))
        .where((eb) => eb.and({ holder, nodeId: edgeId }))
        .execute(),
      await reads
        .selectFrom('lockdowns')
        .select('id')
        .where('nodeId', '=', edgeId)
        .where('liftedAt', 'is', null)
        .orderBy('id')
        .execute(),
    ];
    const digest = hash('sha256', JSON.stringify(facts), 'base64url');
    return JSON.stringify([digest, ...(await this.grantsOf({ userId, keyId, holder }))]);
  }

  async keep(edgeId: string, { holder }: Bearer, basis: string, passes: string[]) {
    const issuedAt = this.core.clock.now();
    const row = { holder, edgeId, issuedAt, basis, passes: JSON.stringify(passes) };
    await this.core.writes.run(async ({ db }) => {
      await upsertRows(db, 'relayed_passes', ['holder', 'edgeId'], [row]);
      await db
        .deleteFrom('relayed_passes')
        .where('holder', '=', holder)
        .where('issuedAt', '<', issuedAt - KEPT_MS)
        .execute();
    });
  }

  async of(edgeId: string, bearer: Bearer): Promise<string[]> {
    const { reads } = this.core;
    const revocation = await reads
      .selectFrom('edge_requests')
      .select('id')
      .where(isPending)
      .where((eb) => eb.and({ edgeId, revokes: 1 }))
      .executeTakeFirst();
    const kept = await reads
      .selectFrom('relayed_passes')
      .select(['passes', 'basis', 'issuedAt'])
      .where((eb) => eb.and({ edgeId, holder: bearer.holder }))
      .executeTakeFirst();
    if (revocation || !kept) return [];
    // A task that has run out since, or a new one, takes nothing from the others.
    const [digest] = JSON.parse(await this.basisOf(edgeId, bearer));
    const standing = new Set([digest, ...(await this.grantsOf(bearer, kept.issuedAt - KEPT_MS))]);
    const stands = (JSON.parse(kept.basis) as string[]).every((fact) => standing.has(fact));
    return stands ? JSON.parse(kept.passes) : [];
  }

  private async grantsOf({ userId, keyId }: Bearer, since = this.core.clock.now()) {
    const grants = await grantsOfHolder(this.core.reads, { userId: userId ?? '', keyId, since });
    return grants.map(({ id }) => id);
  }
}
