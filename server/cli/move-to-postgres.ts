import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { publicKeyOf } from '../audit/whole-check.ts';
import { inspectFile } from '../db/inspect.ts';
import { appliedMigrations, MIGRATIONS } from '../db/migrations/index.ts';
import type { Db } from '../db/tables.ts';
import { verifyJournal } from '../journal/verify.ts';
import { claimDataFolder, databaseFile } from '../system/data-folder.ts';
import { Fatal } from '../system/fatal.ts';
import { pairFolder, refusePaired } from '../system/pairing.ts';
import { storedRole } from '../system/role.ts';
import { readSetting } from '../system/settings.ts';
import { DEFAULT_DATA, databaseOption, dataOption } from './options.ts';
import { print } from './terminal.ts';

export function moveToPostgresCommand(): Command {
  return new Command('move-to-postgres')
    .description('copy a stopped centre from its SQLite file into an empty PostgreSQL database')
    .addOption(dataOption().default(DEFAULT_DATA))
    .addOption(databaseOption().makeOptionMandatory())
    .action(async ({ data, database }: { data: string; database: string }) => {
      const counts = await moveToPostgres(data, database);
      const rows = [...counts.values()].reduce((sum, count) => sum + count, 0);
      print([
        `Moved ${rows} rows in ${counts.size} tables. The counts agree and the journal is intact.`,
        'From now on, start the centre with --database and the same --data, which holds its keys and files.',
        `${databaseFile(data)} is unchanged and is no longer needed. Keep it elsewhere as a backup.`,
      ]);
    });
}

/** Returns the number of rows in each table. */
export async function moveToPostgres(data: string, url: string) {
  const file = databaseFile(data);
  if (!existsSync(file)) throw new Fatal(`there is no database at ${file}`);
  const release = claimDataFolder(data, 'stop the centre before moving it');
  try {
    refusePaired(data);
    return await inspectFile(file, async (db, connection) => {
      if ((await storedRole(db)) !== 'central')
        throw new Fatal(`${data} is not a centre’s data folder; only a centre runs on PostgreSQL`);
      if ((await appliedMigrations(db)).length < Object.keys(MIGRATIONS).length)
        throw new Fatal(`${file} is of an older release; start and stop the centre once first`);
      const { copyToPostgres } = await import('../db/postgres/copy.ts');
      const counts = await copyToPostgres(connection, url, (copy) => checkChain(copy, data));
      pairFolder(data, String(await readSetting(db, 'nodeId')));
      return counts;
    });
  } finally {
    release();
  }
}

async function checkChain(copy: Db, data: string) {
  const verdict = await verifyJournal(copy, await publicKeyOf(copy, data));
  if (!('firstBad' in verdict)) return;
  const { position, stream, problem } = verdict.firstBad;
  throw new Fatal(`nothing was moved, as journal entry ${position} of stream ${stream} ${problem}`);
}
