import { existsSync } from 'node:fs';
import type Sqlite from 'better-sqlite3';
import { Fatal } from '../system/fatal.ts';
import { connectForReading, withKysely } from './connection.ts';
import { explain, refuseNewerFormat } from './database.ts';
import type { Db } from './tables.ts';

/** Lets `read` see one snapshot of the PostgreSQL database at `url`, or without one, of the file. */
export async function inspectDatabase<Result>(
  file: string,
  read: (db: Db) => Promise<Result>,
  url?: string,
): Promise<Result> {
  if (url === undefined) return inspectFile(file, read);
  return (await import('./postgres/database.ts')).inspectPostgres(url, read);
}

/**
 * Checks the file's structure, then lets `read` see one snapshot of it. It writes nothing, so it
 * can run beside the appliance.
 */
export async function inspectFile<Result>(
  file: string,
  read: (db: Db, connection: Sqlite.Database) => Promise<Result>,
): Promise<Result> {
  if (!existsSync(file)) throw new Fatal(`there is no database at ${file}`);
  let connection: Sqlite.Database | undefined;
  try {
    connection = connectForReading(file);
    refuseNewerFormat(connection, file);
    const finding = String(connection.pragma('integrity_check(1)', { simple: true }));
    if (finding !== 'ok') throw new Fatal(`${file} is damaged (${finding})`);
    const opened = connection;
    return await withKysely(opened)
      .transaction()
      .execute((db) => read(db, opened));
  } catch (error) {
    throw explain(error, file);
  } finally {
    connection?.close();
  }
}
