import type { Core } from '../core.ts';
import { Waker } from './waker.ts';

/**
 * Background work that only one of a database's processes may be doing. It can be started again
 * after it has stopped, and then finds in the database whatever is due.
 */
export interface Job {
  start(): unknown;
  stop(): unknown;
}

/**
 * Starts the jobs in order, and returns what stops them in reverse. Of several processes, one runs
 * them, and another takes over when that one ends or loses the database.
 */
export async function runJobs({ peers, log }: Core, jobs: Job[]): Promise<() => Promise<void>> {
  const start = async () => {
    for (const job of jobs) await job.start();
  };
  const stop = async () => {
    for (const job of jobs.toReversed()) await job.stop();
  };
  if (!peers) {
    await start();
    return stop;
  }
  for (const [place, job] of jobs.entries()) if (job instanceof Waker) job.share(`job-${place}`);
  return peers.lead(async (isLeading) => {
    try {
      await (isLeading ? start() : stop());
      log.info(isLeading ? 'this process runs the jobs' : 'this process no longer runs the jobs');
    } catch (err) {
      log.error({ err }, `could not ${isLeading ? 'start' : 'stop'} the jobs`);
      throw err;
    }
  });
}
