import { existsSync } from 'node:fs';
import type { BlockList } from 'node:net';
import { createAccess } from './access/index.ts';
import { createAlarms } from './alarms/index.ts';
import { ChainWatch } from './audit/chain-watch.ts';
import { auditRoutes } from './audit/routes.ts';
import { PREVIEW_PATH } from './contract/video.ts';
import { type Core, type CoreOptions, createCore } from './core.ts';
import { openDatabase } from './db/database.ts';
import { createDevices } from './devices/index.ts';
import type { MqttPorts } from './devices/listeners.ts';
import { addBuiltInDictionaries } from './dictionaries/built-in.ts';
import { createDictionaries } from './dictionaries/index.ts';
import { createEquipment } from './equipment/index.ts';
import { createApp } from './http/app.ts';
import { LiveStream } from './http/live-stream.ts';
import type { Route } from './http/route.ts';
import { createWebServer } from './http/server.ts';
import { FirstAdministrator } from './identity/first-administrator.ts';
import { createIdentity } from './identity/index.ts';
import { Passwords } from './identity/passwords.ts';
import { addBuiltInRoles } from './identity/roles/built-in-roles.ts';
import { createInsights } from './insights/index.ts';
import { Mailer } from './mail/mailer.ts';
import { mailRoutes } from './mail/routes.ts';
import { boundaryRoutes } from './map/boundary-routes.ts';
import { MapArchive } from './map/map-file.ts';
import { mapRoutes } from './map/routes.ts';
import { createNotifications } from './notifications/index.ts';
import { recordOperations } from './operations/recorder.ts';
import { refusalRecorder } from './operations/refusals.ts';
import { operationStore } from './operations/store.ts';
import { createParameters } from './parameters/index.ts';
import { addPresets } from './parameters/presets.ts';
import { resourceRoutes } from './resources/routes.ts';
import { searchRoute } from './resources/search.ts';
import { storeNamed } from './resources/store.ts';
import { ResourceWriter } from './resources/writing.ts';
import { rolloutRoutes } from './rollout/index.ts';
import { manifestStore } from './rollout/manifests.ts';
import type { CertificateFiles } from './security/certificate.ts';
import { Tls } from './security/tls.ts';
import { cabinetStore } from './sites/cabinet-store.ts';
import { customerStore } from './sites/customer-store.ts';
import { districtStore } from './sites/district-store.ts';
import { favouriteRoutes } from './sites/favourite-routes.ts';
import { siteStore } from './sites/site-store.ts';
import { treeRoutes } from './sites/tree-routes.ts';
import type { GivenCentre } from './sync/edge/membership.ts';
import { createSync, syncStores } from './sync/index.ts';
import { configRoutes } from './system/config-routes.ts';
import {
  claimDataFolder,
  databaseFile,
  mapFile,
  mediaFolder,
  packagesFolder,
  refuseHalfRestored,
  shareDataFolder,
  signingKeyFile,
  vaultKeyFile,
} from './system/data-folder.ts';
import { runJobs } from './system/jobs.ts';
import { listen } from './system/listen.ts';
import {
  pairFolder,
  refuseOtherDatabase,
  refusePaired,
  refuseUnsharedFolder,
} from './system/pairing.ts';
import { claimRole, refuseOtherRole } from './system/role.ts';
import { systemRoutes } from './system/routes.ts';
import { SigningKey } from './system/signing-key.ts';
import { Vault } from './system/vault.ts';
import { VERSION } from './system/version.ts';
import { Downloads } from './transfer/downloads.ts';
import { FileSender } from './transfer/files.ts';
import { transferRoutes } from './transfer/index.ts';
import { configurationRoutes } from './updates/configuration/routes.ts';
import { createPackages } from './updates/packages/index.ts';
import { publicApp } from './updates/packages/offering.ts';
import { createFirmware } from './updates/upgrades/index.ts';
import { backUpBeforeMigrating } from './upkeep/backups/upgrading.ts';
import { dropBallastIfFull } from './upkeep/disk-guard.ts';
import { createUpkeep } from './upkeep/index.ts';
import type { UpkeepOptions } from './upkeep/parts.ts';
import { takeUpRestore } from './upkeep/restored.ts';
import { createVideo } from './video/index.ts';
import { wireVisits } from './visits/index.ts';
import { applicationStore } from './visits/store.ts';
import { wireWork } from './work/index.ts';
import { isAttended } from './work/signing-in.ts';
import { orderStore, reportStore, signInStore } from './work/stores.ts';

