import type { Core } from '../core.ts';
import { brokerPasswordRoute, brokerStore } from '../dialects/broker-store.ts';
import { adaptMqttLocks } from '../dialects/mqtt-locks.ts';
import { SiteBrokers } from '../dialects/site-brokers.ts';
import type { SigningKey } from '../system/signing-key.ts';
import type { Vault } from '../system/vault.ts';
import { CarriedMail } from './carried.ts';
import { gapStore, rejectionStore, setAsideStore } from './diagnostic-stores.ts';
import { EventKeys } from './event-keys.ts';
import { gatewayRoutes } from './gateway-routes.ts';
import { endGatewayLinks } from './gateway-states.ts';
import { gatewayStore } from './gateway-store.ts';
import { Ingest } from './ingest.ts';
import { LockLinks } from './lock-links.ts';
import { LockReadings } from './lock-readings.ts';
import { LockStates } from './lock-states.ts';
import { lockStore } from './lock-store.ts';
import { modelStore } from './model-store.ts';
import { Orders } from './orders.ts';
import { lateEventStore, outageStore, recordOutages } from './outages.ts';
import { deviceRoutes } from './routes.ts';

export type Devices = ReturnType<typeof createDevices>;

/** Locks and gateways: their rows, their connections, what they report and what they are told. */
export function createDevices(core: Core, signer: SigningKey, vault: Vault) {
  const states = new LockStates();
  const readings = new LockReadings();
  const ingest = new Ingest(core, states, readings);
  const orders = new Orders(core, signer);
  const eventKeys = new EventKeys(vault);
  const links = new LockLinks(core, signer, ingest, orders, eventKeys);
  const locks = lockStore(core.clock, states, readings, links);
  const gateways = gatewayStore(links);
  const siteBrokers = new SiteBrokers(core, vault);
  const brokers = brokerStore(vault, siteBrokers);
  adaptMqttLocks(links, siteBrokers);
  recordOutages(core);
  const endAllLinks = () =>
    core.writes.run(async (tx) => {
      await endGatewayLinks(core, tx);
      await ingest.endAllLinks(tx);
    });
  return {
    links,
    orders,
    watchers: { locks: ingest.watchers, gateways: links.gatewayWatchers },
    carried: new CarriedMail(core, links, orders, eventKeys),
    stores: [
      locks,
      gateways,
      brokers,
      setAsideStore(),
      gapStore(),
      rejectionStore(),
      modelStore(),
      outageStore(core),
      lateEventStore(),
    ],
    routes: [
      ...deviceRoutes(core, locks, links, signer),
      ...gatewayRoutes({ core, links, orders, locks, gateways }),
      brokerPasswordRoute(core, vault, brokers, siteBrokers),
    ],
    async start() {
      await endAllLinks();
      await orders.load(core.reads);
      await ingest.sleepers.load(core.reads);
      await links.start();
      await siteBrokers.start();
    },
    async stop() {
      await links.stop();
      siteBrokers.stop();
      await core.writes.settled();
      await endAllLinks().catch((err) =>
        core.log.error({ err }, 'could not mark the locks offline'),
      );
    },
  };
}
