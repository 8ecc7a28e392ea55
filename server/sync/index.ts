import type { Core } from '../core.ts';
import { storeNamed } from '../resources/store.ts';
import { edgeStore } from './centre/edges.ts';
import { requestStores } from './centre/request-stores.ts';
import { setAsideStore } from './centre/set-aside.ts';
import { clashStore, keepBothRoute, settleOnEdits } from './clashes.ts';
import { createEdge } from './edge/index.ts';
import type { GivenCentre } from './edge/membership.ts';
import { namingKeepers } from './keepers.ts';
import type { Needs, Side } from './needs.ts';

/** Both roles have them, so that one console and one OpenAPI document serve both. */
export const syncStores = (core: Core) => [
  edgeStore(core),
  ...requestStores(),
  setAsideStore(),
  clashStore(core),
];

export async function createSync(needs: Needs, centre: GivenCentre | undefined): Promise<Side> {
  const { core, stores } = needs;
  const side =
    core.role === 'central'
      ? (await import('./centre/index.ts')).createCentre(needs)
      : createEdge(needs, centre);
  settleOnEdits(core, side.isInUse);
  const named = namingKeepers(core, stores, side.isInUse);
  return {
    ...side,
    routes: (others) =>
      side.routes([keepBothRoute(core, storeNamed(stores, 'clashes')), ...others.map(named)]),
  };
}
