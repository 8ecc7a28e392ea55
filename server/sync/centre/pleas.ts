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
import { SharedTally } from '../../system/shared-tally.ts';
import { keyOf } from '../digests.ts';
import { tableOf } from '../documents.ts';
import type { Plea } from '../protocol.ts';
import { onlyRevokes } from '../revoking.ts';
import { takeAway } from '../take-away.ts';
import { edgesGiven } from './given.ts';
import { ownersOf } from './ownership.ts';
import type { Parts } from './parts.ts';

const DEEDS = {
  change: text('A change made at the edge', '节点上发起的变更'),
  password: text('A password changed at the edge', '在节点上修改的密码'),
};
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
      const key = keyOf({ table: tableOf(plea.resource) ?? '', id: plea.rowId });
      const isTheirs = share.has(key) || (await edgesGiven(core, key)).includes(edgeId);
      const grant = isTheirs ? await this.weigh(edgeId, plea) : undefined;
      const about = isTheirs && { resource: plea.resource, targetId: plea.rowId };
      const deed = plea.password ? DEEDS.password : DEEDS.change;
      const note = (tx: Tx, status: 'done' | 'refused') =>
        requests.add(tx, { id, edgeId, kind: 'plea', deed, status, ...about });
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
    const { writer, stores } = this.needs;
    const { resource, rowId, accountId, address, changes = {}, doors } = plea;
    const actor = { accountId: accountId ?? undefined, address };
    if (plea.password) return this.weighPassword(edgeId, plea, plea.password);
    const movesDoors = resource === 'authorizations' && doors;
    if (!movesDoors && !onlyRevokes(resource, changes)) return undefined;
    const store = storeNamed(stores, resource);
    const author = { ...APPLIANCE, actor, takesStep: true, pleaded: true as const };
    if (!movesDoors) return (tx) => takeAway(this.needs, tx, { store, id: rowId, author }, changes);
    return async (tx) => {
      const task = await requireRow(tx.db, store, author, rowId);
      if (task.endedAt) return;
      await writer.updateIn(
        tx,
        store,
        author,
        rowId,
        await withTheirLocks(tx, edgeId, task, doors),
      );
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

/** An edge has a say in its own locks only, and only in those that the task still lists. */
async function withTheirLocks(
  { db }: Tx,
  edgeId: string,
  task: Row,
  doors: NonNullable<Plea['doors']>,
) {
  const owners = await ownersOf(db, ['locks'], Object.entries(doors).flat().map(String));
  const theirs = (id: string | null | undefined) => (id && owners.get(id) === edgeId ? [id] : []);
  const isNamed = (id: string) => Object.hasOwn(doors, id) && theirs(id).length > 0;
  return {
    lockIds: (task.lockIds as string[]).flatMap((id) => (isNamed(id) ? theirs(doors[id]) : id)),
  };
}
