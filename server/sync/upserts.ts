import { LRUCache } from 'lru-cache';
import { bulkWriter } from '../db/bulk-write.ts';
import type { Db } from '../db/tables.ts';
import type { TableName } from './carried-tables.ts';
import type { Stored } from './schema.ts';

type Upsert = (db: Db, rows: readonly never[]) => Promise<void>;

const statements = new LRUCache<string, Upsert>({ max: 200 });

/** Adds the rows, or overwrites those that have their keys. All have the columns of the first. */
export async function upsertRows(db: Db, table: string, key: string[], rows: Stored[]) {
  if (!rows[0]) return;
  const names = Object.keys(rows[0]);
  const upsert =
    statements.get(`${table} ${names}`) ??
    bulkWriter(table as TableName, { key: key as never[], update: names as never[] }, names);
  statements.set(`${table} ${names}`, upsert);
  await upsert(db, rows as never[]);
}
