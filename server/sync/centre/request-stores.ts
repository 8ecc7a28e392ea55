import { sql } from 'kysely';
import type { Resource } from '../../contract/resource.ts';
import { edgeRequests, ownRequests } from '../../contract/resources/edges.ts';
import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { ALWAYS, type Condition, flagOf, inLanguage, personName } from '../../db/expressions.ts';
import { ApiError } from '../../http/api-error.ts';
import { type Route, route } from '../../http/route.ts';
import type { Scope } from '../../identity/scope.ts';
import { requireRow } from '../../resources/reading.ts';
import type { ResourceStore } from '../../resources/store.ts';
import type { Requests } from './requests.ts';

/** A literal, so that the index of the pending ones serves it. */
export const isPending: Condition = sql`edge_requests.status = 'pending'`;

const TOO_LATE = text(
  'The edge may have this already, or it is a revocation, so it cannot be withdrawn',
  '该请求可能已送达节点，或属于撤销类请求，不能撤回',
);

const requestStore = (resource: Resource, whose: (scope: Scope) => Condition): ResourceStore => ({
  resource,
  table: 'edge_requests',
  local: true,
  joins: [
    ['edges', 'edges.id', 'edge_requests.edgeId'],
    ['accounts as author', 'author.id', 'edge_requests.accountId'],
    ['accounts as target', 'target.id', 'edge_requests.targetId'],
  ],
  columns: {
    edgeName: 'edges.name',
    status: sql`case when ${isPending} and edges.id is not null and edges."tokenHash" is null
      then 'stranded' else edge_requests.status end`,
    deed: inLanguage('edge_requests.deed'),
    targetName: (viewer) =>
      sql`coalesce(${personName('target')(viewer)}, edge_requests."targetName")`,
    authorName: personName('author'),
    mayWithdraw: flagOf(
      sql`${isPending} and edge_requests.kind = 'call' and edge_requests."sentAt" is null and edge_requests.revokes = 0`,
    ),
  },
  search: ['deed', 'targetName', 'edgeName', 'authorName'],
  inScope: (scope) => sql`(edge_requests.kind != 'live'
    and (edge_requests.kind != 'plea' or edge_requests.status = 'refused') and ${whose(scope)})`,
});

export const requestStores = () => [
  requestStore(edgeRequests, () => ALWAYS),
  requestStore(ownRequests, ({ accountId }) => sql`edge_requests."accountId" = ${accountId}`),
];

export const withdrawRoute = (core: Core, store: ResourceStore, requests: Requests): Route =>
  route({
    method: 'POST',
    path: `/${store.resource.name}/:id/withdraw`,
    summary: 'Withdraw a request that has not been sent to its edge',
    access: store.resource === ownRequests ? 'signed-in' : ['sync:edit'],
    attempt: { action: 'updated' },
    returns: { row: store.resource },
    handle: ({ caller, id }) =>
      core.writes.run(async (tx) => {
        const { mayWithdraw, edgeId } = await requireRow(tx.db, store, caller, id);
        if (!mayWithdraw) throw new ApiError('wrong-state', { message: TOO_LATE });
        await requests.end(tx, [id], 'withdrawn');
        const body = { deed: 'request-withdrawn', edgeId: String(edgeId) } as const;
        await core.journal.append(tx, [{ type: 'sync.handled', body, actor: caller.actor }]);
        return requireRow(tx.db, store, caller, id);
      }),
  });
