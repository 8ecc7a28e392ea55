import type { Row } from '../../contract/resource.ts';
import { text } from '../../contract/text.ts';
import type { Tx } from '../../db/write-queue.ts';
import { ApiError } from '../../http/api-error.ts';
import { setPassword } from '../../identity/accounts/credentials.ts';
import type { Passwords } from '../../identity/passwords.ts';
import { APPLIANCE } from '../../identity/rights.ts';
import { requireRow } from '../../resources/reading.ts';
import { type ResourceStore, storeNamed } from '../../resources/store.ts';
import type { ResourceWriter } from '../../resources/writing.ts';
import { isoTime } from '../../system/iso-time.ts';
import { SharedTally } from '../../system/shared-tally.ts';
import { keyOf } from '../digests.ts';
import { tableOf } from '../documents.ts';
import type { Plea } from '../protocol.ts';
import { onlyRevokes } from '../revoking.ts';
import { ownersOf } from './ownership.ts';
import type { Parts } from './parts.ts';

const DEED = text('A change made at the edge', '节点上发起的变更');
/** An edge must not be able to guess passwords through its pleas. */
const WRONG_PASSWORDS_PER_HOUR = 20;

interface Needs extends Parts {
  writer: ResourceWriter;
  stores: readonly ResourceStore[];
  passwords: Passwords;
}

/** What an edge has done to the centre's rows. Each is weighed once, and the share then says how things stand. */
export class Pleas {
  private readonly wrongPasswords: SharedTally;

  constructor(private readonly needs: Needs) {
    this.wrongPasswords = new SharedTally(needs.core, 'plea-passwords', 3_600_000);
  }

  async hear(edgeId: string, pleas: Plea[]) {
    const { core, shares, requests } = this.needs;
    if (pleas.length === 0) return;
    const share = new Set((await shares.of(edgeId)).map(({ key }) => key));
    for (const plea of pleas) {
      const id = `${edgeId} ${plea.id}`;
      if (
        await core.reads
          .selectFrom('edge_requests')
          .select('id')
          .where('id', '=', id)
          .executeTakeFirst()
      )
        continue;
      const isTheirs = share.has(keyOf({ table: tableOf(plea.resource) ?? '', id: plea.rowId }));
      const grant = isTheirs ? await this.weigh(edgeId, plea) : undefined;
      const note = (tx: Tx, status: 'done' | 'refused') =>
        requests.add(tx, { id, edgeId, kind: 'plea', deed: DEED, status });
      const refuse = async (err?: unknown) => {
        if (err && !(err instanceof ApiError)) throw err;
        core.log.warn(
          {
            edgeId,
            resource: plea.resource,
            id: plea.rowId,
            reason: err instanceof ApiError ? err.reason : undefined,
          },
          'an edge’s change was not taken',
        );
        await core.writes.run((tx) => note(tx, 'refused'));
      };
      if (grant)
        await core.writes.run((tx) => grant(tx).then(() => note(tx, 'done'))).catch(refuse);
      else await refuse();
    }
  }

  private async weigh(
    edgeId: string,
    plea: Plea,
  ): Promise<((tx: Tx) => Promise<unknown>) | undefined> {
    const { core, writer, stores } = this.needs;
    const { resource, rowId, accountId, address, changes } = plea;
    const actor = { accountId: accountId ?? undefined, address };
    if (plea.password) return this.weighPassword(edgeId, plea, plea.password);
    const movesDoors =
      resource === 'authorizations' && Object.keys(changes ?? {}).join() === 'lockIds';
    if (!changes || !(movesDoors || onlyRevokes(resource, changes))) return undefined;
    const store = storeNamed(stores, resource);
    const author = { ...APPLIANCE, actor, takesStep: true, pleaded: true as const };
    return async (tx) => {
      const row = await requireRow(tx.db, store, author, rowId);
      // The first end stands, and nothing is more than lost.
      if (row.endedAt || (row.status === 'lost' && 'status' in changes)) return;
      const ending = 'endedAt' in changes ? { endedAt: isoTime(core.clock.now()) } : changes;
      const values = movesDoors ? await withTheirLocks(tx, edgeId, row, changes.lockIds) : ending;
      await writer.updateIn(tx, store, author, rowId, values);
    };
  }

  private async weighPassword(
    edgeId: string,
    { rowId, address }: Plea,
    { old, newHash }: NonNullable<Plea['password']>,
  ) {
    const { core, passwords } = this.needs;
    const hashIn = async ({ db }: Pick<Tx, 'db'>) =>
      (
        await db
          .selectFrom('accounts')
          .select('passwordHash')
          .where('id', '=', rowId)
          .executeTakeFirst()
      )?.passwordHash ?? undefined;
    if ((await this.wrongPasswords.ages(edgeId)).length >= WRONG_PASSWORDS_PER_HOUR)
      return undefined;
    const stored = await hashIn({ db: core.reads });
    if (!(await passwords.matches(old, stored)))
      return void (await this.wrongPasswords.add(edgeId));
    return async (tx: Tx) => {
      if ((await hashIn(tx)) !== stored) throw new ApiError('changed-meanwhile');
      await setPassword(core, tx, rowId, {
        passwordHash: newHash,
        event: 'password-changed',
        actor: { accountId: rowId, address },
      });
    };
  }
}

/** An edge has a say in its own locks only. One that the centre has not heard of yet fails the call, which is made again. */
async function withTheirLocks({ db }: Tx, edgeId: string, task: Row, given: unknown) {
  const [listed, wanted] = [
    task.lockIds as string[],
    Array.isArray(given) ? given.map(String) : [],
  ];
  const owners = await ownersOf(db, ['locks'], [...listed, ...wanted]);
  const isTheirs = (id: string) => owners.get(id) === edgeId;
  return { lockIds: [...listed.filter((id) => !isTheirs(id)), ...wanted.filter(isTheirs)] };
}
