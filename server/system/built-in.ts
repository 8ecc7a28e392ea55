import { type Core, ownedHere } from '../core.ts';
import { type Tables, untyped } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';

/**
 * Adds the shipped rows that this database has never had, and returns their ids. Their ids are the
 * same on every node, so they are not journaled; and what people have made of one is left alone.
 */
export async function addBuiltIn<Table extends keyof Tables>(
  core: Core,
  tx: Tx,
  table: Table,
  rows: ({ id: string } & Partial<Record<keyof Tables[Table], unknown>>)[],
): Promise<string[]> {
  const db = untyped(tx.db);
  const ids = rows.map(({ id }) => id);
  const present = await db.selectFrom<string>(table).select('id').where('id', 'in', ids).execute();
  const missing = rows.filter(({ id }) => !present.some((row) => row.id === id));
  if (missing.length === 0) return [];
  // A millisecond apart, so that they are listed in the order in which they are declared.
  const values = missing.map((row, place) => {
    const owned = ownedHere(core, row.id, null);
    return { ...owned, createdAt: owned.createdAt - missing.length + place, ...row };
  });
  await db.insertInto<string>(table).values(values).execute();
  return missing.map(({ id }) => id);
}
