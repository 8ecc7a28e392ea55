import { existsSync, readFileSync } from 'node:fs';
import type { Core } from '../core.ts';
import type { Database } from '../db/database.ts';
import { databaseFile, pairingFile } from './data-folder.ts';
import { Fatal } from './fatal.ts';
import { createKeyFile } from './key-file.ts';
import { readSetting } from './settings.ts';

/** Notes in the folder which centre on PostgreSQL its keys and files belong to. */
export function pairFolder(folder: string, nodeId: string) {
  createKeyFile(pairingFile(folder), () => `${nodeId}\n`);
}

/** Its SQLite file, if it has one, is out of date, and would bring back what has been revoked since. */
export function refusePaired(folder: string) {
  const file = pairingFile(folder);
  if (existsSync(file))
    throw new Fatal(
      `this data folder’s centre is on PostgreSQL; name it with --database, or delete ${file} to leave those records behind`,
    );
}

/** Call it before anything is stored. Beside the wrong database, the records would look lost. */
export async function refuseOtherDatabase({ dialect, reads }: Database, folder: string) {
  if (dialect === 'sqlite') return;
  const [file, sqliteFile] = [pairingFile(folder), databaseFile(folder)];
  if (existsSync(file)) {
    if (readFileSync(file, 'utf8').trim() !== (await readSetting(reads, 'nodeId')))
      throw new Fatal(
        `this data folder belongs to another PostgreSQL database; check --database and --data, or delete ${file} to use them together`,
      );
  } else if (existsSync(sqliteFile))
    throw new Fatal(
      `the data folder has its records in ${sqliteFile}; copy them with move-to-postgres, or use another folder`,
    );
}

/** With keys of its own, a process would seal secrets that the others cannot open. */
export async function refuseUnsharedFolder({ peers, reads }: Core, kid: string) {
  if (!peers || ((await readSetting(reads, 'signingKeyId')) ?? kid) === kid) return;
  if (await peers.hasOthers())
    throw new Fatal(
      'this centre’s other processes use another data folder; all must have the same one as --data',
    );
}