export interface ApplianceOptions extends CoreOptions, UpkeepOptions, MqttPorts {
  /** The URL of a PostgreSQL database, to be used in place of the folder's SQLite file. */
  database?: string;
  /** For an edge: its centre, in place of the one that the console has set. */
  centre?: GivenCentre;
  host: string;
  port: number;
  /** With it, `port` only redirects. */
  httpsPort?: number;
  /** In place of the self-signed one that the appliance makes. */
  certificate?: CertificateFiles;
  /** The reverse proxies whose word is taken for a caller's address. */
  trustProxy?: BlockList;
  /** For SNMP traps, and for controllers that dial in. Each is off until it is given. */
  trapPort?: number;
  fsuPort?: number;
  /** Used for `admin` on the first start, in place of a random one that must be changed. */
  adminPassword?: string;
  /** The program, if it is not `ffmpeg` on the PATH. */
  ffmpeg?: string;
  consoleFolder: string;
  /** Scrypt's N for new passwords. Only tests lower it. */
  passwordCost?: number;
  /** Makes the text of each verification code, which is random unless this is given. */
  verificationText?(): string;
  /** Runs once the ports are held and before anything is stored or served. Throwing stops the start. */
  prepare?(core: Core): Promise<void>;
}

export type Appliance = Awaited<ReturnType<typeof assemble>> & { stop(): Promise<void> };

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

type OnStop = (step: () => unknown) => void;

