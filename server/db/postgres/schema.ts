import { sql } from 'kysely';
import { Fatal } from '../../system/fatal.ts';
import { appliedMigrations, MIGRATIONS, migrate, newerRelease } from '../migrations/index.ts';
import type { Db } from '../tables.ts';
import { LOCKS } from './server.ts';
import { createShortLivedTable } from './short-lived.ts';

const OLDEST_SERVER = 14;

export async function tableNames(db: Db): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`select tablename as name from pg_tables
    where schemaname = current_schema() order by tablename`.execute(db);
  return rows.map(({ name }) => name);
}

/** Returns how many migrations the database has had. Throws if this release cannot use it. */
export async function checkFormat(db: Db, name: string): Promise<number> {
  const { rows } = await sql<{ version: number; encoding: string }>`select
    cast(current_setting('server_version_num') as integer) / 10000 as version,
    current_setting('server_encoding') as encoding`.execute(db);
  for (const { version, encoding } of rows) {
    if (version < OLDEST_SERVER)
      throw new Fatal(`${name} is on PostgreSQL ${version}; ${OLDEST_SERVER} or later is needed`);
    if (encoding !== 'UTF8')
      throw new Fatal(
        `${name} has the encoding ${encoding}; create it with createdb --encoding UTF8 --template template0`,
      );
  }
  if (!(await tableNames(db)).includes('kysely_migration')) return 0;
  const applied = await appliedMigrations(db);
  if (applied.some((migration) => !(migration in MIGRATIONS))) throw newerRelease(name);
  return applied.length;
}

/** A process that is already running is of an older release, and would write rows of the old form. */
async function refuseUnlessAlone(db: Db, name: string) {
  const { rows } = await sql<{ isAlone: boolean }>`select
    pg_try_advisory_xact_lock(${sql.raw(LOCKS.present)}) as "isAlone"`.execute(db);
  if (!rows[0]?.isAlone)
    throw new Fatal(`this release must upgrade ${name}; first stop every process that uses it`);
}

/** Under the writers' lock, so that of two processes that start together the second finds nothing to do. */
export function bringUpToDate(writer: Db, name: string) {
  return writer.connection().execute(async (db) => {
    const lock = sql.raw(LOCKS.writing);
    await sql`select pg_advisory_lock(${lock})`.execute(db);
    try {
      if ((await checkFormat(db, name)) < Object.keys(MIGRATIONS).length) {
        await refuseUnlessAlone(db, name);
        await migrate(db);
      }
      await createShortLivedTable(db);
    } finally {
      await sql`select pg_advisory_unlock(${lock})`.execute(db);
    }
  });
}
