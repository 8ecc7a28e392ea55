import { sql } from 'kysely';
import { clashes } from '../contract/resources/edges.ts';
import { resourceNamed } from '../contract/resources/index.ts';
import type { Core } from '../core.ts';
import { ALWAYS, isOneOf, isOneOfIgnoringCase, lowerCase } from '../db/expressions.ts';
import { updateRow } from '../db/row-write.ts';
import { type Tables, untyped } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import type { Viewer } from '../identity/rights.ts';
import { bulkRoute } from '../resources/bulk-routes.ts';
import type { ResourceStore } from '../resources/store.ts';
import { CARRIED, carried, type TableName } from './carried-tables.ts';
import { CENTRE } from './protocol.ts';
import type { Stored } from './schema.ts';
import { upsertRows } from './upserts.ts';

const resourceOf = (table: string) =>
  table === 'tasks' ? 'authorizations' : table.replaceAll('_', '-');

/** Every node has an `admin`, which is nobody's mistake. */
const isExpected = (table: string, wanted: string) => table === 'accounts' && wanted === 'admin';

async function holdersOf({ db }: Tx, table: string, column: string, values: string[]) {
  const rows = await untyped(db)
    .selectFrom<string>(table)
    .select(['id', 'nodeId', column])
    .where(isOneOfIgnoringCase(column, values))
    .where('deletedAt', 'is', null)
    .execute();
  return new Map(rows.map((row) => [lowerCase(String(row[column])), row as Stored]));
}

/**
 * Renames, in place, those of another node's rows whose code or name is taken here. They are stored
 * all the same, since records and rights depend on them. Call `settleClashes` once they are.
 */
export async function avoidClashes(
  { clock, changes }: Core,
  tx: Tx,
  table: string,
  rows: Stored[],
  owner: { id: string; name: string },
) {
  const column = carried(table)?.unique;
  if (!column || rows.length === 0) return;
  const living = rows.filter((row) => row.deletedAt === null && row[column] !== null);
  const wantedBy = (row: Stored) => String(row[column]);
  const usual = (row: Stored) => `${wantedBy(row)}@${owner.name.replace(/\s+/g, '-')}`;
  const holders = await holdersOf(tx, table, column, [
    ...living.map(wantedBy),
    ...living.map(usual),
  ]);
  const ids = rows.map(({ id }) => String(id));
  const known = await tx.db
    .deleteFrom('clashes')
    .where(isOneOf('id', ids))
    .where('tableName', '=', table)
    .returningAll()
    .execute();
  const found: Tables['clashes'][] = [];
  for (const row of living) {
    const [id, wanted] = [String(row.id), wantedBy(row)];
    const other = holders.get(lowerCase(wanted));
    if (!other || other.id === id) continue;
    const isFree = (holders.get(lowerCase(usual(row)))?.id ?? id) === id;
    const stored = isFree ? usual(row) : `${usual(row)}-${id.slice(-6)}`;
    const earlier = known.find((clash) => clash.id === id && clash.wanted === wanted);
    row[column] = stored;
    found.push({
      ...{ id, tableName: table, ownerId: owner.id, wanted, stored },
      ...{ otherId: String(other.id), otherOwnerId: String(other.nodeId) },
      status: earlier?.status ?? (isExpected(table, wanted) ? 'kept' : 'open'),
      foundAt: earlier?.foundAt ?? clock.now(),
    });
  }
  await upsertRows(tx.db, 'clashes', ['id'], found);
  if (known.length + found.length > 0) changes.changed(tx, clashes.name, null);
}

/** Gives rows their own names back, where those have come free. */
export async function settleClashes({ changes }: Core, tx: Tx, table: string) {
  const column = carried(table)?.unique;
  if (!column) return;
  const freed = await tx.db
    .selectFrom('clashes')
    .select(['id', 'wanted'])
    .where('tableName', '=', table)
    .where(sql<boolean>`not exists (select 1 from ${sql.table(table)} as holder
      where lower(${sql.ref(`holder.${column}`)}) = lower(clashes.wanted) and holder."deletedAt" is null)`)
    .orderBy('foundAt')
    .execute();
  const taken = new Set<string>();
  for (const { id, wanted } of freed) {
    if (taken.has(lowerCase(wanted))) continue;
    taken.add(lowerCase(wanted));
    await updateRow(tx.db, table as TableName, id, { [column]: wanted });
    await tx.db.deleteFrom('clashes').where('id', '=', id).execute();
    for (const name of [clashes.name, resourceOf(table)]) changes.changed(tx, name, null);
  }
}

/** Renaming or deleting one of this node's own rows may end a clash too. */
export function settleOnEdits(core: Core, isInUse: () => boolean) {
  core.journal.on(['row.updated', 'row.deleted'], async (tx, entries) => {
    if (!isInUse()) return;
    const edited = new Set(entries.map(({ body }) => body.resource));
    for (const table of Object.keys(CARRIED))
      if (edited.has(resourceOf(table))) await settleClashes(core, tx, table);
  });
}

const UNIQUE = Object.entries(CARRIED).filter(([, { unique }]) => unique);

const byTable = (say: (table: string) => string | undefined) =>
  sql`(case clashes."tableName" ${sql.join(
    UNIQUE.map(([table]) => sql`when ${sql.lit(table)} then ${sql.lit(say(table) ?? '')}`),
    sql` `,
  )} end)`;

export function clashStore({ role }: Core): ResourceStore {
  const nameOf =
    (alias: string, column: string) =>
    ({ language }: Viewer) => {
      const [centre, here] =
        language === 'zh-CN' ? ['中心平台', '本节点'] : ['The centre', 'This edge'];
      return sql`coalesce(${sql.ref(`${alias}.name`)}, case when ${sql.ref(column)} = ${sql.lit(CENTRE)}
        then ${sql.lit(centre)} else ${sql.lit(role === 'central' ? centre : here)} end)`;
    };
  return {
    resource: clashes,
    table: 'clashes',
    local: true,
    joins: [
      ['edges as owner', 'owner.id', 'clashes.ownerId'],
      ['edges as other', 'other.id', 'clashes.otherOwnerId'],
    ],
    columns: {
      kind: ({ language }) => byTable((table) => resourceNamed(resourceOf(table)).noun[language]),
      resource: byTable(resourceOf),
      field: byTable((table) => carried(table)?.unique),
      ownerName: nameOf('owner', 'clashes.ownerId'),
      otherOwnerName: nameOf('other', 'clashes.otherOwnerId'),
    },
    search: ['wanted', 'ownerName', 'otherOwnerName'],
    inScope: () => ALWAYS,
  };
}

export const keepBothRoute = (core: Core, store: ResourceStore) =>
  bulkRoute(core, store, {
    name: 'keep',
    summary: 'Keep both rows under the names that they are shown with',
    marks: ['sync:edit'],
    action: 'updated',
    names: ['status'],
    handle: (rows, { caller }) =>
      core.writes.run(async (tx) => {
        const ids = rows.map(({ id }) => id);
        await tx.db
          .updateTable('clashes')
          .set({ status: 'kept' })
          .where(isOneOf('id', ids))
          .execute();
        const body = { deed: 'clashes-kept', rows: ids.length } as const;
        await core.journal.append(tx, [{ type: 'sync.handled', body, actor: caller.actor }]);
        core.changes.changed(tx, clashes.name, ids);
        return { updated: ids.length };
      }),
  });
