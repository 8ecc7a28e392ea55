import { setTimeout as pause } from 'node:timers/promises';
import type { Random } from './seeded-random.ts';
import { Trial } from './trial.ts';

const LOCKS = 10_000;

/** The appliance is killed, every lock sees a visit meanwhile, and all call in the instant that it is back. */
export async function reconnectAtOnce(data: string, random: Random) {
  const trial = await Trial.begin(data, random, LOCKS);
  await trial.appliance.stop('SIGKILL');
  for (const lock of trial.locks) {
    lock.disconnect();
    lock.act((firmware) => {
      firmware.drawByHand('exit');
      firmware.senseDoor(true);
      firmware.senseDoor(false);
    });
  }
  await trial.startAgain();
  const began = performance.now();
  trial.load.start();
  await trial.connectAll();
  const seconds = Math.round((performance.now() - began) / 1000);
  const megabytes = Math.round(trial.appliance.residentMegabytes());
  await pause(5000);
  return `${LOCKS} locks were back in ${seconds} s, in ${megabytes} MB; ${await trial.end()}`;
}