/** The composition root. If any step fails, whatever was started is stopped again. */
export async function startAppliance(options: ApplianceOptions): Promise<Appliance> {
  const steps: (() => unknown)[] = [];
  const stop = async () => {
    for (const step of steps.splice(0).reverse()) await step();
  };
  try {
    return { ...(await assemble(options, (step) => steps.push(step))), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function assemble(options: ApplianceOptions, onStop: OnStop) {
  const { data, host, log, consoleFolder, trustProxy } = options;
  if (options.database === undefined) {
    dropBallastIfFull(data);
    onStop(claimDataFolder(data));
    refusePaired(data);
    refuseHalfRestored(data);
    const backup = await backUpBeforeMigrating(data, options.clock.now());
    if (backup) log.info({ id: backup.id }, 'made a backup before upgrading the database');
  } else shareDataFolder(data);
  const passwords = new Passwords(options.passwordCost);
  const administrator = new FirstAdministrator(passwords, options.adminPassword);
  if (!options.database && !existsSync(databaseFile(data))) void administrator.startHashing();
  const database = await openDatabase(databaseFile(data), options.database, options.role);
  onStop(() => database.close());
  await refuseOtherDatabase(database, data);
  const core = await createCore(database, options);
  await refuseOtherRole(core.reads, core.role);
  const isEdge = core.role === 'edge';
  const signer = await SigningKey.load(core, signingKeyFile(data));
  await refuseUnsharedFolder(core, signer.kid);
  if (core.peers) pairFolder(data, core.nodeId);

  const { httpsPort: wantedHttps } = options;
  const isSecured = (wantedHttps ?? options.mqttsPort) !== undefined;
  const tls = isSecured ? await Tls.open(core, data, options.certificate) : undefined;
  onStop(() => tls?.stop());

  const vault = new Vault(vaultKeyFile(data));
  const mailer = new Mailer(core, vault);
  const identity = createIdentity(core, passwords, options.verificationText);
  const dictionaries = createDictionaries(core);
  const devices = createDevices(core, signer, vault);
  const parameters = createParameters(core, devices.orders.parameters);
  const equipment = createEquipment(core, vault, devices.links);
  const access = createAccess(core, signer, devices);
  const alarms = createAlarms(core, devices, equipment);
  const notifications = createNotifications(core, vault, mailer);
  const { sessions } = identity;
  const video = createVideo(core, {
    vault,
    sessions,
    folder: mediaFolder(data),
    program: options.ffmpeg,
  });
  access.records.watchers.push(video.triggers.onOpenings);
  alarms.engine.watchers.push(video.triggers.onAlarms);
  const insights = createInsights(core, {
    devices,
    records: access.records,
    alarms: alarms.engine,
  });
  const firmware = createFirmware(core, devices, equipment);
  const packages = createPackages(core, sessions, packagesFolder(data));
  const trustedKey = {
    get kid() {
      return signer.kid;
    },
    get publicKey() {
      return signer.publicKey;
    },
  };
  const chain = new ChainWatch(core, signer);
  const upkeep = createUpkeep({
    ...{ core, options, vault, signer, sessions, chain, tls },
    ...{ alarms: alarms.engine, keeper: insights.keeper, quota: video.media.quota },
  });
  const stores = [
    districtStore(core),
    siteStore(core),
    customerStore(),
    cabinetStore(),
    manifestStore(),
    ...devices.stores,
    ...parameters.stores,
    ...equipment.stores,
    ...access.stores,
    ...alarms.stores,
    ...notifications.stores,
    ...video.stores,
    ...firmware.stores,
    ...packages.stores,
    ...insights.stores,
    applicationStore(core),
    orderStore(core),
    signInStore(core),
    reportStore(),
    ...identity.stores,
    ...dictionaries.stores,
    operationStore(),
    ...syncStores(core),
  ];
  const writer = new ResourceWriter(core, stores);
  recordOperations(core, stores);
  const live = new LiveStream(core, sessions, stores);
  const named = (name: string) => storeNamed(stores, name);
  const downloads = new Downloads(core);
  const files = new FileSender(log);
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
  const work = wireWork({
    core,
    writer,
    handling: alarms.handling,
    revoker: access.revoker,
    stores: {
      orders: named('work-orders'),
      signIns: named('sign-ins'),
      reports: named('reports'),
      tasks: named('authorizations'),
      alarms: named('alarms'),
    },
  });
  alarms.engine.presences.push(isAttended);
  const onFailure = refusalRecorder(core, stores);
  const sync = await createSync(
    {
      ...{ core, vault, stores, writer, sessions, passwords, onFailure, media: video.media },
      ...{ verification: identity.verification, revoker: access.revoker, alarms: alarms.engine },
      ...{ catalogue: equipment.catalogue, keeper: insights.keeper, carriedMail: devices.carried },
    },
    options.centre,
  );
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
      ports: () => ({ mqttPort, fsuPort }),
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
  const web = createWebServer(
    createApp({ routes, sessions, config: core.config, trustProxy, log, consoleFolder, onFailure }),
    {
      upgrades: { path: `/api${PREVIEW_PATH}`, accept: video.upgrade },
      ...{ config: core.config, trustProxy, tls: wantedHttps === undefined ? undefined : tls },
    },
  );

  // In reverse: requests finish, locks are cut off, queued writes commit, timers end.
  onStop(() => upkeep.stop());
  onStop(() => chain.stop());
  onStop(() => notifications.stop());
  onStop(() => access.commands.stop());
  if (isEdge) onStop(() => devices.stop());
  onStop(() => equipment.stop());
  onStop(() => alarms.stop());
  onStop(() => work.waker.stop());
  onStop(() => firmware.stop());
  onStop(() => insights.stop());
  onStop(() => Promise.all([live.close(), web.close()]));
  onStop(() => video.stop());
  onStop(() => sync.stop());

  await sync.load();
  await core.writes.run((tx) => takeUpRestore(core, tx));
  await alarms.load();
  await packages.load();
  if (isEdge) {
    await video.load();
    await devices.start();
  }
  const port = await listen(web.plain, host, options.port, '--port');
  const httpsPort =
    web.secure && (await listen(web.secure, host, wantedHttps ?? 0, '--https-port'));
  core.destinations.ownPorts.push(port, httpsPort ?? port);
  if (isEdge) await devices.links.listeners.listen(host, options, tls);
  const { mqttPort, mqttsPort } = devices.links.listeners;
  const { trapPort, fsuPort } = await equipment.listen(isEdge ? options : { host });

  // Only with the ports in hand, so that a start that fails cannot swallow the first password.
  await options.prepare?.(core);
  await core.writes.run(async (tx) => {
    await claimRole(tx, core.role);
    await core.journal.append(tx, [{ type: 'appliance.started', body: { version: VERSION } }]);
    await addBuiltInRoles(core, tx);
    await addBuiltInDictionaries(core, tx);
    await addPresets(core, tx);
    await equipment.catalogue.load(core, tx);
  });
  await signer.record();
  if (isEdge) {
    await access.commands.resume();
    await equipment.start();
    alarms.doors.waker.start();
    await video.start(httpsPort ?? port);
    firmware.engine.start();
  }
  onStop(
    await runJobs(core, [
      alarms.engine.waker,
      notifications,
      work.waker,
      chain,
      insights,
      equipment.pruning,
      ...sync.jobs,
      ...upkeep.jobs,
    ]),
  );
  const firstPassword = await administrator.create(core, writer, stores);
  web.open();
  await sync.start();
  log.info(
    { version: VERSION, host, port, httpsPort, mqttPort, mqttsPort, trapPort, fsuPort },
    'started',
  );

  return {
    port,
    httpsPort,
    mqttPort,
    mqttsPort,
    tls,
    trapPort,
    fsuPort,
    firstPassword,
    /** As it was at the start. */
    trustedKey: { ...trustedKey },
    core,
    routes,
    stores,
    writer,
    identity,
    devices,
    work,
    access,
    equipment,
    alarms,
    notifications,
    video,
    firmware,
    insights,
    sync,
  };
}
