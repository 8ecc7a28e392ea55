import type Sqlite from 'better-sqlite3';
import { sql } from 'kysely';
import { errorMessage, Fatal } from '../../system/fatal.ts';
import { insertRows } from '../row-write.ts';
import { type Db, type Tables, untyped } from '../tables.ts';
import { bringUpToDate, tableNames } from './schema.ts';
import { PostgresServer } from './server.ts';
import { SHORT_LIVED_TABLE } from './short-lived.ts';

/** Rows are sent once there are this many, or this much. One row may be a whole firmware image. */
const BATCH = { rows: 256, bytes: 4 * 2 ** 20 };

type Row = Record<string, unknown>;

const isData = (table: string) => !/^(sqlite|kysely)_/.test(table) && table !== SHORT_LIVED_TABLE;

/**
 * Copies every table of a SQLite database into an empty PostgreSQL one, in one transaction that
 * `check` can still undo by throwing. Returns the number of rows in each table.
 */
export async function copyToPostgres(
  source: Sqlite.Database,
  url: string,
  check: (copy: Db) => Promise<void>,
): Promise<Map<string, number>> {
  const tables = source
    .prepare<[], string>("select name from sqlite_master where type = 'table' order by name")
    .pluck()
    .all()
    .filter(isData);
  const server = new PostgresServer(url);
  const writer = server.writer();
  try {
    // Before, so that no table is made among another program's; and after, under the writers' lock.
    await refuseUnlessEmpty(writer, server.name, tables);
    await bringUpToDate(writer, server.name);
    await server.learnColumns(writer);
    return await writer.transaction().execute(async (db) => {
      await refuseUnlessEmpty(db, server.name, tables);
      const counts = new Map<string, number>();
      for (const table of tables) counts.set(table, await copyTable(source, db, table));
      await check(db);
      return counts;
    });
  } catch (error) {
    throw server.explain(error);
  } finally {
    await writer.destroy();
  }
}

/** Our own tables without rows count as empty, since a move that failed leaves them. */
async function refuseUnlessEmpty(db: Db, name: string, ours: string[]) {
  for (const table of (await tableNames(db)).filter(isData)) {
    const first = untyped(db).selectFrom<string>(table).select(sql.lit(1).as('one')).limit(1);
    if (!ours.includes(table) || (await first.executeTakeFirst()))
      throw new Fatal(`${name} is not empty (see its table ${table}); move into a new database`);
  }
}

async function copyTable(source: Sqlite.Database, db: Db, table: string): Promise<number> {
  try {
    for (const rows of inBatches(source.prepare<[], Row>(`select * from "${table}"`).iterate()))
      await insertRows(db, table as keyof Tables, rows);
  } catch (error) {
    throw new Fatal(`nothing was moved, as ${table} could not be copied: ${errorMessage(error)}`);
  }
  // Until it has statistics, PostgreSQL plans for a table of a few rows.
  await sql`analyze ${sql.table(table)}`.execute(db);
  const expected = source.prepare<[], number>(`select count(*) from "${table}"`).pluck().get();
  const { count } = await untyped(db)
    .selectFrom<string>(table)
    .select((eb) => eb.fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow();
  if (count !== expected)
    throw new Fatal(`nothing was moved, as ${table} has ${expected} rows and its copy ${count}`);
  return count;
}

function* inBatches(rows: Iterable<Row>): Generator<Row[]> {
  let batch: Row[] = [];
  let bytes = 0;
  for (const row of rows) {
    for (const value of Object.values(row))
      if (typeof value === 'string' || Buffer.isBuffer(value)) bytes += value.length;
    if (batch.push(row) < BATCH.rows && bytes < BATCH.bytes) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  yield batch;
}
