import { existsSync } from 'node:fs';
import type { ApplianceOptions } from './appliance-options.ts';
import { PREVIEW_PATH } from './contract/video.ts';
import { createCore } from './core.ts';
import { openDatabase } from './db/database.ts';
import { addBuiltInDictionaries } from './dictionaries/built-in.ts';
import { createFeatures } from './features.ts';
import { createApp } from './http/app.ts';
import { createWebServer } from './http/server.ts';
import { FirstAdministrator } from './identity/first-administrator.ts';
import { Passwords } from './identity/passwords.ts';
import { addBuiltInRoles } from './identity/roles/built-in-roles.ts';
import { addPresets } from './parameters/presets.ts';
import { routesOf } from './routes.ts';
import { Tls } from './security/tls.ts';
import {
  claimDataFolder,
  databaseFile,
  refuseHalfRestored,
  shareDataFolder,
  signingKeyFile,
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
import { SigningKey } from './system/signing-key.ts';
import { VERSION } from './system/version.ts';
import { backUpBeforeMigrating } from './upkeep/backups/upgrading.ts';
import { dropBallastIfFull } from './upkeep/disk-guard.ts';
import { takeUpRestore } from './upkeep/restored.ts';

export type Appliance = Awaited<ReturnType<typeof assemble>> & { stop(): Promise<void> };

type OnStop = (step: () => unknown) => void;

/** If any step fails, whatever was started is stopped again. */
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

  const features = await createFeatures(core, options, { signer, passwords, tls });
  const { stores, writer, live, onFailure, identity, devices, equipment, access, alarms } =
    features;
  const { notifications, video, insights, firmware, packages, chain, upkeep, work, sync } =
    features;
  const { sessions } = identity;
  const routes = routesOf(features, data, () => ({ mqttPort, fsuPort }));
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
    trustedKey: { ...features.trustedKey },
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
