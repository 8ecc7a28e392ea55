import type { Db } from './tables.ts';

/** Keeps one transaction, and with it the event loop's pause, to a few tens of milliseconds. */
const MAX_BATCH = 500;
/** How many turns of the event loop a batch may wait to fill. */
const MAX_ROUNDS = 8;

/**
 * An open transaction. Await only its own queries: no other write can then come between them, and
 * on SQLite nothing else in the process runs at all.
 */
export interface Tx {
  db: Db;
  /** For a last statement, once the work is done. */
  beforeCommit(action: () => Promise<unknown>): void;
  afterCommit(action: () => void): void;
  afterRollback(action: () => void): void;
}

type Done = (error?: Error) => void;

/** The only way to write. One transaction runs at a time, in the order of arrival. */
export class WriteQueue {
  private readonly turns: (() => Promise<void>)[] = [];
  private draining: Promise<void> | undefined;
  private closed = false;
  private readonly commitListeners: (() => void)[] = [];

  constructor(
    private readonly db: Db,
    private readonly emptyLog: () => Promise<boolean>,
    private readonly setSyncing: (isOn: boolean) => void,
  ) {}

  get isClosed() {
    return this.closed;
  }

  /** Runs `work` in a transaction of its own, and resolves once that is on disk. */
  run<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
    return this.between(() => this.transact(work));
  }

  /**
   * Group commit. Items submitted close together are applied in order in one transaction, and each
   * `done` is called once that is on disk. If it fails, its items are tried again one by one, so
   * that a bad one fails alone.
   */
  batched<Item>(apply: (tx: Tx, items: Item[]) => Promise<void>): (item: Item, done: Done) => void {
    type Waiting = { item: Item; done: Done };
    const waiting: Waiting[] = [];

    const commit = async (batch: Waiting[]): Promise<void> => {
      const items = batch.map(({ item }) => item);
      const failure = await this.transact((tx) => apply(tx, items)).catch(asError);
      if (!failure || batch.length === 1) {
        for (const { done } of batch) done(failure ?? undefined);
        return;
      }
      for (const one of batch) await commit([one]);
    };
    const turn = async () => {
      await whileGrowing(waiting);
      const batch = waiting.splice(0, MAX_BATCH);
      // To the back of the queue, so that an unlock waits for one batch at most.
      if (waiting.length > 0) this.enqueue(turn);
      return commit(batch);
    };

    return (item, done) => {
      if (this.closed) return done(new Error('the database is closed'));
      if (waiting.push({ item, done }) === 1) this.enqueue(turn);
    };
  }

  /** Drops the old versions of rows that the database's log still holds. False if it is in use. */
  dropOldVersions(): Promise<boolean> {
    return this.closed ? Promise.resolve(true) : this.between(this.emptyLog);
  }

  /** Runs `work` in its turn, while no transaction is open. */
  between<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.closed) return Promise.reject(new Error('the database is closed'));
    return new Promise((resolve, reject) => this.enqueue(() => work().then(resolve, reject)));
  }

  /** Only for the demo's invented past: until `work` ends, a power cut can spoil the database. */
  async withoutSyncing<Result>(work: () => Promise<Result>): Promise<Result> {
    this.enqueue(async () => this.setSyncing(false));
    try {
      return await work();
    } finally {
      this.enqueue(async () => this.setSyncing(true));
      // A checkpoint syncs the whole file.
      await this.dropOldVersions();
    }
  }

  onCommit(listener: () => void) {
    this.commitListeners.push(listener);
  }

  /** Resolves when everything submitted so far has been committed or has failed. */
  async settled() {
    while (this.draining) await this.draining;
  }

  async close() {
    this.closed = true;
    await this.settled();
  }

  private enqueue(turn: () => Promise<void>) {
    this.turns.push(turn);
    this.draining ??= this.drain();
  }

  private async drain() {
    while (this.turns.length > 0) {
      // Lets the sockets be read between transactions, which is what fills the next batch.
      await new Promise(setImmediate);
      await this.turns.shift()?.();
    }
    this.draining = undefined;
  }

  private async transact<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
    const last: (() => Promise<unknown>)[] = [];
    const committed: (() => void)[] = [];
    const rolledBack: (() => void)[] = [];
    const beforeCommit = (action: () => Promise<unknown>) => last.push(action);
    const afterCommit = (action: () => void) => committed.push(action);
    const afterRollback = (action: () => void) => rolledBack.push(action);
    let result: Result;
    try {
      result = await this.db.transaction().execute(async (db) => {
        const outcome = await work({ db, beforeCommit, afterCommit, afterRollback });
        for (const action of last) await action();
        return outcome;
      });
    } catch (error) {
      for (const action of rolledBack) action();
      throw error;
    }
    // Outside this promise: a fault in an action must not make committed work look failed.
    for (const action of [...committed, ...this.commitListeners]) queueMicrotask(action);
    return result;
  }
}

/** A commit costs as much as dozens of items, so it pays to wait while more keep arriving. */
async function whileGrowing(waiting: unknown[]) {
  for (let seen = 1, round = 0; waiting.length > seen && round < MAX_ROUNDS; round++) {
    if (waiting.length >= MAX_BATCH) return;
    seen = waiting.length;
    await new Promise(setImmediate);
  }
}

function asError(error: unknown): Error {
  return error instanceof Error ? error : new Error(String(error));
}
