import Sqlite from 'better-sqlite3';
import {
  Kysely,
  type LimitNode,
  SqliteAdapter,
  type SqliteDatabase,
  SqliteDialect,
  SqliteQueryCompiler,
} from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Db, Tables } from './tables.ts';

const BUSY_TIMEOUT_MS = 5000;
/** Reached only where the `Checkpointer` cannot keep up. */
const WAL_CHECKPOINT_PAGES = 30_000;
const WAL_LIMIT_BYTES = 32 * 1024 * 1024;

export function connectForReading(file: string): Sqlite.Database {
  return new Sqlite(file, { readonly: true, fileMustExist: true, timeout: BUSY_TIMEOUT_MS });
}

export function connectForWriting(file: string): Sqlite.Database {
  return new Sqlite(file, { timeout: BUSY_TIMEOUT_MS });
}

export function makeDurable(connection: Sqlite.Database) {
  connection.pragma('journal_mode = WAL');
  setSyncing(connection, true);
  connection.pragma('foreign_keys = ON');
  // Erased personal data must not linger in free space.
  connection.pragma('secure_delete = ON');
  // A multi-row statement keeps an undo log, which would otherwise spill into a temporary file.
  connection.pragma('temp_store = MEMORY');
  connection.pragma(`wal_autocheckpoint = ${WAL_CHECKPOINT_PAGES}`);
  connection.pragma(`journal_size_limit = ${WAL_LIMIT_BYTES}`);
}

/** FULL syncs the log at each commit. Anything less can lose acknowledged events to a power cut. */
export function setSyncing(connection: Sqlite.Database, isOn: boolean) {
  connection.pragma(`synchronous = ${isOn ? 'FULL' : 'OFF'}`);
}

/** Folds the log into the file and empties it. False, without waiting, while a reader still needs it. */
export function emptyLog(connection: Sqlite.Database): boolean {
  connection.pragma('busy_timeout = 0');
  try {
    return connection.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0;
  } finally {
    connection.pragma(`busy_timeout = ${BUSY_TIMEOUT_MS}`);
  }
}

/** SQLite can roll back DDL. Saying so makes Kysely run migrations all or nothing. */
class TransactionalAdapter extends SqliteAdapter {
  override get supportsTransactionalDdl() {
    return true;
  }
}

/**
 * SQLite plans a statement anew each time that a bare limit is bound. A literal would avoid that too,
 * but makes sorting a whole table look cheaper than reading its index.
 */
class Compiler extends SqliteQueryCompiler {
  protected override visitLimit(node: LimitNode) {
    super.visitLimit(node);
    this.append(' + 0');
  }
}

class Dialect extends SqliteDialect {
  override createQueryCompiler() {
    return new Compiler();
  }

  override createAdapter() {
    return new TransactionalAdapter();
  }
}

export function withKysely(connection: Sqlite.Database): Db {
  // Kysely prepares every query anew, which costs more than running most of ours.
  const statements = new LRUCache<string, Sqlite.Statement>({
    max: 200,
    // A plain `begin` fails at its first write, without waiting, if another program holds the file.
    memoMethod: (sql) =>
      connection.prepare(sql === 'begin' && !connection.readonly ? 'begin immediate' : sql),
  });
  const database: SqliteDatabase = {
    prepare: (sql) => statements.memo(sql),
    close: () => connection.close(),
  };
  return new Kysely<Tables>({ dialect: new Dialect({ database }) });
}
