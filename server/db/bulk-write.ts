import { type CompiledQuery, sql } from 'kysely';
import { dialectOf } from './dialect.ts';
import { type Db, type Tables, untyped } from './tables.ts';

/** Any number of rows is written as a few statements of these sizes, each compiled once. */
const STATEMENT_ROWS = [64, 16, 4, 1];

interface Upsert<Column> {
  key: Column | Column[];
  /** The columns that an existing row takes from the new one. */
  update: readonly Column[];
  /** Whether an existing row's revision goes up by one. */
  revise?: true;
}

/**
 * Makes a multi-row insert for the busy paths, where building a query for each batch would cost
 * more than running it. Every row must have the same properties.
 */
export function bulkWriter<Table extends keyof Tables>(
  table: Table,
  upsert?: Upsert<keyof Tables[Table] & string>,
  /** Those of the first row, unless given. */
  names?: string[],
) {
  type Row = Tables[Table];
  const kept = {
    sqlite: new Map<number, CompiledQuery>(),
    postgres: new Map<number, CompiledQuery>(),
  };
  let columns = names as (keyof Row & string)[] | undefined;

  const compile = (db: Db, written: string[], rowCount: number) => {
    const blank = Object.fromEntries(written.map((name) => [name, null]));
    const insert = untyped(db).insertInto<string>(table).values(Array(rowCount).fill(blank));
    if (!upsert) return insert.compile();
    const changes = Object.fromEntries(
      upsert.update.map((name) => [name, sql.ref(`excluded.${name}`)]),
    );
    const revision = upsert.revise && { revision: sql`${sql.ref(`${table}.revision`)} + 1` };
    return insert
      .onConflict((conflict) =>
        conflict.columns([upsert.key].flat()).doUpdateSet({ ...changes, ...revision }),
      )
      .compile();
  };

  return async (db: Db, rows: readonly Row[]) => {
    if (!rows[0]) return;
    columns ??= Object.keys(rows[0]) as (keyof Row & string)[];
    const compiled = kept[dialectOf(db)];
    let start = 0;
    for (const size of STATEMENT_ROWS) {
      for (; rows.length - start >= size; start += size) {
        const query = compiled.get(size) ?? compile(db, columns, size);
        compiled.set(size, query);
        const parameters: unknown[] = [];
        for (const row of rows.slice(start, start + size)) {
          for (const column of columns) parameters.push(row[column]);
        }
        await db.executeQuery({ ...query, parameters });
      }
    }
  };
}
