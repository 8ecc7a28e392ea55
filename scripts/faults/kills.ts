import { setTimeout as pause } from 'node:timers/promises';
import type { Random } from './seeded-random.ts';
import { Trial } from './trial.ts';

const LOCKS = 100;
const LONGEST_LIFE_MS = 1500;
/** For acknowledgements that had left the appliance when it died. */
const ARRIVAL_MS = 20;

/** The moments fall among reconnections, backlogs and steady load alike. */
export async function killOften(data: string, random: Random, kills: number) {
  const trial = await Trial.begin(data, random, LOCKS);
  trial.load.start();
  for (let kill = 0; kill < kills; kill++) {
    await pause(random(LONGEST_LIFE_MS));
    await trial.appliance.stop('SIGKILL');
    await pause(ARRIVAL_MS);
    for (const lock of trial.locks) lock.disconnect();
    trial.audit.checkEvents();
    await trial.startAgain();
    for (const lock of trial.locks) lock.connect().catch(() => {});
  }
  return `${kills} kills; ${await trial.end()}`;
}
