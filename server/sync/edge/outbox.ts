import { sql } from 'kysely';
import type { Db, Tables } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { inParts } from '../../system/pacing.ts';
import type { Vault } from '../../system/vault.ts';
import { CARRIED, type Carried, carried, ERASURES, NAMED_BY } from '../carried-tables.ts';
import type { Rows, Value } from '../protocol.ts';
import { keyed, rowKeyOf, rowsByKey, type Stored } from '../schema.ts';

export type Note = Tables['outbox'];

const ROWS_PER_TABLE = 1000;
const ORDER = [...Object.keys(CARRIED), ERASURES];
/** Nearly every row names one of these, so none goes before they all have. */
const BASES = ['sites', 'locks', 'profiles'];

const ERASED: Carried = { key: ['stream', 'position'], lane: 1 };

/** The tables that have rows in a lane. It seeks from one to the next, since there may be millions. */
async function tablesIn(db: Db, lane: number): Promise<string[]> {
  const tables: string[] = [];
  for (;;) {
    const next = await db
      .selectFrom('outbox')
      .select('tableName')
      .where('lane', '=', lane)
      .where('tableName', '>', tables.at(-1) ?? '')
      .orderBy('tableName')
      .limit(1)
      .executeTakeFirst();
    if (!next) return ORDER.filter((table) => tables.includes(table));
    tables.push(next.tableName);
  }
}

/** By table, the last key that a round of a slow lane has taken. */
export type Round = Map<string, string>;

/** What is next in these lanes. `isCut` says that more is waiting. */
export async function nextNotes(
  db: Db,
  lanes: { lane: number; round?: Round }[],
  mostRows: number,
) {
  const notes: Note[] = [];
  const cut = new Set<string>();
  for (const { lane, round } of lanes) {
    for (const table of await tablesIn(db, lane)) {
      const wholes = NAMED_BY[carried(table)?.partOf ?? ''] ?? [];
      const limit = Math.min(ROWS_PER_TABLE, mostRows - notes.length);
      if (limit === 0 || [...BASES, ...wholes].some((first) => cut.has(first))) {
        cut.add(table);
        continue;
      }
      const found = await db
        .selectFrom('outbox')
        .selectAll()
        .where('lane', '=', lane)
        .where('tableName', '=', table)
        .where('rowKey', '>', round?.get(table) ?? '')
        .orderBy('rowKey')
        .limit(limit)
        .execute();
      notes.push(...found);
      if (found.length === limit) cut.add(table);
    }
  }
  return { notes, isCut: cut.size > 0 };
}

/** The rows as they are now, which is no older than their notes. */
export async function rowsNoted(db: Db, vault: Vault, notes: Note[]): Promise<Rows[]> {
  const tables: Rows[] = [];
  for (const table of ORDER) {
    const keys = new Set(
      notes.flatMap(({ tableName, rowKey }) => (tableName === table ? rowKey : [])),
    );
    if (keys.size === 0) continue;
    const spec = carried(table) ?? ERASED;
    const { key, local = [] } = spec;
    const wanted = [...keys].map((rowKey) =>
      keyed(key, key.length > 1 ? JSON.parse(rowKey) : [rowKey]),
    );
    const only = table === ERASURES ? [...key, 'personal'] : undefined;
    const found = await rowsByKey(db, table, key, wanted, only);
    const rows = [...found.values()];
    const columns = Object.keys(rows[0] ?? {}).filter(
      (name) => name !== 'nodeId' && !local.includes(name),
    );
    const gone = spec.ages ? [] : wanted.filter((row) => !found.has(rowKeyOf(key, row)));
    tables.push({
      table,
      columns,
      rows: rows.map((row) => columns.map((name) => onWire(spec, vault, row, name))),
      gone: gone.length > 0 ? gone.map((row) => Object.values(row) as Value[]) : undefined,
    });
  }
  return tables;
}

function onWire({ secrets, sealed }: Carried, vault: Vault, row: Stored, name: string) {
  const value = row[name];
  if (value === null) return null;
  if (secrets?.includes(name)) return '';
  if (sealed?.includes(name)) return vault.open(String(value)) ?? '';
  return value instanceof Buffer ? value.toString('base64') : value;
}

/** A row that has changed again since it was noted has a new stamp, and stays. */
export async function strikeOut({ db }: Tx, notes: Note[]) {
  for (const part of inParts(notes, 5000)) {
    const listed = JSON.stringify(
      part.map((note) => [note.lane, note.tableName, note.rowKey, note.stamp]),
    );
    await sql`delete from outbox where rowid in (select noted.rowid from json_each(${listed}) as given
      cross join outbox as noted on noted.lane = given.value ->> 0 and noted."tableName" = given.value ->> 1
        and noted."rowKey" = given.value ->> 2 and noted.stamp = given.value ->> 3)`.execute(db);
  }
}
