import { open, rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import JSON5 from 'json5';
import { type Clock, systemClock } from '../../drivers/clock.ts';
import type { ApplianceClient } from '../appliance/client.ts';
import { addressOf, ownAddressTowards, Refusal } from '../appliance/line.ts';
import { messageOf, SimulatorFault } from '../fault.ts';
import { FLEET_FORMAT, type TypedFleetFile } from '../sources/fleet-format.ts';
import { freePorts } from './free-ports.ts';
import { Registrar } from './registrar.ts';
import { registerSite } from './sites.ts';

export const MAX_SITES = 500;
const LIFE_DAYS = 90;
const HEADING = `// Simulated devices for \`sitewarden simulate\`. This file holds their secrets: keep it private.\n`;

export interface RegisterOptions {
  sites: number;
  /** Begins each code and device number: 2 to 16 letters or digits. */
  prefix?: string;
  /** Equipment listens on free ports from this one up. With 0, on any. */
  firstPort?: number;
  /** The path of the authority that `client` trusts, for the file to name. */
  caFile?: string;
  clock?: Clock;
  signal?: AbortSignal;
  onProgress?(sitesDone: number): void;
}

interface LockSetup {
  mqttPort: number;
  mqttsPort: number | null;
  certificate: string | null;
  kid: string;
  publicKey: string;
}

/** The names of a fleet's rows that have no code, by which they are found again. */
export const namesFor = (prefix: string) => ({
  districts: `模拟区域 Simulated district ${prefix}`,
  authorizations: `模拟授权 Simulated task ${prefix}`,
  'api-tokens': `模拟钥匙座 Simulated dock ${prefix}`,
});

function brokerOf(origin: string, { mqttPort, mqttsPort, certificate }: LockSetup, ca?: string) {
  const { hostname } = new URL(origin);
  const trust = ca ? { ca } : { fingerprint: certificate ?? undefined };
  if (mqttsPort) return { url: `mqtts://${hostname}:${mqttsPort}`, ...trust };
  if (mqttPort) return { url: `mqtt://${hostname}:${mqttPort}` };
  throw new SimulatorFault('the appliance takes no locks: it has no --mqtt-port or --mqtts-port');
}

/** A token may not issue tokens. Without one, keys are docked only in a run that signs in. */
async function addDock(registrar: Registrar, name: string): Promise<string | undefined> {
  try {
    const dock = { name, roleId: 'role-dock', lifeDays: LIFE_DAYS };
    return `${(await registrar.add('api-tokens', dock)).token}`;
  } catch (error) {
    if (error instanceof Refusal && error.status === 403) return undefined;
    throw error;
  }
}

async function register(registrar: Registrar, options: RegisterOptions): Promise<TypedFleetFile> {
  const { prefix = 'SIM', firstPort = 15_020, clock = systemClock, signal } = options;
  const { client } = registrar;
  const { origin, trust } = client.line;
  const names = namesFor(prefix);
  const ca = options.caFile && resolve(options.caFile);
  const setup = await client.get<LockSetup>('/locks/setup');
  const broker = brokerOf(origin, setup, ca);
  const { fsuPort } = await client.get<{ fsuPort: number | null }>('/controllers/setup');
  const host = await ownAddressTowards(origin);
  const setting = {
    ...{ registrar, prefix, host, nextPort: freePorts(host, firstPort) },
    districtId: (await registrar.add('districts', { name: names.districts })).id,
    dialIn: fsuPort ? { host: addressOf(origin).host, port: fsuPort } : undefined,
  };
  const sites = [];
  for (let number = 1; number <= options.sites; number++) {
    if (signal?.aborted) throw new SimulatorFault('it was stopped');
    sites.push(await registerSite(setting, number));
    options.onProgress?.(number);
  }

  const holder = await registrar.keyHolder();
  const addKey = async (number: number, holderId?: string) => {
    const deviceNo = `${prefix}KEY${String(number).padStart(3, '0')}`;
    const { id, secret } = await registrar.add('keys', {
      deviceNo,
      holderId,
      districtId: setting.districtId,
    });
    return { id, entry: { deviceNo, secret: `${secret}`, holder: holderId && `${holder.name}` } };
  };
  // The second stays in stock, so that there is one to be refused.
  const [issued, inStock] = [await addKey(1, holder.id), await addKey(2)];
  await registrar.add('authorizations', {
    ...{ name: names.authorizations, keyIds: [issued.id], byScan: false, byBluetooth: false },
    siteIds: sites.map(({ siteId }) => siteId),
    endsAt: new Date(clock.now() + LIFE_DAYS * 86_400_000).toISOString(),
  });
  const dockToken = await addDock(registrar, names['api-tokens']);
  const accepted = origin.startsWith('https:') ? { fingerprint: trust?.fingerprint, ca } : {};
  return {
    format: FLEET_FORMAT,
    prefix,
    appliance: { url: origin, ...accepted, dockToken },
    broker,
    trustedKey: { kid: setup.kid, publicKey: setup.publicKey },
    keys: [issued.entry, inStock.entry],
    sites: sites.map(({ entry }) => entry),
  };
}

/** Adds a simulated fleet to the appliance, and writes its fleet file. If that fails half way, it takes back what it added. */
export async function registerFleet(
  client: ApplianceClient,
  path: string,
  options: RegisterOptions,
) {
  // First, since a secret is told only once.
  const file = await open(path, 'wx', 0o600).catch((error) => {
    const cause =
      error.code === 'EEXIST'
        ? 'it is there already, with the secrets of its fleet'
        : messageOf(error);
    throw new SimulatorFault(`cannot write ${path}: ${cause}`);
  });
  const registrar = new Registrar(client);
  try {
    const fleet = await register(registrar, options);
    await file.writeFile(`${HEADING}${JSON5.stringify(fleet, null, 2)}\n`);
    await file.close();
    return fleet;
  } catch (error) {
    await file.close();
    await rm(path, { force: true });
    const left = await registrar.takeBack();
    const isTaken = error instanceof Refusal && error.reason === 'duplicate';
    const advice = isTaken ? ' Remove the earlier fleet, or give another --prefix.' : '';
    const rest = left.length > 0 ? ` Some rows are left, marked as simulated: ${left[0]}` : '';
    throw new SimulatorFault(`no fleet was registered: ${messageOf(error)}.${advice}${rest}`);
  }
}
