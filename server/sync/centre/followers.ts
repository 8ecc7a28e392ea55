import type { SectionName } from '../../contract/statistics.ts';
import type { Core } from '../../core.ts';
import { isOneOf } from '../../db/expressions.ts';
import type { Tx } from '../../db/write-queue.ts';
import type { Catalogue } from '../../equipment/profiles/catalogue.ts';
import { endSessions } from '../../identity/sessions.ts';
import { DAY_MS } from '../../insights/days.ts';
import type { RollupKeeper } from '../../insights/rollups/keeper.ts';
import { assignSlots } from '../../insights/rollups/slots.ts';
import type { Stored } from '../schema.ts';
import { branchesOf } from './chains.ts';
import type { Edge } from './edges.ts';
import { ownersOf } from './ownership.ts';
import type { Refused } from './set-aside.ts';
import type { Shares } from './shares.ts';

/** An edge's row, and the centre's copy as it was. */
export interface Change {
  row: Stored;
  old: Stored | undefined;
}

/** Whether to store it, or why it is set aside. */
type Verdict = boolean | Pick<Refused, 'cause' | 'detail'>;

/** The statistics that count a table's rows, and the time at which each counts. */
const COUNTED: Record<string, [SectionName, string] | undefined> = {
  open_records: ['openings', 'openedAt'],
  alarms: ['alarms', 'firstRaisedAt'],
  work_orders: ['orders', 'createdAt'],
};
const GIVES_RIGHTS = ['roles', 'role_menus', 'menus', 'companies', 'account_sites', 'districts'];
const SHAPES_SHARES = ['sites', 'districts', 'customers', 'companies'];

interface Needs {
  core: Core;
  keeper: RollupKeeper;
  catalogue: Catalogue;
  shares: Shares;
  onErasure(): void;
  onMedia(): void;
}

const idsOf = (changes: Change[]) => changes.map(({ row }) => String(row.id));

/** What particular tables need at a centre, before and after their rows are copied. */
export class Followers {
  constructor(private readonly needs: Needs) {}

  /** It may alter the rows. */
  async before(
    tx: Tx,
    edge: Edge,
    table: string,
    changes: Change[],
  ): Promise<(change: Change) => Verdict> {
    switch (table) {
      case 'open_records':
        if (edge.state.restoredAt !== null) await findTwins(tx, changes);
        return isNoStepBack;
      case 'commands':
        return isNoStepBack;
      case 'controllers': {
        const known = await ownersOf(
          tx.db,
          ['profiles'],
          changes.map(({ row }) => String(row.profile)),
        );
        return ({ row }) =>
          known.has(String(row.profile)) || { cause: 'orphan', detail: `profile ${row.profile}` };
      }
      case 'profiles':
        return ({ row }) => isProfile(row) || { cause: 'malformed', detail: 'definition' };
      case 'operations':
        await pointAtBranches(tx, edge, changes);
        break;
      case 'media':
        // Each node's quota removes its own files.
        for (const { old, row } of changes) {
          const wasFinished = old?.status === 'finished' || old?.status === 'removed';
          if (wasFinished) row.status = old.status;
        }
    }
    return () => true;
  }

  async after(tx: Tx, table: string, changes: Change[]) {
    const { core, keeper, catalogue, shares, onMedia } = this.needs;
    if (changes.length === 0) return;
    const valuesOf = (column: string) =>
      changes.flatMap(({ old, row }) =>
        old && old[column] !== row[column] ? [old[column], row[column]] : [row[column]],
      );
    const [section, column] = COUNTED[table] ?? [];
    if (section && column) await keeper.forget(tx, section, valuesOf(column).map(Number));
    if (table === 'outages' || table === 'service_spans') {
      const since = changes.map(({ old, row }) =>
        Number(
          old && old.startedAt === row.startedAt && row.deletedAt === old.deletedAt
            ? (old.endedAt ?? row.endedAt ?? row.startedAt)
            : Math.min(Number(row.startedAt), Number(old?.startedAt ?? Infinity)),
        ),
      );
      await keeper.forgetSpan(tx, 'availability', Math.min(...since), Number.MAX_SAFE_INTEGER);
    }
    if (table === 'energy_days') {
      const days = [...new Set(valuesOf('day'))]
        .map((day) => Date.parse(String(day)))
        .filter(Number.isFinite);
      for (const day of days)
        await keeper.forgetSpan(tx, 'energy', day - DAY_MS / 2, day + 1.5 * DAY_MS);
    }
    if (table === 'sites') await assignSlots(tx.db, idsOf(changes));
    if (table === 'accounts') await this.followAccounts(tx, changes);
    if (table === 'media') tx.afterCommit(onMedia);
    if (table === 'profiles') {
      for (const { row } of changes)
        tx.afterCommit(() => catalogue.put(JSON.parse(String(row.definition))));
      core.signals.send(tx, 'profiles');
    }
    if (GIVES_RIGHTS.includes(table)) core.changes.rightsChanged(tx);
    if (SHAPES_SHARES.includes(table)) await shares.changed(tx);
  }

