import { sites } from '../../contract/resources/sites.ts';
import { handOverFields } from '../../contract/sync.ts';
import { text } from '../../contract/text.ts';
import { isOneOf } from '../../db/expressions.ts';
import type { Tx } from '../../db/write-queue.ts';
import { ApiError, invalidField } from '../../http/api-error.ts';
import type { Route } from '../../http/route.ts';
import type { Caller } from '../../identity/sessions.ts';
import { bulkRoute } from '../../resources/bulk-routes.ts';
import type { ResourceStore } from '../../resources/store.ts';
import type { ResourceWriter } from '../../resources/writing.ts';
import { withWgs84 } from '../../system/coordinates.ts';
import { inParts } from '../../system/pacing.ts';
import { readDocuments } from '../documents.ts';
import { ownersOf } from './ownership.ts';
import type { Parts } from './parts.ts';

const SITES_PER_REQUEST = 500;
const DEED = text('Take over a site', '接管站点');

const FAULTS = {
  noEdge: text('There is no such edge, or it is revoked', '该节点不存在或已吊销'),
  taken: text(
    'Only a site that belongs to no edge can be handed to one',
    '只有尚未分配的站点才能分配给节点',
  ),
  elsewhere: text(
    'A site’s district or customer was made at another edge. Choose one of the centre’s, or of this edge’s',
    '站点的区域或客户创建于其他节点，请改用中心平台或该节点的数据',
  ),
};

/** A site that is made at the centre is the centre's until it is handed to an edge, for good. */
export class SiteHandover {
  constructor(
    private readonly parts: Parts,
    private readonly store: ResourceStore,
    private readonly writer: ResourceWriter,
  ) {}

  route(): Route {
    const { core } = this.parts;
    return bulkRoute(core, this.store, {
      name: 'hand-over',
      summary: 'At a centre: hand sites that belong to no edge to one',
      marks: ['sites:edit'],
      action: 'handed-over',
      fields: handOverFields,
      names: [],
      handle: (rows, { caller, body }) =>
        core.writes.run(async (tx) => {
          await this.handOver(
            tx,
            caller,
            rows.map(({ id }) => id),
            String(body.edgeId),
          );
          return { updated: rows.length };
        }),
    });
  }

  /** The route that makes a site, which at a centre may name its edge. */
  creating(route: Route): Route {
    if (route.method !== 'POST' || route.path !== `/${sites.name}` || route.access === 'public')
      return route;
    const { core } = this.parts;
    return {
      ...route,
      body: { ...route.body, edgeId: { ...handOverFields.edgeId, input: 'optional' } },
      handle: ({ caller, edge, body: { edgeId, ...given } }) =>
        core.writes.run(async (tx) => {
          const row = await this.writer.createIn(tx, this.store, caller, withWgs84(given));
          const chosen = edgeId ?? edge;
          if (chosen) await this.handOver(tx, caller, [row.id], String(chosen));
          return row;
        }),
    } as typeof route;
  }

  private async handOver(
    tx: Tx,
    { actor, accountId, scope }: Caller,
    ids: string[],
    edgeId: string,
  ) {
    const { core, vault, requests, shares } = this.parts;
    const edge = tx.db
      .selectFrom('edges')
      .select('id')
      .where('id', '=', edgeId)
      .where('tokenHash', 'is not', null);
    if (scope.homeEdgeId || !(await edge.where('deletedAt', 'is', null).executeTakeFirst()))
      throw invalidField('edgeId', FAULTS.noEdge);
    for (const part of inParts(ids, SITES_PER_REQUEST)) {
      const rows = await readDocuments(tx.db, vault, 'sites', (all) =>
        all.where(isOneOf('id', part)).where('nodeId', '=', core.nodeId),
      );
      if (rows.length < part.length) throw new ApiError('wrong-state', { message: FAULTS.taken });
      const named = rows.flatMap(({ row }) => [String(row.districtId), String(row.customerId)]);
      const owners = await ownersOf(tx.db, ['districts', 'customers'], named);
      if ([...owners.values()].some((owner) => owner !== core.nodeId && owner !== edgeId))
        throw invalidField('edgeId', FAULTS.elsewhere);
      await tx.db.updateTable('sites').set({ nodeId: edgeId }).where(isOneOf('id', part)).execute();
      const targetName = `${rows[0]?.row.name}${rows.length > 1 ? ` +${rows.length - 1}` : ''}`;
      const about = {
        resource: sites.name,
        targetId: rows.length === 1 ? part[0] : null,
        targetName,
        accountId,
      };
      await requests.add(tx, { edgeId, kind: 'rows', deed: DEED, content: { rows }, ...about });
    }
    await core.journal.append(tx, [
      { type: 'sync.handled', body: { deed: 'handed-over', edgeId, rows: ids.length }, actor },
    ]);
    await shares.changed(tx);
    core.changes.changed(tx, sites.name, null);
  }
}
