import { auditRoutes } from './audit/routes.ts';
import type { Features } from './features.ts';
import type { Route } from './http/route.ts';
import { mailRoutes } from './mail/routes.ts';
import { boundaryRoutes } from './map/boundary-routes.ts';
import { MapArchive } from './map/map-file.ts';
import { mapRoutes } from './map/routes.ts';
import { resourceRoutes } from './resources/routes.ts';
import { searchRoute } from './resources/search.ts';
import { rolloutRoutes } from './rollout/index.ts';
import { favouriteRoutes } from './sites/favourite-routes.ts';
import { treeRoutes } from './sites/tree-routes.ts';
import { configRoutes } from './system/config-routes.ts';
import { mapFile } from './system/data-folder.ts';
import { systemRoutes } from './system/routes.ts';
import { Downloads } from './transfer/downloads.ts';
import { FileSender } from './transfer/files.ts';
import { transferRoutes } from './transfer/index.ts';
import { configurationRoutes } from './updates/configuration/routes.ts';
import { publicApp } from './updates/packages/offering.ts';
import { wireVisits } from './visits/index.ts';

const SEARCHED = [
  'sites',
  'locks',
  'keys',
  'gateways',
  'controllers',
  'relays',
  'cameras',
  'cabinets',
  'accounts',
  'companies',
  'customers',
  'districts',
];

type Ports = Parameters<typeof configurationRoutes>[0]['ports'];

/** Every route of the API, in the order in which they are matched. */
export function routesOf(features: Features, data: string, ports: Ports): Route[] {
  const { core, signer, trustedKey, passwords, vault, mailer, stores, named, writer, live } =
    features;
  const { identity, dictionaries, devices, parameters, equipment, access, alarms } = features;
  const { notifications, video, insights, firmware, packages, chain, upkeep, work, sync } =
    features;
  const downloads = new Downloads(core);
  const files = new FileSender(core.log);
  const rollout = {
    core,
    writer,
    downloads,
    locks: named('locks'),
    sites: named('sites'),
    manifests: named('manifests'),
    commands: named('commands'),
    links: devices.links,
    unlock: access.unlock,
  };
  const routes: Route[] = sync.routes([
    ...systemRoutes(core, () => routes),
    ...upkeep.routes,
    ...identity.routes({ writer, mailer, vault }),
    ...configRoutes(core, mailer, () => publicApp(core.reads)),
    ...mailRoutes(core, mailer, vault),
    ...dictionaries.routes,
    ...treeRoutes(core),
    ...devices.routes,
    ...parameters.routes,
    ...equipment.routes({ writer, locks: named('locks'), accounts: named('accounts') }),
    ...access.wire(writer),
    ...alarms.routes,
    ...notifications.routes,
    ...video.wire(writer),
    ...firmware.routes(writer),
    ...packages.routes(writer),
    ...configurationRoutes({
      core,
      writer,
      devices,
      controllers: named('controllers'),
      trustedKey,
      ports,
    }),
    ...wireVisits({
      core,
      writer,
      passwords,
      verification: identity.verification,
      store: named('applications'),
      accounts: named('accounts'),
      tasks: named('authorizations'),
    }),
    ...work.routes,
    ...auditRoutes({ core, stores, writer, downloads }, signer, chain),
    ...rolloutRoutes(rollout),
    ...favouriteRoutes(core, named('sites')),
    ...mapRoutes(core, new MapArchive(core, mapFile(data)), named('sites')),
    ...boundaryRoutes(core, named('districts')),
    ...insights.routes(stores, files),
    ...transferRoutes({ core, stores, writer, downloads }, files),
    // After those, whose paths their `:id` would match.
    ...stores.flatMap((store) => resourceRoutes(core, writer, store)),
    searchRoute(core, SEARCHED.map(named)),
    live.route(),
  ]);
  return routes;
}
