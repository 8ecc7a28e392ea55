import { fork } from 'node:child_process';
import { constants, setPriority } from 'node:os';
import type { Backup } from '../../contract/upkeep.ts';
import type { Copying, Shelving } from './shelving.ts';

export type Task = Shelving | Copying;
export type Reply = { backup?: Backup } | { failure: string };

/** A network folder that has gone away can hang a process for good. */
const LONGEST_MS = 6 * 3_600_000;

/** Runs a task in a process of its own, so that neither its checks nor a stalled disk can hold up a door. */
export function runTask(
  program: string,
  task: Task,
  signal: AbortSignal,
): Promise<Backup | undefined> {
  return new Promise((resolve, reject) => {
    const child = fork(program, ['backup-worker'], {
      ...{ signal, timeout: LONGEST_MS, killSignal: 'SIGKILL' },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    child.on('error', reject);
    child.once('close', (code, killedBy) =>
      reject(new Error(`its process ended with ${killedBy ?? code}`)),
    );
    child.on('message', (reply: Reply | 'ready') => {
      if (reply === 'ready') child.send(task);
      else if ('failure' in reply) reject(new Error(reply.failure));
      else resolve(reply.backup);
    });
    try {
      if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
    } catch {
      // It then only competes on equal terms.
    }
  });
}
