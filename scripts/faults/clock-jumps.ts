import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Random } from './seeded-random.ts';
import { Trial } from './trial.ts';

const LOCKS = 100;
const [MINUTE, DAY] = [60_000, 86_400_000];
const SPELL_MS = 6000;

/** The appliance reads the wall clock only through `Date.now`. On a signal, this moves it by what the file says. */
const shifterOf = (file: string) => `
  const [realNow, read] = [Date.now, () => Number(require('node:fs').readFileSync(${JSON.stringify(file)}))];
  let shiftMs = read();
  process.on('SIGUSR2', () => (shiftMs = read()));
  Date.now = () => realNow() + shiftMs;`;

/** Each jump is lived with for a while, and every other one is also started with. */
export async function jumpClock(folder: string, random: Random) {
  const [file, shifter] = [join(folder, 'shift'), join(folder, 'shifter.cjs')];
  writeFileSync(file, '0');
  writeFileSync(shifter, shifterOf(file));
  const variables = { NODE_OPTIONS: `--require ${JSON.stringify(shifter)}` };
  const trial = await Trial.begin(join(folder, 'data'), random, LOCKS, variables);
  const first = trial.appliance;
  const to1970 = DAY - Date.now();
  const shiftsMs = [5 * MINUTE, -5 * MINUTE, -2 * DAY, 3650 * DAY, 0, to1970, 40 * DAY, 0];
  trial.load.start();
  for (const [place, shiftMs] of shiftsMs.entries()) {
    await pause(SPELL_MS);
    writeFileSync(file, String(shiftMs));
    process.kill(trial.appliance.pid, 'SIGUSR2');
    await pause(random(SPELL_MS));
    if (place % 2 === 1) {
      await trial.appliance.stop('SIGKILL');
      trial.audit.checkEvents();
      await trial.startAgain();
    }
    await first.signIn();
  }
  await pause(SPELL_MS);
  return `${shiftsMs.length} jumps; ${await trial.end()}`;
}
