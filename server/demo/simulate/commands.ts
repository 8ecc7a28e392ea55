import { once } from 'node:events';
import type { ApplianceClient } from '../../../simulator/appliance/client.ts';
import { runScenario } from '../../../simulator/checking/run.ts';
import { loadScenario, shippedScenarios } from '../../../simulator/checking/scenario-format.ts';
import { servePanel } from '../../../simulator/panel/serve.ts';
import { type RegisterOptions, registerFleet } from '../../../simulator/registering/register.ts';
import { removeFleet } from '../../../simulator/registering/remove.ts';
import { Simulation } from '../../../simulator/simulation.ts';
import type { Plan } from '../../../simulator/sources/plan.ts';
import { errorMessage, Fatal } from '../../system/fatal.ts';
import { credentialsOf, planOf, type Reach, signedIn, trustOf } from './connecting.ts';

export { tidyFingerprint } from '../../../simulator/appliance/trust.ts';
export { SimulatorFault } from '../../../simulator/fault.ts';
export { MAX_SITES } from '../../../simulator/registering/register.ts';
export { tidyUrl } from '../../../simulator/sources/fleet-format.ts';

const SITES_PER_LINE = 25;

export interface Terminal {
  say(line: string): void;
  /** Ctrl+C. */
  signal: AbortSignal;
}

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

const devicesIn = ({ sites }: Plan) =>
  sites.flatMap(({ locks, gateways, equipment }) => [locks, gateways, equipment].flat()).length;

const stopped = async (signal: AbortSignal) =>
  void (signal.aborted || (await once(signal, 'abort')));

type RunFlags = Reach & { panel: boolean; panelHost?: string; panelPort?: number };

/** Keeps the devices calling, with their panel, until it is stopped. */
export async function run(paths: string[], flags: RunFlags, { say, signal }: Terminal) {
  const plan = await planOf(paths, flags);
  const live = async (client?: ApplianceClient) => {
    const simulation = await Simulation.start(plan, { client });
    try {
      const { panelHost: host, panelPort: port } = flags;
      const consoleUrl = plan.appliance?.origin;
      const panel = flags.panel
        ? await servePanel(simulation.world, { host, port, consoleUrl })
        : undefined;
      say(`Simulating ${counted(devicesIn(plan), 'device')}. Ctrl+C stops.`);
      if (panel) say(`  Panel     ${panel.url}`);
      simulation.liven();
      const warn = (what: string) => (error: unknown) =>
        signal.aborted || say(`${what}: ${errorMessage(error)}`);
      simulation
        .connect()
        .then(
          () => say('Every lock and gateway that has a connection is online.'),
          warn('Not all are online yet, and they keep trying'),
        );
      simulation.equip().catch(warn('Not every key has its passes, or passive lock the time'));
      await stopped(signal);
      await panel?.stop();
    } finally {
      await simulation.stop();
    }
  };
  await (plan.appliance && credentialsOf(flags) ? signedIn(plan.appliance, flags, live) : live());
}

type RegisterFlags = Reach & Pick<RegisterOptions, 'sites' | 'prefix' | 'firstPort'>;

export async function register(path: string, flags: RegisterFlags, { say, signal }: Terminal) {
  const { url, sites, prefix, firstPort, ca: caFile } = flags;
  const address = url ? { origin: url, trust: trustOf(flags) } : undefined;
  const onProgress = (done: number) =>
    done % SITES_PER_LINE === 0 && say(`  ${done} of ${sites} sites`);
  await signedIn(address, flags, (client) =>
    registerFleet(client, path, { sites, prefix, firstPort, caFile, signal, onProgress }),
  );
  const devices = counted(devicesIn(await planOf([path], flags)), 'device');
  say(`Registered ${counted(sites, 'site')} with ${devices} and 2 keys, all marked as simulated.`);
  say(`Their secrets are in ${path}. Give it to “sitewarden simulate”, or to its check or remove.`);
}

export async function remove(paths: string[], flags: Reach, { say }: Terminal) {
  const plan = await planOf(paths, flags);
  const { removed, kept } = await signedIn(plan.appliance, flags, (client) =>
    removeFleet(client, plan),
  );
  say(`Deleted ${counted(removed, 'simulated row')}.`);
  for (const line of kept) say(`  Kept ${line}`);
  if (kept.length > 0) throw new Fatal(`${counted(kept.length, 'row')} could not be deleted`);
}

type CheckFlags = Reach & { scenario?: string[]; site?: string };

/** Tells whether every scenario passed. */
export async function check(paths: string[], flags: CheckFlags, { say, signal }: Terminal) {
  const plan = await planOf(paths, flags);
  const scenarios = await Promise.all(
    (flags.scenario ?? (await shippedScenarios())).map(loadScenario),
  );
  return signedIn(plan.appliance, flags, async (client) => {
    const simulation = await Simulation.start(plan, { client });
    const failed = [];
    try {
      const { world } = simulation;
      if (flags.site) world.site(flags.site);
      const { version } = await client.get<{ version: string }>('/health');
      say(`Checking ${client.line.origin} (version ${version}) at ${new Date().toISOString()}`);
      await Promise.race([simulation.connect(), stopped(signal)]);
      await simulation.equip();
      for (const scenario of scenarios) {
        if (signal.aborted) throw new Fatal('the check was stopped');
        say('');
        const options = { site: flags.site, report: say, signal };
        if (!(await runScenario(scenario, world, client, options))) failed.push(scenario.title);
      }
    } finally {
      await simulation.stop();
    }
    const tally = `${scenarios.length - failed.length} of ${counted(scenarios.length, 'scenario')}`;
    say('');
    say(failed.length > 0 ? `FAILED: ${failed.join('; ')}. ${tally} passed.` : `PASSED: ${tally}.`);
    return failed.length === 0;
  });
}
