import { existsSync } from 'node:fs';
import { Fatal } from '../system/fatal.ts';
import { connectForReading, withKysely } from './connection.ts';
import { explain, refuseNewerFormat } from './database.ts';
import type { Db } from './tables.ts';

/**
 * Checks the file's structure, then lets `read` see one snapshot of it. It writes nothing, so it
 * can run beside the appliance.
 */
export async function inspectDatabase<Result>(
  file: string,
  read: (db: Db) => Promise<Result>,
): Promise<Result> {
  if (!existsSync(file)) throw new Fatal(`there is no database at ${file}`);
  let connection: ReturnType<typeof connectForReading> | undefined;
  try {
    connection = connectForReading(file);
    refuseNewerFormat(connection, file);
    const finding = String(connection.pragma('integrity_check(1)', { simple: true }));
    if (finding !== 'ok') throw new Fatal(`${file} is damaged (${finding})`);
    return await withKysely(connection).transaction().execute(read);
  } catch (error) {
    throw explain(error, file);
  } finally {
    connection?.close();
  }
}
