import type { CompiledQuery } from 'kysely';
import { LRUCache } from 'lru-cache';
import { bulkWriter } from './bulk-write.ts';
import { dialectOf } from './dialect.ts';
import { type Db, type Tables, untyped } from './tables.ts';

type Columns = Record<string, unknown>;
type Insert = (db: Db, rows: readonly never[]) => Promise<void>;

/* Building a statement costs more than running it, so each is kept, by its table and columns. */
const inserts = new LRUCache<string, Insert>({ max: 100 });
const updates = new LRUCache<string, CompiledQuery>({ max: 100 });

const namesIn = (columns: Columns) =>
  Object.keys(columns).filter((name) => columns[name] !== undefined);

/** For a table that is known only at run time. Rows may differ in their columns. */
export async function insertRows(db: Db, table: keyof Tables, rows: readonly Columns[]) {
  const alike = new Map<string, Columns[]>();
  for (const row of rows) {
    const shape = namesIn(row).join();
    const group = alike.get(shape) ?? [];
    if (group.push(row) === 1) alike.set(shape, group);
  }
  for (const [shape, group] of alike) {
    const insert =
      inserts.get(`${table} ${shape}`) ?? bulkWriter(table, undefined, shape.split(','));
    inserts.set(`${table} ${shape}`, insert);
    await insert(db, group as never[]);
  }
}

export async function updateRow(db: Db, table: keyof Tables, id: string, columns: Columns) {
  const names = namesIn(columns);
  const shape = `${dialectOf(db)} ${table} ${names}`;
  const query =
    updates.get(shape) ??
    untyped(db)
      .updateTable<string>(table)
      .set(Object.fromEntries(names.map((name) => [name, ''])))
      .where('id', '=', '')
      .compile();
  updates.set(shape, query);
  await db.executeQuery({ ...query, parameters: [...names.map((name) => columns[name]), id] });
}
