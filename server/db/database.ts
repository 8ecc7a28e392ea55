import { closeSync, openSync } from 'node:fs';
import type Sqlite from 'better-sqlite3';
import type { Role } from '../core.ts';
import { errorCode, errorMessage, Fatal } from '../system/fatal.ts';
import { Checkpointer } from './checkpointer.ts';
import {
  connectForReading,
  connectForWriting,
  makeDurable,
  setSyncing,
  withKysely,
} from './connection.ts';
import type { Dialect } from './dialect.ts';
import { MIGRATIONS, migrate, newerRelease } from './migrations/index.ts';
import type { Peers } from './peers.ts';
import { Signals } from './signals.ts';
import { type SlowReads, threadedReads } from './slow-reads.ts';
import type { Db } from './tables.ts';
import { WriteQueue } from './write-queue.ts';

export interface Database {
  dialect: Dialect;
  /** A read-only connection, for lookups by key. */
  reads: Db;
  slowReads: SlowReads;
  writes: WriteQueue;
  signals: Signals;
  peers?: Peers;
  close(): Promise<void>;
}

const FORMAT_VERSION = Object.keys(MIGRATIONS).length;

/** The PostgreSQL database at `url` if one is given, and otherwise the SQLite file. */
export async function openDatabase(file: string, url?: string, role?: Role): Promise<Database> {
  if (url !== undefined) return (await import('./postgres/database.ts')).openPostgres(url);
  const { writer, connection } = await openAndMigrate(file);
  // A centre's copies arrive in any order.
  if (role === 'central') connection.pragma('foreign_keys = OFF');
  const reader = connectForReading(file);
  // Every commit empties a reader's cache, so a large one would only hold memory.
  reader.pragma('cache_size = -2000');
  const reads = withKysely(reader);
  const slowReads = threadedReads(file);
  const checkpointer = new Checkpointer(connection);
  const writes = new WriteQueue(
    writer,
    () => checkpointer.emptyLog(),
    (isOn) => setSyncing(connection, isOn),
  );
  checkpointer.follow(writes);
  return {
    dialect: 'sqlite',
    reads,
    slowReads,
    writes,
    signals: new Signals(),
    async close() {
      await writes.close();
      await Promise.all([slowReads.close(), checkpointer.close()]);
      // Not through Kysely, which closes only a connection that it has used.
      reader.close();
      // Last, because the last connection to close folds the log into the database file.
      connection.close();
    },
  };
}

async function openAndMigrate(file: string) {
  let connection: Sqlite.Database | undefined;
  try {
    // Creates the file private, and fails on a read-only one, which SQLite would open silently.
    closeSync(openSync(file, 'a', 0o600));
    connection = connectForWriting(file);
    refuseNewerFormat(connection, file);
    makeDurable(connection);
    const db = withKysely(connection);
    if (lacksMigrations(connection)) await migrate(db);
    connection.pragma(`user_version = ${FORMAT_VERSION}`);
    return { writer: db, connection };
  } catch (error) {
    connection?.close();
    throw explain(error, file);
  }
}

function migrationsIn(connection: Sqlite.Database): string[] {
  const hasMigrations = connection
    .prepare("select 1 from sqlite_master where name = 'kysely_migration'")
    .get();
  return hasMigrations
    ? connection.prepare<[], string>('select name from kysely_migration').pluck().all()
    : [];
}

export const lacksMigrations = (connection: Sqlite.Database) =>
  migrationsIn(connection).length < FORMAT_VERSION;

export function refuseNewerFormat(connection: Sqlite.Database, file: string) {
  const applied = migrationsIn(connection);
  const version = Number(connection.pragma('user_version', { simple: true }));
  if (version > FORMAT_VERSION || applied.some((name) => !(name in MIGRATIONS)))
    throw newerRelease(file);
}

export function explain(error: unknown, file: string): Fatal {
  if (error instanceof Fatal) return error;
  if (/^SQLITE_(NOTADB|CORRUPT)/.test(errorCode(error))) {
    return new Fatal(`${file} is damaged or is not a Sitewarden database (${errorMessage(error)})`);
  }
  return new Fatal(`cannot open the database ${file}: ${errorMessage(error)}`);
}
