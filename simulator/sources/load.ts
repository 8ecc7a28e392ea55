import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import yauzl from 'yauzl';
import { type Clock, systemClock } from '../../drivers/clock.ts';
import { CONFIGURATION_FORMAT } from '../../drivers/lock/commissioning.ts';
import type { Trust } from '../appliance/trust.ts';
import { messageOf, SimulatorFault } from '../fault.ts';
import { type Configuration, checkConfiguration, planOfConfigurations } from './configuration.ts';
import { FLEET_FORMAT, fleetFile } from './fleet-format.ts';
import { planOfFleet } from './fleet-plan.ts';
import type { Plan } from './plan.ts';
import { checkTyped, formatOf, parseTyped } from './typed-file.ts';

const MAX_ZIPPED_BYTES = 64 * 1024;

export interface LoadOptions {
  /** The appliance's address, in place of a fleet file's. */
  url?: string;
  /** In place of what the files trust, for the API and the broker alike. */
  trust?: Trust;
  /** For controllers whose configuration files put them on a serial line. */
  serialPath?: string;
  clock?: Clock;
}

async function configurationsIn(path: string, bytes: Buffer) {
  const zip = await yauzl.fromBufferPromise(bytes, { lazyEntries: true });
  const files: Configuration[] = [];
  for await (const entry of zip.eachEntry()) {
    const { fileName, uncompressedSize } = entry;
    // macOS adds a twin of each file, whose name begins with "._".
    if (!/(^|\/)(?!\._)[^/]+\.json$/i.test(fileName)) continue;
    if (uncompressedSize > MAX_ZIPPED_BYTES)
      throw new SimulatorFault(`${fileName} is too large for a configuration file`);
    const content = await buffer(await zip.openReadStreamPromise(entry));
    files.push(checkConfiguration(fileName, parseTyped(fileName, content)));
  }
  if (files.length === 0) throw new SimulatorFault(`${path} holds no configuration file`);
  return files;
}

async function contentOf(path: string, now: number): Promise<Plan | Configuration[]> {
  const bytes = await readFile(path);
  if (bytes.toString('latin1', 0, 2) === 'PK') return configurationsIn(path, bytes);
  const given = parseTyped(path, bytes);
  const format = formatOf(given);
  if (format === CONFIGURATION_FORMAT) return [checkConfiguration(path, given)];
  if (format === FLEET_FORMAT)
    return planOfFleet(checkTyped(path, given, fleetFile), dirname(path), now);
  throw new SimulatorFault(
    `${path}: format: it must be “${FLEET_FORMAT}” for a fleet, or “${CONFIGURATION_FORMAT}” for a device`,
  );
}

function refuseRepeats({ sites, keys }: Plan) {
  const numbers = (rows: { deviceNo: string }[]) => rows.map(({ deviceNo }) => deviceNo);
  const lists = {
    'lock or gateway': numbers(sites.flatMap(({ locks, gateways }) => [...locks, ...gateways])),
    device: numbers(sites.flatMap(({ equipment }) => equipment)),
    key: numbers(keys),
    site: sites.map(({ code }) => code),
  };
  for (const [noun, names] of Object.entries(lists)) {
    const seen = new Set<string>();
    for (const name of names) {
      if (seen.has(name.toLowerCase()))
        throw new SimulatorFault(`the ${noun} ${name} is given twice`);
      seen.add(name.toLowerCase());
    }
  }
}

/** Reads fleet files and configuration files, loose or in a ZIP, into one plan. */
export async function loadPlan(paths: string[], options: LoadOptions = {}): Promise<Plan> {
  const { url, trust, serialPath, clock = systemClock } = options;
  const plans: Plan[] = [];
  const configurations: Configuration[] = [];
  for (const path of paths) {
    const content = await contentOf(path, clock.now()).catch((error) => {
      if (error instanceof SimulatorFault) throw error;
      throw new SimulatorFault(`cannot read ${path}: ${messageOf(error)}`);
    });
    if (Array.isArray(content)) configurations.push(...content);
    else plans.push(content);
  }
  plans.push(planOfConfigurations(configurations, serialPath));

  const [named, ...others] = plans.flatMap(({ appliance }) => appliance ?? []);
  if (!url && others.some(({ origin }) => origin !== named?.origin))
    throw new SimulatorFault('the fleet files are for different appliances');
  const sites = plans.flatMap((plan) => plan.sites);
  const secured = sites
    .flatMap(({ locks, gateways }) => [...locks, ...gateways])
    .filter(({ tls }) => tls);
  for (const device of secured) device.tls = trust ?? device.tls;
  const origin = url ?? named?.origin;
  // An appliance shows its locks and its API the same certificate.
  const accepted = trust ?? named?.trust ?? secured[0]?.tls;
  const plan = {
    appliance: origin ? { ...named, origin, trust: accepted } : undefined,
    prefixes: plans.flatMap(({ prefixes = [] }) => prefixes),
    sites,
    keys: plans.flatMap(({ keys }) => keys),
  };
  refuseRepeats(plan);
  return plan;
}
