/** Background work that only one of a database's processes may be doing. */
export interface Job {
  start(): unknown;
  stop(): unknown;
}

/** Starts the jobs in order, and returns what stops them in reverse. */
export async function runJobs(jobs: Job[]): Promise<() => Promise<void>> {
  for (const job of jobs) await job.start();
  return async () => {
    for (const job of jobs.toReversed()) await job.stop();
  };
}
