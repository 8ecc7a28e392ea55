import { sql } from 'kysely';
import type { Core } from '../../core.ts';
import type { Tx } from '../../db/write-queue.ts';
import { readSetting, writeSetting } from '../../system/settings.ts';
import {
  CARRIED,
  type Carried,
  carried,
  ERASURES,
  Lane,
  MEDIA_FILES,
  NAMED_BY,
} from '../carried-tables.ts';
import { CENTRE } from '../protocol.ts';
import type { Schema } from '../schema.ts';

/*
 * Triggers note each changed row in the outbox, in the transaction that changes it, so no way of writing
 * can be missed. They are SQLite's, which is all that an edge runs on, and are made anew at each start.
 * A migration that drops or renames a column must drop them first.
 */

const PREFIX = 'outbox_of_';
const ROWS_PER_COMMIT = 5000;

const IS_PRUNING = "exists (select 1 from settings where key = 'pruning')";

const quoted = (name: string) => `"${name}"`;

/** SQL for whether a row, called `row`, is this edge's to send. */
function isOurs(table: string, row: string): string {
  const { shared, partOf } = carried(table) ?? {};
  if (!shared) return '1';
  if (!partOf) {
    const isMade =
      table === 'profiles' ? `${row}."builtIn" = 0` : `${row}.id not glob '*[^0-9a-f-]*'`;
    return `(${row}."nodeId" != '${CENTRE}' and ${isMade})`;
  }
  const column = `${row}.${quoted(partOf)}`;
  const id = table === 'images' ? `substr(${column}, instr(${column}, '/') + 1)` : column;
  const tests = (NAMED_BY[partOf] ?? []).map(
    (whole) =>
      `exists (select 1 from ${whole} where ${whole}.id = ${id} and ${isOurs(whole, whole)})`,
  );
  return `(${tests.join(' or ')})`;
}

function keyIn({ key }: Pick<Carried, 'key'>, row: string): string {
  const columns = key.map((name) => `${row}.${quoted(name)}`);
  return key.length === 1 ? `cast(${columns[0]} as text)` : `json_array(${columns.join(', ')})`;
}

/** An alarm that is over is history, and must not stand before the current ones. */
const laneIn = (table: string, { lane }: Carried, row: string) =>
  table === 'alarms' ? `iif(${row}.status = 'lifted', ${Lane.history}, ${lane})` : String(lane);

const note = (lane: unknown, table: string, key: string, rest = 'where 1') =>
  `insert into outbox (lane, "tableName", "rowKey", stamp)
    select ${lane}, '${table}', ${key}, random() >> 12 ${rest}
    on conflict do update set stamp = excluded.stamp;`;

const anyDiffers = (columns: string[]) =>
  `(${columns.map((name) => `old.${quoted(name)} is not new.${quoted(name)}`).join(' or ')})`;

function triggersOf(table: string, spec: Carried, schema: Schema): string[] {
  const { local = [], levels, ages } = spec;
  const sent = [...(schema.get(table)?.keys() ?? [])].filter((name) => !local.includes(name));
  const lane = laneIn(table, spec, 'new');
  // A lock that sleeps says each time when it will call again.
  const urgent = sent.filter((name) => !levels?.includes(name) && name !== 'sleepsUntil');
  const wakes = sent.includes('sleepsUntil')
    ? ' or (old."sleepsUntil" is null) != (new."sleepsUntil" is null)'
    : '';
  const laneOfUpdate = levels
    ? `iif(${anyDiffers(urgent)}${wakes}, ${lane}, ${Lane.levels})`
    : lane;
  const isOver =
    table === 'alarms'
      ? `delete from outbox where new.status = 'lifted' and lane = ${Lane.present}
          and "tableName" = 'alarms' and "rowKey" = new.id;`
      : '';
  const trigger = (event: string, when: string, body: string) =>
    `create trigger ${PREFIX}${table}_${event} after ${event} on ${table} when ${when} begin ${body} end`;
  const [key, ours] = [keyIn(spec, 'new'), isOurs(table, 'new')];
  return [
    trigger('insert', ours, note(lane, table, key)),
    trigger('update', `${ours} and ${anyDiffers(sent)}`, isOver + note(laneOfUpdate, table, key)),
    ...(ages
      ? []
      : [
          trigger(
            'delete',
            `${isOurs(table, 'old')} and not ${IS_PRUNING}`,
            note(spec.lane, table, keyIn(spec, 'old')),
          ),
        ]),
  ];
}

