import { type Expression, sql } from 'kysely';
import { edgeRequests, edges, ownRequests } from '../../contract/resources/edges.ts';
import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { ALWAYS, type Condition, flagOf } from '../../db/expressions.ts';
import { updateRow } from '../../db/row-write.ts';
import type { Db, Tables } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { ApiError } from '../../http/api-error.ts';
import { type Route, route } from '../../http/route.ts';
import { isSiteInScope, isWholeEstate } from '../../identity/scope.ts';
import { newToken } from '../../identity/sessions.ts';
import { requireRow } from '../../resources/reading.ts';
import type { ResourceStore } from '../../resources/store.ts';
import { hashSecret } from '../../system/secrets.ts';
import { EDGE_TOKEN_PREFIX, POLL_HOLD_MS } from '../protocol.ts';

/** The signal that something has happened for the edge in its detail. */
export const FOR_EDGE = 'edge';

/** Three polls have been missed. */
export const SILENT_AFTER_MS = 3 * 60_000;

export type EdgeState = Tables['edge_states'];
export type Edge = Pick<Tables['edges'], 'id' | 'name' | 'boundTo'> & { state: EdgeState };

const FAULTS = {
  notCentre: text(
    'Only a centre has edges. Start one with --role central',
    '只有中心平台才能添加节点，请以 --role central 启动',
  ),
  hasJoined: text(
    'This edge has sent records, which need its name. Revoke it instead',
    '该节点已上传过数据，不能删除，请改为吊销',
  ),
};

const NEVER_HEARD: Omit<EdgeState, 'edgeId'> = {
  ...{ node: null, run: null, attempt: 0, applied: 0, claim: null, contested: 0, poll: null },
  ...{ silent: 0, contactAt: null, address: null, version: null, backlog: 0, clockOffsetS: null },
  ...{ share: null, unapplied: 0, refusal: null, restoredAt: null, restoredRun: null },
};

/** About `edge_states`: a request would reach it now. */
export const isListening = ({ clock }: Core): Condition =>
  sql`(edge_states.poll is not null and edge_states."contactAt" > ${clock.now() - POLL_HOLD_MS - 15_000})`;

export const unrevokedEdges = (db: Db) =>
  db.selectFrom('edges').select('id').where('tokenHash', 'is not', null);

export async function edgeWith(
  db: Db,
  which: { tokenHash: string } | { id: string },
): Promise<Edge | undefined> {
  const row = await db
    .selectFrom('edges')
    .innerJoin('edge_states', 'edgeId', 'id')
    .selectAll('edge_states')
    .select(['name', 'boundTo'])
    .where((eb) => eb.and(which))
    .where('deletedAt', 'is', null)
    .executeTakeFirst();
  if (!row) return undefined;
  const { name, boundTo, ...state } = row;
  return { id: state.edgeId, name, boundTo, state };
}

export async function noteState(
  { changes }: Core,
  tx: Tx,
  edgeId: string,
  state: Partial<EdgeState>,
) {
  await tx.db.updateTable('edge_states').set(state).where('edgeId', '=', edgeId).execute();
  changes.changed(tx, edges.name, [edgeId]);
}

const countOf = (table: string, among: Expression<unknown>) =>
  sql`(select count(*) from ${sql.table(table)} where ${among})`;

export function edgeStore(core: Core): ResourceStore {
  const isOnline = () => sql`(edges."tokenHash" is not null and ${isListening(core)})`;
  return {
    resource: edges,
    table: 'edges',
    joins: [['edge_states', 'edge_states.edgeId', 'edges.id']],
    columns: {
      ...Object.fromEntries(
        ['version', 'contactAt', 'clockOffsetS', 'refusal', 'address', 'restoredAt', 'backlog'].map(
          (name) => [name, `edge_states.${name}`],
        ),
      ),
      state:
        () => sql`case when edges."tokenHash" is null then 'revoked' when ${isOnline()} then 'connected'
        when edge_states.node is null then 'waiting' 
        when edge_states.silent = 1 or edge_states."contactAt" <= ${core.clock.now() - SILENT_AFTER_MS} then 'silent'
        else 'reconnecting' end`,
      online: () => flagOf(isOnline()),
      unappliedCount: 'edge_states.unapplied',
      siteCount: countOf('sites', sql`sites."nodeId" = edges.id and sites."deletedAt" is null`),
      pendingCount: countOf(
        'edge_requests',
        sql`edge_requests."edgeId" = edges.id and status = 'pending' and kind != 'live'`,
      ),
      setAsideCount: countOf('set_aside_rows', sql`set_aside_rows."edgeId" = edges.id`),
    },
    search: ['name', 'remark'],
    inScope: (scope) =>
      isWholeEstate(scope)
        ? ALWAYS
        : sql`edges.id in (select "nodeId" from sites as theirs where ${isSiteInScope(scope, 'theirs')})`,
    rules: {
      unique: 'name',
      issue() {
        const token = EDGE_TOKEN_PREFIX + newToken();
        return { columns: { tokenHash: hashSecret(token) }, shownOnce: { token } };
      },
      async check(_tx, { action, before }) {
        if (core.role !== 'central')
          throw new ApiError('wrong-state', { message: FAULTS.notCentre });
        if (action === 'deleted' && (before?.siteCount || before?.clockOffsetS !== null))
          throw new ApiError('in-use', { message: FAULTS.hasJoined });
        return undefined;
      },
      async written(tx, { action, id: edgeId }) {
        if (action === 'created')
          await tx.db
            .insertInto('edge_states')
            .values({ edgeId, ...NEVER_HEARD })
            .execute();
        core.signals.send(tx, FOR_EDGE, edgeId);
      },
    },
  };
}

export function tokenRoutes(
  core: Core,
  store: ResourceStore,
  onRevoked: (tx: Tx, edgeId: string) => Promise<void>,
): Route[] {
  const replace = (name: string, summary: string, tokenOf: () => string | null) =>
    route({
      method: 'POST',
      path: `/edges/:id/${name}`,
      summary,
      access: ['sync:edit'],
      attempt: { action: 'updated' },
      handle: ({ caller, id }) =>
        core.writes.run(async (tx) => {
          await requireRow(tx.db, store, caller, id);
          const token = tokenOf();
          await updateRow(tx.db, 'edges', id, {
            tokenHash: token && hashSecret(token),
            boundTo: null,
          });
          await noteState(core, tx, id, { run: null, poll: null, claim: null, refusal: null });
          if (!token) await onRevoked(tx, id);
          const body = { deed: token ? 'token-issued' : 'token-revoked', edgeId: id } as const;
          await core.journal.append(tx, [{ type: 'sync.handled', body, actor: caller.actor }]);
          core.signals.send(tx, FOR_EDGE, id);
          core.changes.rightsChanged(tx);
          for (const { name } of [edgeRequests, ownRequests]) core.changes.changed(tx, name, null);
          return { ...(await requireRow(tx.db, store, caller, id)), ...(token && { token }) };
        }),
    });
  return [
    replace(
      'token',
      'Issue a new token, shown this once. The old one stops at once',
      () => EDGE_TOKEN_PREFIX + newToken(),
    ),
    replace(
      'revoke',
      'Revoke its token at once. What it has sent stays, and its accounts no longer sign in here',
      () => null,
    ),
  ];
}
