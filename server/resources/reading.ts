import { sql } from 'kysely';
import type { Page } from '../contract/envelope.ts';
import { type Row, readFields } from '../contract/resource.ts';
import type { Core } from '../core.ts';
import { ALWAYS, type Condition } from '../db/expressions.ts';
import type { Db } from '../db/tables.ts';
import { ApiError } from '../http/api-error.ts';
import type { Viewer } from '../identity/rights.ts';
import { columnOf, fromStored } from './columns.ts';
import type { ListQuery } from './list-query.ts';
import { matchingRows } from './matching.ts';
import { type Query, rowsChosenBy, visibleRows } from './scoped-rows.ts';
import type { ResourceStore } from './store.ts';

/** Counting stops here, unless the page asked for lies further on. */
const EXACT_COUNT_LIMIT = 10_000;

const RECENT_MS = [0.25, 4, 64].map((days) => days * 86_400_000);

export async function findRow(
  db: Db,
  store: ResourceStore,
  viewer: Viewer,
  id: string,
): Promise<Row | undefined> {
  const stored = await withProperties(visibleRows(db, store, viewer.scope), store, viewer)
    .where(`${store.table}.id`, '=', id)
    .executeTakeFirst();
  return stored && toRow(store, viewer, stored);
}

/** The row, or a 404 that does not tell a missing row from one out of scope. */
export async function requireRow(...query: Parameters<typeof findRow>): Promise<Row> {
  const row = await findRow(...query);
  if (!row) throw new ApiError('not-found');
  return row;
}

/** All of these rows, or the same 404. */
export async function requireRows(db: Db, store: ResourceStore, viewer: Viewer, ids: string[]) {
  const stored = await withProperties(visibleRows(db, store, viewer.scope), store, viewer)
    .where(`${store.table}.id`, 'in', ids)
    .execute();
  if (stored.length < new Set(ids).size) throw new ApiError('not-found');
  return stored.map((row) => toRow(store, viewer, row));
}

export async function listRows(
  core: Core,
  store: ResourceStore,
  viewer: Viewer,
  query: ListQuery,
): Promise<Page<Row>> {
  const { page, pageSize, sort } = query;
  const offset = (page - 1) * pageSize;
  const matching = matchingRows(core.reads, store, viewer, query);
  const id = sql.ref(`${store.table}.id`);
  const onPage = sorted(matching, store, viewer, sort)
    .select(id.as('id'))
    .limit(pageSize)
    .offset(offset);
  let items: Row[] = [];
  for (const recent of recentParts(core, store, query)) {
    // By id, or every field of every row that matches would be worked out before they are sorted.
    const rows = rowsChosenBy(core.reads, store, onPage.where(recent));
    items = await readRows(core, store, viewer, sorted(rows, store, viewer, sort));
    if (items.length === pageSize) break;
  }
  if (items.length < pageSize && (items.length > 0 || page === 1)) {
    return { items, total: offset + items.length, totalIsExact: true };
  }

  if (!query.counted) return { items, total: offset + items.length, totalIsExact: false };

  const limit = Math.max(EXACT_COUNT_LIMIT, offset + 2 * pageSize);
  const capped = matching.select(sql.lit(1).as('one')).limit(limit + 1);
  const [counted] = await core.slowReads.all(
    core.reads.selectFrom(capped.as('capped')).select((eb) => eb.fn.countAll<number>().as('total')),
  );
  const total = counted?.total ?? 0;
  return { items, total: Math.min(total, limit), totalIsExact: total <= limit };
}

/**
 * Ever longer stretches up to now, and last of all everything. The newest rows of many sites are in no
 * one index, so without this each page would sort their whole history.
 */
function recentParts(
  { clock }: Core,
  { resource, table, history }: ResourceStore,
  { sort, filters }: ListQuery,
) {
  if (sort.property !== history || sort.direction !== 'desc') return [ALWAYS];
  const bound = (operator: string) =>
    Date.parse(
      String(filters.find((one) => one.property === history && one.operator === operator)?.value),
    );
  const end = Math.min(clock.now(), bound('<') || Infinity);
  const starts = RECENT_MS.map((spanMs) => end - spanMs).filter((start) => !(start <= bound('>=')));
  const isDate = resource.fields[sort.property]?.kind === 'text';
  const stored = (at: number) => (isDate ? new Date(at).toISOString().slice(0, 10) : at);
  return [
    ...starts.map((start): Condition => sql`${sql.ref(`${table}.${history}`)} >= ${stored(start)}`),
    ALWAYS,
  ];
}

export function sorted(
  query: Query,
  store: ResourceStore,
  viewer: Viewer,
  sort: ListQuery['sort'],
): Query {
  return query
    .orderBy(columnOf(store, viewer, sort.property), sort.direction)
    .orderBy(`${store.table}.id`, sort.direction);
}

/** Reads off the main thread. `names` limits the fields. */
export async function readRows(
  core: Core,
  store: ResourceStore,
  viewer: Viewer,
  query: Query,
  names?: string[],
) {
  const fields = readFields(store.resource.fields).filter(
    // What finishes a row may need any of it.
    ([name]) => !names || store.present || names.includes(name),
  );
  const stored = await core.slowReads.all(withProperties(query, store, viewer, fields));
  return stored.map((row) => toRow(store, viewer, row, fields));
}

function withProperties(
  query: Query,
  store: ResourceStore,
  viewer: Viewer,
  fields = readFields(store.resource.fields),
) {
  const properties = fields.flatMap(([name, field]) =>
    field.kind === 'reference' ? [name, field.nameField] : [name],
  );
  const bookkeeping = store.local ? ['id'] : ['id', 'revision'];
  return query.select(
    [...bookkeeping, ...properties].map((name) => columnOf(store, viewer, name).as(name)),
  );
}

function toRow(
  store: ResourceStore,
  viewer: Viewer,
  stored: Record<string, unknown>,
  fields = readFields(store.resource.fields),
): Row {
  const row = stored as Row;
  for (const [name, field] of fields) row[name] = fromStored(field, stored[name]);
  return store.present?.(row, viewer) ?? row;
}