const OTHER_TRIGGERS = [
  `create trigger ${PREFIX}${ERASURES} after update of personal on journal begin
    ${note(Lane.history, ERASURES, keyIn({ key: ['stream', 'position'] }, 'new'))} end`,
  `create trigger ${PREFIX}${MEDIA_FILES} after update of status on media
    when new.status = 'finished' and old.status != 'finished' begin
    ${note(Lane.files, MEDIA_FILES, 'new.id')} end`,
];

/** On the first call, everything that is already there is owed as well. */
export async function startCapturing(tx: Tx, schema: Schema) {
  const { rows } = await sql<{ name: string }>`select name from sqlite_master
    where type = 'trigger' and name like ${`${PREFIX}%`}`.execute(tx.db);
  for (const { name } of rows) await sql`drop trigger ${sql.id(name)}`.execute(tx.db);
  const triggers = Object.entries(CARRIED).flatMap(([table, spec]) =>
    triggersOf(table, spec, schema),
  );
  for (const trigger of [...triggers, ...OTHER_TRIGGERS]) await sql.raw(trigger).execute(tx.db);
  if ((await readSetting(tx.db, 'owedTables')) === undefined) await oweAgain(tx, 'everything');
}

/** For rows that go by age, which is each node's own business. */
export async function withoutTellingCentre(tx: Tx, remove: () => Promise<void>) {
  await writeSetting(tx, 'pruning', '');
  await remove();
  await tx.db.deleteFrom('settings').where('key', '=', 'pruning').execute();
}

/** Each table that has still to be put into the outbox, and the last rowid that has been. */
type Owed = Record<string, number>;

export const owedTables = async (db: Tx['db']): Promise<Owed> =>
  JSON.parse((await readSetting(db, 'owedTables')) ?? '{}');

export async function oweAgain(tx: Tx, what: 'present' | 'everything') {
  const known = await owedTables(tx.db);
  const owed: Owed = {};
  for (const [table, { lane }] of [
    ...Object.entries(CARRIED),
    [MEDIA_FILES, { lane: Lane.files }] as const,
  ]) {
    const after = what === 'everything' || lane === Lane.present ? 0 : known[table];
    if (after !== undefined) owed[table] = after;
  }
  await writeSetting(tx, 'owedTables', JSON.stringify(owed));
}

/** Puts a slice of what is owed into the outbox. False once there is no more. */
export function oweNextSlice({ writes }: Core): Promise<boolean> {
  return writes.run(async (tx) => {
    const owed = await owedTables(tx.db);
    for (let room = ROWS_PER_COMMIT; room > 0; ) {
      const [table, after] = Object.entries(owed)[0] ?? [];
      if (table === undefined || after === undefined) break;
      const spec = carried(table);
      const source = spec ? table : 'media';
      const { rows } = await sql<{ last: number | null }>`select max(rowid) as last
        from ${sql.table(source)}`.execute(tx.db);
      const until = Math.min(after + room, rows[0]?.last ?? 0);
      const among = `from ${source} as row where row.rowid > ${after} and row.rowid <= ${until}`;
      const statement = spec
        ? note(
            laneIn(table, spec, 'row'),
            table,
            keyIn(spec, 'row'),
            `${among} and ${isOurs(table, 'row')}`,
          )
        : note(Lane.files, table, 'row.id', `${among} and status = 'finished'`);
      await sql.raw(statement).execute(tx.db);
      room -= Math.max(0, until - after);
      if (until >= (rows[0]?.last ?? 0)) delete owed[table];
      else owed[table] = until;
    }
    await writeSetting(tx, 'owedTables', JSON.stringify(owed));
    return Object.keys(owed).length > 0;
  });
}
