import { join } from 'node:path';
import pino from 'pino';
import { expect, onTestFinished } from 'vitest';
import { createCore } from '../../server/core.ts';
import { openPostgres } from '../../server/db/postgres/database.ts';
import { ADMIN_PASSWORD, apiAt } from './api.ts';
import { startTestAppliance } from './appliance.ts';
import { sitewarden } from './cli.ts';
import { databaseOf, temporaryFolder } from './folders.ts';
import { ManualClock } from './manual-clock.ts';
import { newPostgresDatabase } from './postgres.ts';

/** A process's core, with no features. */
export async function openCore(url) {
  const database = await openPostgres(url);
  onTestFinished(database.close);
  const core = await createCore(database, {
    data: '.',
    role: 'central',
    clock: new ManualClock(),
    log: pino({ level: 'silent' }),
  });
  return { ...core, close: database.close };
}

/** Two centres inside the test, on one database, folder and clock. The first runs the jobs. */
export async function startTwoCentres(given?) {
  const database = given ?? (await newPostgresDatabase());
  const first = await startTestAppliance({ role: 'central', database });
  const shared = { role: 'central', database, data: first.folder, clock: first.clock };
  const second = await startTestAppliance(shared);
  return { first, second, database, clock: first.clock };
}

/** `more` comes last, and so can name a port. */
export const serveCentre = (folder, ...more) =>
  sitewarden(['serve', '--role', 'central', '--data', folder, '--port', '0', ...more], {
    SITEWARDEN_ADMIN_PASSWORD: ADMIN_PASSWORD,
  });

/** The built command as a centre, once it has said where it is. */
export async function startCentreProcess(folder, ...more) {
  const start = async (...flags) => {
    const run = serveCentre(folder, ...more, ...flags);
    await expect
      .poll(() => (run.child.exitCode === null ? run.stdout : run.stderr), { timeout: 60_000 })
      .toContain('Console');
    return run;
  };
  let run = await start();
  const port = Number(/127\.0\.0\.1:(\d+)/.exec(run.stdout)[1]);
  const stop = (signal = 'SIGTERM') => {
    run.child.kill(signal);
    return run.finished;
  };
  return {
    port,
    anonymous: apiAt(() => port),
    runsJobs: () => run.stderr.includes('this process runs the jobs'),
    stop,
    /** Ends it, unless it has ended, and starts it again on the same port. */
    async restart(signal = 'SIGKILL') {
      await stop(signal);
      run = await start('--port', String(port));
    },
  };
}

/** Several of them, started at once on one empty PostgreSQL database and one new folder. */
export async function startCentreProcesses(count) {
  const database = await newPostgresDatabase({ bare: true });
  const folder = join(temporaryFolder(), 'shared');
  const processes = await Promise.all(
    Array.from({ length: count }, () => startCentreProcess(folder, '--database', database)),
  );
  databaseOf.set(folder, database);
  return { database, folder, processes };
}
