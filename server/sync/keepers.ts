import type { Row } from '../contract/resource.ts';
import type { Keeper } from '../contract/sync.ts';
import type { Core } from '../core.ts';
import { isOneOf } from '../db/expressions.ts';
import { untyped } from '../db/tables.ts';
import type { Route } from '../http/route.ts';
import type { ResourceStore } from '../resources/store.ts';
import { carried } from './carried-tables.ts';
import { kindOf } from './documents.ts';
import { CENTRE } from './protocol.ts';

/** Has a resource's list and details say of each row that another node owns which one does, as `keptBy`. */
export function namingKeepers(
  { reads }: Core,
  stores: readonly ResourceStore[],
  isInUse: () => boolean,
) {
  const name = async (table: string, rows: Row[]) => {
    const owners = await untyped(reads)
      .selectFrom<string>(`${table} as kept`)
      .leftJoin('edges', 'edges.id', 'kept.nodeId')
      .select(['kept.id as id', 'kept.nodeId as nodeId', 'edges.name as name'])
      .where(
        isOneOf(
          'kept.id',
          rows.map(({ id }) => id),
        ),
      )
      .$castTo<{ id: string; nodeId: string; name: string | null }>()
      .execute();
    const keepers = new Map<string, Keeper>();
    for (const { id, nodeId, name } of owners)
      if (name !== null || nodeId === CENTRE)
        keepers.set(id, { edgeId: name === null ? null : nodeId, name });
    for (const row of rows) if (keepers.has(row.id)) row.keptBy = keepers.get(row.id);
  };

  return (route: Route): Route => {
    const store = stores.find(({ resource }) =>
      [`/${resource.name}`, `/${resource.name}/:id`].includes(route.path),
    );
    const table = store?.table ?? '';
    const isOwned = kindOf(table) || (carried(table) && (!store?.local || table === 'operations'));
    if (route.method !== 'GET' || !isOwned) return route;
    return {
      ...route,
      async handle(request: never) {
        const data = (await route.handle(request)) as Row & { items?: Row[] };
        if (isInUse()) await name(table, route.path.endsWith(':id') ? [data] : (data.items ?? []));
        return data;
      },
    } as Route;
  };
}