  private async followAccounts(tx: Tx, changes: Change[]) {
    const { core, onErasure } = this.needs;
    const ended = changes.filter(
      ({ old, row }) =>
        old &&
        (row.deletedAt !== null ||
          row.status !== 'normal' ||
          old.passwordHash !== row.passwordHash),
    );
    for (const accountId of idsOf(ended)) {
      // Whoever has just changed their own password through this centre stays signed in.
      const asked = await tx.db
        .selectFrom('edge_requests')
        .select('tokenHash')
        .where('accountId', '=', accountId)
        .where('tokenHash', 'is not', null)
        .executeTakeFirst();
      await endSessions(core, tx, [accountId], asked?.tokenHash ?? '');
    }
    core.changes.rightsChanged(tx, idsOf(changes));
    if (changes.some(({ row }) => row.erasedAt !== null)) tx.afterCommit(onErasure);
  }
}

/** An edge that was restored may send a record as it was before its end. */
const isNoStepBack = ({ old, row }: Change) => !old || Number(old.revision) <= Number(row.revision);

/** A lock may tell a restored edge of an opening again, which then has a new id. */
async function findTwins({ db }: Tx, changes: Change[]) {
  const fresh = changes.filter(({ old }) => !old);
  if (fresh.length === 0) return;
  const times = fresh.map(({ row }) => Number(row.openedAt));
  const placeOf = (row: Stored) => `${row.lockId} ${row.epoch} ${row.openSeq}`;
  const stored = await db
    .selectFrom('open_records')
    .selectAll()
    .where(isOneOf('lockId', [...new Set(fresh.map(({ row }) => String(row.lockId)))]))
    .where('openSeq', 'in', [...new Set(fresh.map(({ row }) => Number(row.openSeq)))])
    // A time that had to be corrected may have been corrected otherwise.
    .where('openedAt', '>=', Math.min(...times) - 30 * DAY_MS)
    .where('deletedAt', 'is', null)
    .execute();
  const sent = new Set(idsOf(changes));
  const twins = new Map(stored.filter(({ id }) => !sent.has(id)).map((row) => [placeOf(row), row]));
  for (const change of fresh) {
    const twin = twins.get(placeOf(change.row));
    if (!twin || change.row.deletedAt !== null) continue;
    const isFuller = twin.closedAt === null && change.row.closedAt !== null;
    change.old = twin;
    Object.assign(change.row, { id: twin.id, revision: isFuller ? twin.revision + 1 : -1 });
  }
}

function isProfile({ id, definition }: Stored): boolean {
  try {
    const profile = JSON.parse(String(definition));
    return profile.id === id && Array.isArray(profile.points);
  } catch {
    return false;
  }
}

/** The log is the index by which erasure finds entries, so it must name them as they are stored here. */
async function pointAtBranches({ db }: Tx, edge: Edge, changes: Change[]) {
  for (const stream of new Set(changes.map(({ row }) => String(row.stream)))) {
    const own = (await branchesOf(db, stream)).filter(({ edgeId }) => edgeId === edge.id);
    const newestFirst = own.toSorted((a, b) => b.id.localeCompare(a.id, 'en', { numeric: true }));
    for (const { old, row } of changes.filter((change) => change.row.stream === stream))
      row.stream =
        old?.stream ??
        newestFirst.find(({ basePosition }) => Number(basePosition) < Number(row.position))?.id ??
        stream;
  }
}
