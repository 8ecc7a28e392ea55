import { setMaxListeners } from 'node:events';
import type { Route } from '../../http/route.ts';
import { storeNamed } from '../../resources/store.ts';
import { erasureJob } from '../erasures.ts';
import type { Needs, Side } from '../needs.ts';
import { readSchema, type Schema } from '../schema.ts';
import { EdgeAlarms } from './alarms.ts';
import { Copies } from './copies.ts';
import { keepCustody } from './custody.ts';
import { DistrictLockdowns } from './district-lockdowns.ts';
import { tokenRoutes } from './edges.ts';
import { exchangeRoutes } from './exchanges.ts';
import { fieldRoutes } from './field-routes.ts';
import { Followers } from './followers.ts';
import { SiteHandover } from './handing-over.ts';
import { linkRoutes } from './link-routes.ts';
import { MediaReceiver } from './media.ts';
import type { Parts } from './parts.ts';
import { Pleas } from './pleas.ts';
import { Relay } from './relay.ts';
import { withdrawRoute } from './request-stores.ts';
import { Requests } from './requests.ts';
import { retryRoute } from './retries.ts';
import { Routing } from './routing.ts';
import { shareRoute } from './share-route.ts';
import { Shares } from './shares.ts';
import { Targets } from './targets.ts';
import { edgeWatch, revocationAddresser, standDown } from './watch.ts';

/** Keeps copies of the edges' rows, gives them their shares, and passes on what is asked of them. */
export function createCentre(needs: Needs): Side {
  const { core, vault, stores, writer, keeper, catalogue, passwords, verification } = needs;
  const named = (name: string) => storeNamed(stores, name);
  const stopper = new AbortController();
  const stopping = stopper.signal;
  // Every edge's poll listens.
  setMaxListeners(0, stopping);
  let schema: Schema = new Map();
  let all: Route[] = [];

  const shares = new Shares(core, vault);
  const requests = new Requests(core, vault);
  const parts: Parts = {
    core,
    vault,
    shares,
    requests,
    alarms: new EdgeAlarms(core, needs.alarms),
  };
  const erasures = erasureJob(core);
  const addresser = revocationAddresser(parts);
  const followers = new Followers({
    core,
    keeper,
    catalogue,
    shares,
    onErasure: () => erasures.by(0),
    onMedia: needs.media.recount,
  });
  const copies = new Copies({ core, vault, followers, stores, schema: () => schema });
  keepCustody(parts, stores, () => addresser.by(0));

  const relaying = { core, relay: new Relay(parts, stopping), targets: new Targets(core, stores) };
  const special = {
    ...fieldRoutes({ ...relaying, verification, routes: () => all }),
    ...exchangeRoutes(relaying),
  };
  const lockdowns = new DistrictLockdowns({ ...parts, ...relaying });
  const routing = new Routing({ ...relaying, special, lockdowns });
  const handover = new SiteHandover(parts, named('sites'), writer);
  const pleas = new Pleas({ ...parts, writer, stores, passwords });
  const media = new MediaReceiver(core, needs.media.files);

  return {
    routes(others) {
      all = [
        ...linkRoutes({ ...parts, copies, pleas, media, stopping }),
        ...tokenRoutes(core, named('edges'), (tx, edgeId) => standDown(parts, tx, edgeId)),
        ...['edge-requests', 'own-requests'].map((name) =>
          withdrawRoute(core, named(name), requests),
        ),
        retryRoute(core, named('set-aside-rows'), copies),
        handover.route(),
        shareRoute(parts, named('edges')),
        ...others.map((route) => routing.adapt(handover.creating(route))),
      ];
      return all;
    },
    isInUse: () => true,
    jobs: [erasures, addresser, lockdowns.job, edgeWatch(parts, copies)],
    async load() {
      schema = await readSchema(core.reads);
    },
    start: async () => {},
    stop: async () => stopper.abort(),
  };
}
