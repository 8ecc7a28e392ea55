import { type Cancel, every } from '../../drivers/clock.ts';
import { airConditioners } from '../contract/resources/air-conditioners.ts';
import { controllers, siteReadings } from '../contract/resources/controllers.ts';
import { profiles } from '../contract/resources/profiles.ts';
import { relays } from '../contract/resources/relays.ts';
import type { Core } from '../core.ts';
import type { LockLinks } from '../devices/lock-links.ts';
import type { Route } from '../http/route.ts';
import { Lanes } from '../system/lanes.ts';
import { reloadOn } from '../system/reloading.ts';
import type { Vault } from '../system/vault.ts';
import { Connector, type Listeners } from './connecting/connector.ts';
import { CredentialBox } from './connecting/credentials.ts';
import { Polling } from './connecting/polling.ts';
import { controllerRoutes } from './controllers/routes.ts';
import { controllerStore } from './controllers/store.ts';
import { airConditionerStore, siteReadingStore } from './controllers/views.ts';
import { ControllerEvents, eventStore } from './events.ts';
import { Enrolments } from './fingerprints/enrolments.ts';
import { fingerprintRoutes, fingerprintStore } from './fingerprints/routes.ts';
import type { Parts } from './parts.ts';
import { Catalogue } from './profiles/catalogue.ts';
import { profileRoutes } from './profiles/routes.ts';
import { profileStore } from './profiles/store.ts';
import { pruneHistory } from './readings/history.ts';
import { Recorder } from './readings/recorder.ts';
import { readingRoutes } from './readings/routes.ts';
import { adaptRelayLocks } from './relays/relay-locks.ts';
import { relayStore } from './relays/store.ts';
import { switchRoute } from './relays/switching.ts';
import { settingRoutes } from './settings/routes.ts';

const MAX_WAITING_PER_DEVICE = 8;
const PRUNE_EVERY_MS = 3_600_000;

export type Equipment = ReturnType<typeof createEquipment>;

/** Everything that is polled: controllers, power, batteries, air conditioners, relay boards, sensors, meters. */
export function createEquipment(core: Core, vault: Vault, { rejections, adapted }: LockLinks) {
  const catalogue = new Catalogue();
  reloadOn(core, 'profiles', ({ db }) => catalogue.readUploaded(db));
  const connector = new Connector(core, rejections);
  const credentials = new CredentialBox(vault);
  const recorder = new Recorder(core);
  const polling = new Polling(
    core,
    catalogue,
    connector,
    credentials,
    recorder,
    new ControllerEvents(core),
  );
  const enrolments = new Enrolments(core, polling);
  adaptRelayLocks(core, catalogue, polling, adapted);
  const stores = {
    profiles: profileStore(),
    controllers: controllerStore(core, catalogue, credentials),
    siteReadings: siteReadingStore(catalogue),
    airConditioners: airConditionerStore(catalogue),
    relays: relayStore(catalogue),
    fingerprints: fingerprintStore(),
  };
  core.journal.on(['row.created', 'row.updated', 'row.deleted'], async (tx, entries) => {
    const ids = entries.flatMap(({ body }) => (body.resource === controllers.name ? body.id : []));
    if (ids.length === 0) return;
    tx.afterCommit(() => polling.follow(ids));
    for (const { name } of [siteReadings, airConditioners, relays, profiles])
      core.changes.changed(tx, name, null);
  });

  let stopPruning: Cancel | undefined;
  const prune = () =>
    pruneHistory(core, () => !stopPruning).catch((err) =>
      core.log.error({ err }, 'could not remove old readings'),
    );

  return {
    catalogue,
    polling,
    recorder,
    stores: [...Object.values(stores), eventStore()],
    routes({
      writer,
      ...others
    }: Pick<Parts, 'writer'> & Pick<Parts['stores'], 'locks' | 'accounts'>): Route[] {
      const lanes = new Lanes(MAX_WAITING_PER_DEVICE);
      const shared = { core, writer, catalogue, connector, credentials, polling, lanes };
      const parts = { ...shared, stores: { ...stores, ...others } };
      return [
        ...profileRoutes(parts),
        ...controllerRoutes(parts),
        ...readingRoutes(parts),
        ...settingRoutes(parts),
        switchRoute(parts),
        ...fingerprintRoutes(parts, enrolments),
      ];
    },
    listen: (listeners: Listeners) => connector.listen(listeners),
    pruning: {
      start() {
        stopPruning = every(core.clock, PRUNE_EVERY_MS, prune);
      },
      stop() {
        stopPruning?.();
        stopPruning = undefined;
      },
    },
    async start() {
      await core.writes.run((tx) => enrolments.resume(tx));
      await polling.start();
    },
    async stop() {
      enrolments.stop();
      await polling.stop();
      await connector.close();
    },
  };
}
