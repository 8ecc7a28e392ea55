import { once } from 'node:events';
import { createRequire } from 'node:module';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';

/** A thread costs about 10 MB, so an unused one is ended. */
const IDLE_MS = 30_000;
/** Rows die young, and left to itself a thread would grow 48 MB to keep them. */
const resourceLimits = { maxYoungGenerationSizeMb: 6 };
/** Taking a message in holds the event loop, for about 2 ms at this size. */
const ROWS_PER_MESSAGE = 500;
const STATEMENTS_KEPT = 20;

/** Text rather than a file, so that it runs the same from the sources and from the bundle. */
const THREAD_SOURCE = `
  const { parentPort, workerData } = require('node:worker_threads');
  const Sqlite = require(workerData.driver);
  const statements = new Map();
  let db;
  let unsent = [];
  function open({ file, readonly }) {
    const opened = new Sqlite(file, { readonly, fileMustExist: true });
    opened.pragma('cache_size = -4000');
    opened.pragma('synchronous = FULL');
    return opened;
  }
  function read({ source, sql, parameters }) {
    db ??= open(source);
    const statement = statements.get(sql) ?? db.prepare(sql);
    statements.set(sql, statement);
    if (statements.size > ${STATEMENTS_KEPT}) statements.delete(statements.keys().next().value);
    return statement.all(parameters);
  }
  function close() {
    db?.close();
    db = undefined;
    statements.clear();
  }
  parentPort.on('message', (message) => {
    try {
      if (message === 'close') close();
      else if (message !== 'more') unsent = read(message);
      parentPort.postMessage({ rows: unsent.splice(0, ${ROWS_PER_MESSAGE}), more: unsent.length > 0 });
    } catch (error) {
      parentPort.postMessage({ error: error.message });
    }
  });
`;

/** Those of closed databases, for the next that this process opens: starting one costs many queries' time. */
const spareThreads: Worker[] = [];

function takeThread(): Worker {
  const spare = spareThreads.pop();
  spare?.ref();
  if (spare) return spare;
  const workerData = { driver: createRequire(import.meta.url).resolve('better-sqlite3') };
  return new Worker(THREAD_SOURCE, { eval: true, workerData, execArgv: [], resourceLimits });
}

interface Query {
  sql: string;
  parameters: readonly unknown[];
}

interface Job {
  query: Query & { source: { file: string; readonly: boolean } };
  resolve(rows: unknown[]): void;
  reject(error: unknown): void;
}

/** Throws only if the thread itself fails. */
async function perform(worker: Worker, { query, resolve, reject }: Job) {
  const all: unknown[] = [];
  for (worker.postMessage(query); ; worker.postMessage('more')) {
    const [{ rows, more, error }] = await once(worker, 'message');
    if (error) return reject(new Error(error));
    all.push(...rows);
    if (!more) return resolve(all);
    await setImmediate();
  }
}

/** Connections to a SQLite file on other threads, which are started as they are needed. */
export class QueryThreads {
  private readonly jobs: Job[] = [];
  private readonly threads = new Set<Promise<void>>();
  private readonly sleepers: (() => void)[] = [];
  private closed = false;

  constructor(
    private readonly file: string,
    private readonly options: { threads: number; readonly: boolean },
  ) {}

  all<Row>({ sql, parameters }: Query): Promise<Row[]> {
    if (this.closed) return Promise.reject(new Error('the database is closed'));
    return new Promise((resolve, reject) => {
      this.jobs.push({
        query: { sql, parameters, source: { file: this.file, readonly: this.options.readonly } },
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
    if (this.threads.size >= this.options.threads || this.jobs.length === 0) return;
    // A thread that cannot start fails a job, or it would be started for that job for ever.
    const served = this.serve().catch((error) => this.jobs.shift()?.reject(error));
    const thread = served.finally(() => {
      this.threads.delete(thread);
      this.startThread();
    });
    this.threads.add(thread);
  }

  private async serve() {
    const worker = takeThread();
    for (let job = this.jobs.shift(); job; job = this.jobs.shift() ?? (await this.nextJob())) {
      try {
        await perform(worker, job);
      } catch (crash) {
        job.reject(crash);
        return void (await worker.terminate());
      }
    }
    worker.postMessage('close');
    await once(worker, 'message');
    if (!this.closed) return void (await worker.terminate());
    worker.unref();
    spareThreads.push(worker);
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
