import { existsSync } from 'node:fs';
import { connectForReading } from '../../db/connection.ts';
import { explain, lacksMigrations, refuseNewerFormat } from '../../db/database.ts';
import { databaseFile } from '../../system/data-folder.ts';
import { errorMessage, Fatal } from '../../system/fatal.ts';

function isOfEarlierRelease(file: string): boolean {
  if (!existsSync(file)) return false;
  try {
    const connection = connectForReading(file);
    try {
      refuseNewerFormat(connection, file);
      const hasTables = connection
        .prepare("select 1 from sqlite_master where name = 'settings'")
        .get();
      return !!hasTables && lacksMigrations(connection);
    } finally {
      connection.close();
    }
  } catch (error) {
    throw explain(error, file);
  }
}

/** Call it before the database is opened. A migration changes no file, so those are left out. */
export async function backUpBeforeMigrating(data: string, createdAt: number) {
  if (!isOfEarlierRelease(databaseFile(data))) return undefined;
  try {
    const [{ shelve }, { storedSettings }] = await Promise.all([
      import('./shelving.ts'),
      import('./stored-settings.ts'),
    ]);
    const { nodeId, kept, passphrase } = await storedSettings(data);
    const order = { data, nodeId, kept, createdAt, withFiles: false, passphrase: passphrase() };
    const backup = await shelve({ ...order, kind: 'upgrade' });
    if (backup.fault) throw new Error(backup.fault);
    return backup;
  } catch (error) {
    throw new Fatal(
      `this release must change the database, and could not back it up first: ${errorMessage(error)}. Nothing has been changed`,
    );
  }
}
