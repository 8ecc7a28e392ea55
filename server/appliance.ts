import { existsSync } from 'node:fs';
import type { Logger } from 'pino';
import type { Clock } from '../drivers/clock.ts';
import { createAccess } from './access/index.ts';
import type { Core } from './core.ts';
import { type Database, openDatabase } from './db/database.ts';
import { newId } from './db/ids.ts';
import { createDevices } from './devices/index.ts';
import { createApp } from './http/app.ts';
import { ChangeFeed } from './http/change-feed.ts';
import { LiveStream } from './http/live-stream.ts';
import type { Route } from './http/route.ts';
import { createWebServer } from './http/server.ts';
import { FirstAdministrator } from './identity/first-administrator.ts';
import { createIdentity } from './identity/index.ts';
import { Journal } from './journal/journal.ts';
import { resourceRoutes } from './resources/routes.ts';
import { ResourceWriter } from './resources/writing.ts';
import { districtStore } from './sites/district-store.ts';
import { siteStore } from './sites/site-store.ts';
import { claimDataFolder, databaseFile, signingKeyFile } from './system/data-folder.ts';
import { listen } from './system/listen.ts';
import { systemRoutes } from './system/routes.ts';
import { settingOr } from './system/settings.ts';
import { loadSigner, recordSigningKey } from './system/signing-key.ts';
import { VERSION } from './system/version.ts';

export interface ApplianceOptions {
  data: string;
  host: string;
  port: number;
  mqttPort: number;
  /** Used for `admin` on the first start, in place of a random one that must be changed. */
  adminPassword?: string;
  consoleFolder: string;
  clock: Clock;
  log: Logger;
  /** Runs once the ports are held and before anything is stored or served. Throwing stops the start. */
  prepare?(core: Core): Promise<void>;
}

export type Appliance = Awaited<ReturnType<typeof assemble>> & { stop(): Promise<void> };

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
  const { data, host, log, consoleFolder } = options;
  onStop(claimDataFolder(data));
  const administrator = new FirstAdministrator(options.adminPassword);
  if (!existsSync(databaseFile(data))) void administrator.startHashing();
  const database = await openDatabase(databaseFile(data));
  onStop(() => database.close());
  const core = await createCore(database, options);
  const signer = loadSigner(signingKeyFile(data));

  const identity = createIdentity(core);
  const devices = createDevices(core, signer);
  const access = createAccess(core, devices.links);
  const stores = [districtStore(), siteStore(), ...devices.stores, ...access.stores];
  const writer = new ResourceWriter(core, stores);
  const live = new LiveStream(core, identity.sessions, stores);
  const routes: Route[] = [
    ...systemRoutes(core, () => routes),
    ...identity.routes,
    ...devices.routes,
    ...access.routes,
    ...stores.flatMap((store) => resourceRoutes(core, writer, store)),
    live.route(),
  ];
  const web = createWebServer(
    createApp({ routes, sessions: identity.sessions, log, consoleFolder }),
  );

  // In reverse: requests finish, locks are cut off, queued writes commit, timers end.
  onStop(() => access.unlock.stop());
  onStop(() => devices.stop());
  onStop(() => Promise.all([live.close(), web.close()]));

  await devices.start();
  const port = await listen(web.server, host, options.port, '--port');
  const mqttPort = await listen(devices.links.broker.server, host, options.mqttPort, '--mqtt-port');

  // Only with the ports in hand, so that a start that fails cannot swallow the first password.
  await options.prepare?.(core);
  await core.writes.run((tx) =>
    core.journal.append(tx, [{ type: 'appliance.started', body: { version: VERSION } }]),
  );
  await recordSigningKey(core, signer);
  await access.unlock.resume();
  const firstPassword = await administrator.create(core, identity.accounts);
  web.open();
  log.info({ version: VERSION, host, port, mqttPort }, 'started');

  const trustedKey = { kid: signer.kid, publicKey: signer.publicKey };
  return {
    port,
    mqttPort,
    firstPassword,
    trustedKey,
    core,
    routes,
    stores,
    writer,
    identity,
    devices,
    access,
  };
}

function createCore(
  { reads, slowReads, writes }: Database,
  { clock, log }: ApplianceOptions,
): Promise<Core> {
  return writes.run(async (tx) => {
    const nodeId = await settingOr(tx, 'nodeId', newId());
    const journal = await Journal.open(tx, clock);
    return { nodeId, clock, log, reads, slowReads, writes, journal, changes: new ChangeFeed() };
  });
}
