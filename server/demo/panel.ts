import { SimulatedPhone } from '../../simulator/carriers.ts';
import { SimulatorFault } from '../../simulator/fault.ts';
import type { Fleet } from '../../simulator/fleet.ts';
import { servePanel } from '../../simulator/panel/serve.ts';
import { Site } from '../../simulator/world/site.ts';
import { World } from '../../simulator/world/world.ts';
import type { Appliance } from '../appliance.ts';
import { Fatal } from '../system/fatal.ts';
import { writeSetting } from '../system/settings.ts';
import { LOST_KEY } from './access.ts';
import type { Acting } from './acting.ts';
import type { Crew } from './crew.ts';
import type { Installed } from './equipment-world.ts';
import { DOORS, SITES } from './estate.ts';
import { deviceNoOf, gatewayNoOf, siteCodeOf } from './seed.ts';

export interface DemoParts {
  fleet: Fleet;
  crew: Crew;
  installed: Installed[];
  /** Whose phone gives a lock the time. */
  fitter: Acting | undefined;
}

function sitesOf({ fleet, installed }: DemoParts): Site[] {
  return SITES.map(({ name, type, locks }, index) => {
    const gateway = fleet.gateways.get(gatewayNoOf(index));
    const doors = locks.flatMap((_, place) => {
      const lock = fleet.locks.get(deviceNoOf(index, place));
      return lock ? { lock, gateway, type: DOORS[type].type, name: DOORS[type].names[place] } : [];
    });
    const equipment = installed
      .filter(({ plan }) => plan.site === index)
      .map(({ deviceNo, plan, unit }) => ({ deviceNo, name: plan.name, unit }));
    return new Site({
      code: siteCodeOf(index),
      name,
      doors,
      gateways: gateway ? [gateway] : [],
      equipment,
    });
  });
}

/** So that the first key that a visitor tries opens a door. The lost one stays as its finder has it. */
async function refreshKeys({ core }: Appliance, crew: Crew) {
  for (const [keyNo, key] of crew.keys) {
    const isCurrent = key.passes.some(({ message }) => message.notAfter > core.clock.now());
    if (isCurrent || keyNo === LOST_KEY) continue;
    await crew.sync(key).catch((err) => core.log.info({ err, keyNo }, 'a demo key was refused'));
  }
}

/** Serves the simulator's panel for the demo's own devices, and tells the console where it is. */
export async function startDemoPanel(
  appliance: Appliance,
  parts: DemoParts,
  host: string,
  port?: number,
) {
  const { clock, reads, writes } = appliance.core;
  const { crew, fitter } = parts;
  await refreshKeys(appliance, crew);
  const holders = await reads
    .selectFrom('keys')
    .innerJoin('accounts', 'accounts.id', 'keys.holderId')
    .select(['deviceNo', 'accounts.name'])
    .execute();
  const holderOf = (keyNo: string) =>
    holders.find(({ deviceNo }) => deviceNo === keyNo)?.name ?? undefined;
  const world = new World({
    clock,
    sites: sitesOf(parts),
    keys: new Map(
      [...crew.keys].map(([keyNo, firmware]) => [keyNo, { firmware, holder: holderOf(keyNo) }]),
    ),
    dock: crew.dock,
    phone: fitter && new SimulatedPhone(fitter),
  });
  const panel = await servePanel(world, {
    host,
    port,
    consoleUrl: `http://${host}:${appliance.port}`,
  }).catch((error) => {
    throw error instanceof SimulatorFault ? new Fatal(error.message) : error;
  });
  const announce = (value: string) => writes.run((tx) => writeSetting(tx, 'demo', value));
  await announce(panel.url);
  return { url: panel.url, stop: () => Promise.all([panel.stop(), announce('yes')]) };
}
