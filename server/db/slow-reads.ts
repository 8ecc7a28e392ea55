import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { Compilable } from 'kysely';

const THREADS = 2;
/** A thread costs about 10 MB, so an unused one is ended. */
const IDLE_MS = 30_000;
/** Rows die young, and left to itself a thread would grow 48 MB to keep them. */
const resourceLimits = { maxYoungGenerationSizeMb: 6 };

/** Text rather than a file, so that it runs the same from the sources and from the bundle. */
const THREAD_SOURCE = `
  const { parentPort, workerData } = require('node:worker_threads');
  const Sqlite = require(workerData.driver);
  const db = new Sqlite(workerData.file, { readonly: true, fileMustExist: true });
  db.pragma('cache_size = -4000');
  parentPort.on('message', (query) => {
    if (!query) return db.close(), parentPort.close();
    try {
      parentPort.postMessage({ rows: db.prepare(query.sql).all(query.parameters) });
    } catch (error) {
      parentPort.postMessage({ error: error.message });
    }
  });
`;

interface Job {
  query: { sql: string; parameters: readonly unknown[] };
  resolve(rows: unknown[]): void;
  reject(error: unknown): void;
}

/** Runs queries where no search, sort or count can delay a door. */
export interface SlowReads {
  all<Row>(builder: Compilable<Row>): Promise<Row[]>;
}

/** SQLite's, which are other threads. */
export class ThreadedReads implements SlowReads {
  private readonly jobs: Job[] = [];
  private readonly threads = new Set<Promise<void>>();
  private readonly sleepers: (() => void)[] = [];
  private closed = false;

  constructor(private readonly file: string) {}

  all<Row>(builder: Compilable<Row>): Promise<Row[]> {
    if (this.closed) return Promise.reject(new Error('the database is closed'));
    const { sql, parameters } = builder.compile();
    return new Promise((resolve, reject) => {
      this.jobs.push({
        query: { sql, parameters },
        resolve: (rows) => resolve(rows as Row[]),
        reject,
      });
      const wake = this.sleepers.pop();
      if (wake) wake();
      else this.startThread();
    });
  }

  async close() {
    this.closed = true;
    for (const wake of this.sleepers.splice(0)) wake();
    while (this.threads.size > 0) await Promise.all(this.threads);
  }

  private startThread() {
    if (this.threads.size >= THREADS || this.jobs.length === 0) return;
    // A thread that cannot start fails a job, or it would be started for that job for ever.
    const served = this.serve().catch((error) => this.jobs.shift()?.reject(error));
    const thread = served.finally(() => {
      this.threads.delete(thread);
      this.startThread();
    });
    this.threads.add(thread);
  }

  private async serve() {
    const driver = createRequire(import.meta.url).resolve('better-sqlite3');
    const workerData = { driver, file: this.file };
    const worker = new Worker(THREAD_SOURCE, {
      eval: true,
      workerData,
      execArgv: [],
      resourceLimits,
    });
    const exited = new Promise((resolve) => worker.once('exit', resolve));
    for (let job = this.jobs.shift(); job; job = this.jobs.shift() ?? (await this.nextJob())) {
      try {
        worker.postMessage(job.query);
        const [{ rows, error }] = await once(worker, 'message');
        if (error) job.reject(new Error(error));
        else job.resolve(rows);
      } catch (crash) {
        job.reject(crash);
        break;
      }
    }
    worker.postMessage(null);
    await exited;
  }

  private async nextJob(): Promise<Job | undefined> {
    if (this.closed) return undefined;
    await new Promise<void>((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        resolve();
      };
      const timer = setTimeout(() => {
        this.sleepers.splice(this.sleepers.indexOf(wake), 1);
        resolve();
      }, IDLE_MS);
      this.sleepers.push(wake);
    });
    return this.jobs.shift();
  }
}
