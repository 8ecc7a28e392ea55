import type Sqlite from 'better-sqlite3';
import { emptyLog } from './connection.ts';
import { QueryThreads } from './query-threads.ts';
import type { WriteQueue } from './write-queue.ts';

/** A page that is written many times is copied once, so a longer log is less work. */
const DUE_PAGES = 4000;
/** Copying this many keeps a commit waiting for a few milliseconds. */
const FEW_PAGES = 300;
const MAX_PASSES = 3;

interface Progress {
  log: number;
  checkpointed: number;
}

/**
 * Copies SQLite's log into the database on another thread, where its syncs hold up no door. If that
 * fails, nothing is lost: the log grows until a commit does it itself.
 */
export class Checkpointer {
  private readonly thread: QueryThreads;
  private readonly progress: Sqlite.Statement<[], Progress>;
  /** The log's length when it was last copied. It stays that long while a reader needs it. */
  private copiedPages = 0;
  private pass: Promise<unknown> | undefined;
  private isAtWork = false;

  constructor(private readonly connection: Sqlite.Database) {
    this.thread = new QueryThreads(connection.name, { threads: 1, readonly: false });
    this.progress = connection.prepare('pragma wal_checkpoint(NOOP)');
  }

  follow(writes: WriteQueue) {
    writes.onCommit(() => {
      if (this.isAtWork) return;
      const { log } = this.look();
      if (log < this.copiedPages) this.copiedPages = 0;
      if (log < this.copiedPages + DUE_PAGES) return;
      this.isAtWork = true;
      this.catchUp(writes)
        .catch(() => {})
        .finally(() => {
          this.isAtWork = false;
        });
    });
  }

  /** Between transactions only. False while a reader needs the log. */
  async emptyLog(): Promise<boolean> {
    while (this.pass) await this.pass;
    return emptyLog(this.connection);
  }

  close() {
    return this.thread.close();
  }

  /** The log starts over only if a commit finds all of it copied, so writes wait for the last pass. */
  private async catchUp(writes: WriteQueue) {
    for (let pass = 1; pass <= MAX_PASSES; pass++) {
      await this.copy();
      const { log, checkpointed } = this.look();
      if (log - checkpointed <= FEW_PAGES) break;
    }
    await writes.between(async () => {
      await this.copy();
      this.copiedPages = this.look().log;
    });
  }

  private async copy() {
    this.pass = this.thread
      .all({ sql: 'pragma wal_checkpoint(PASSIVE)', parameters: [] })
      .catch(() => {});
    await this.pass;
    this.pass = undefined;
  }

  private look(): Progress {
    try {
      return this.progress.get() ?? { log: 0, checkpointed: 0 };
    } catch {
      return { log: 0, checkpointed: 0 };
    }
  }
}
