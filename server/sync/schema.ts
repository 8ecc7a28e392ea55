import type { ColumnMetadata } from 'kysely';
import { type Db, untyped } from '../db/tables.ts';
import { inParts } from '../system/pacing.ts';

export type Stored = Record<string, unknown>;

export interface Column {
  name: string;
  holds: 'text' | 'whole' | 'real' | 'bytes';
  isNullable: boolean;
}

/** The columns of every table, as this database has them. */
export type Schema = Map<string, Map<string, Column>>;

const KEYS_PER_QUERY = 1000;

function holdsOf({ dataType }: ColumnMetadata): Column['holds'] {
  if (/^text/i.test(dataType)) return 'text';
  if (/^(bytea|blob)/i.test(dataType)) return 'bytes';
  return /int/i.test(dataType) ? 'whole' : 'real';
}

export async function readSchema(db: Db): Promise<Schema> {
  const columnsOf = (columns: ColumnMetadata[]) =>
    new Map(
      columns.map((column) => {
        const { name, isNullable } = column;
        return [name, { name, isNullable, holds: holdsOf(column) }];
      }),
    );
  const tables = await db.introspection.getTables();
  return new Map(tables.map(({ name, columns }) => [name, columnsOf(columns)]));
}

/** A key of one column is its value, and any other a JSON array. */
export const rowKeyOf = (key: string[], row: Stored): string =>
  key.length === 1 ? String(row[key[0] ?? '']) : JSON.stringify(key.map((name) => row[name]));

export const keyed = (key: string[], values: unknown[]): Stored =>
  Object.fromEntries(key.map((name, place) => [name, values[place]]));

/** The stored rows that have the keys of these, by `rowKeyOf`. `columns` must include the key's. */
export async function rowsByKey(
  db: Db,
  table: string,
  key: string[],
  wanted: Stored[],
  columns?: string[],
): Promise<Map<string, Stored>> {
  const found = new Map<string, Stored>();
  for (const part of inParts(wanted, KEYS_PER_QUERY)) {
    const keys = new Set(part.map((row) => rowKeyOf(key, row)));
    const all = untyped(db).selectFrom<string>(table);
    let query = columns ? all.select(columns) : all.selectAll();
    for (const name of key)
      query = query.where(name, 'in', [...new Set(part.map((row) => row[name]))]);
    for (const row of (await query.execute()) as Stored[]) {
      const rowKey = rowKeyOf(key, row);
      if (keys.has(rowKey)) found.set(rowKey, row);
    }
  }
  return found;
}

export function deleteByKey(db: Db, table: string, key: string[], row: Stored) {
  let query = untyped(db).deleteFrom<string>(table);
  for (const name of key) query = query.where(name, '=', row[name]);
  return query.execute();
}
