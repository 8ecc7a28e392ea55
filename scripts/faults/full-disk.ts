import { execFileSync } from 'node:child_process';
import { appendFileSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Random } from './seeded-random.ts';
import { Trial, until } from './trial.ts';

const LOCKS = 100;
const SPELL_MS = 10_000;

function fill(folder: string, file: string) {
  const { bavail, bsize } = statfsSync(folder);
  try {
    appendFileSync(file, Buffer.alloc(bavail * bsize));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
  }
}

/** The disk is a small file system of its own, and mounting that needs root. */
export async function fillDisk(folder: string, random: Random) {
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=200m', 'tmpfs', folder]);
  const unmount = () => execFileSync('umount', ['--lazy', folder]);
  process.once('exit', unmount);
  const filler = join(folder, 'filler');
  const trial = await Trial.begin(join(folder, 'data'), random, LOCKS);
  const waiting = () => trial.locks.reduce((sum, { firmware }) => sum + firmware.log.backlog, 0);
  trial.load.start();
  await pause(SPELL_MS);
  const filling = setInterval(() => fill(folder, filler), 100);
  await until(() => waiting() > 10 * LOCKS, 'the appliance refused events');
  await pause(SPELL_MS);
  await trial.appliance.call('/health').catch((error) => {
    if (error instanceof TypeError) throw new Error('the appliance stopped answering');
  });
  const kept = waiting();
  trial.audit.checkEvents();
  clearInterval(filling);
  rmSync(filler);
  await pause(SPELL_MS);
  const counted = await trial.end();
  process.off('exit', unmount);
  unmount();
  return `the locks kept ${kept} events, and it went on with no restart; ${counted}`;
}
