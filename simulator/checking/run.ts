import type { Clock } from '../../drivers/clock.ts';
import type { ApplianceClient } from '../appliance/client.ts';
import { SimulatorFault } from '../fault.ts';
import { processAlarms } from '../registering/remove.ts';
import { connectionOf } from '../world/site.ts';
import type { World } from '../world/world.ts';
import { calm, carryOut } from './deeds.ts';
import { inWords, Observer } from './observer.ts';
import type { Scenario, Step } from './scenario-format.ts';
import { Stage } from './stage.ts';

export interface RunOptions {
  /** Its code. Unless given, the first site whose first door has a connection. */
  site?: string;
  /** Takes each line of the report as it is known. */
  report?(line: string): void;
  /** The world's, unless given. */
  clock?: Clock;
  /** Fails the step that is waiting. The site is still tidied. */
  signal?: AbortSignal;
}

function titleOf({ say, ...step }: Step): string {
  if (say) return say;
  if ('do' in step) {
    const { do: verb, ...rest } = step;
    return `${verb} ${inWords(rest)}`.trim();
  }
  const { expect: kind, with: wanted, withinS: _, ...rest } = step;
  return `expect ${kind} ${inWords({ ...rest, ...wanted })}`.trim();
}

function siteFor(world: World, code?: string) {
  const { sites } = world.parts;
  const usual = sites.find(({ doors: [first] }) => first && connectionOf(first)) ?? sites[0];
  return world.site(code ?? usual?.code ?? '');
}

/** Undefined for a fault that is the installation's or the scenario's. Any other is a bug, and is thrown. */
async function orFault<Result>(work: Promise<Result>, tell: (cause: string) => void) {
  try {
    return { result: await work };
  } catch (error) {
    if (!(error instanceof SimulatorFault)) throw error;
    tell(error.message);
    return undefined;
  }
}

/** Runs a scenario up to its first failure, and tells whether it passed. The world must be connected. */
export async function runScenario(
  { title, steps }: Scenario,
  world: World,
  client: ApplianceClient,
  options: RunOptions = {},
): Promise<boolean> {
  const { report = () => {}, clock = world.parts.clock, signal } = options;
  const site = siteFor(world, options.site);
  const stage = new Stage({ world, site, client, clock, signal });
  const line = (mark: string, text: string) =>
    report(`  ${mark.padEnd(6)}${text.replaceAll('\n', `\n${' '.repeat(8)}`)}`);
  report(`${title}, at ${site.name}${site.name === site.code ? '' : ` (${site.code})`}`);

  const expectations = steps.filter((step) => 'expect' in step);
  const observer = (
    await orFault(Observer.begin(stage, expectations), (cause) => line('FAIL', cause))
  )?.result;
  if (!observer) return false;
  let done = 0;
  for (const step of steps) {
    const began = clock.elapsed();
    const work = 'expect' in step ? observer.verify(step) : carryOut(stage, step);
    const outcome = await orFault(work, (cause) => line('FAIL', `${titleOf(step)}\n${cause}`));
    if (!outcome) break;
    const tookS = Math.round((clock.elapsed() - began) / 1000);
    const notes = [outcome.result, tookS > 0 && `${tookS} s`].filter(Boolean).join(', ');
    line('expect' in step ? 'ok' : '-', `${titleOf(step)}${notes && ` (${notes})`}`);
    done++;
  }
  if (done + 1 < steps.length) line('', `${steps.length - done - 1} more not tried`);

  const note = (cause: string) => line('note', `not tidied: ${cause}`);
  await orFault(calm(stage), note);
  for (const cause of await stage.withdrawKeys()) note(cause);
  await orFault(
    observer.newRows('alarm').then((raised) => processAlarms(client, raised)),
    note,
  );
  return done === steps.length;
}
