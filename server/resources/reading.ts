import { type Expression, type SelectQueryBuilder, sql } from 'kysely';
import type { Page } from '../contract/envelope.ts';
import { type Row, readFields } from '../contract/resource.ts';
import { compactPhone } from '../contract/schemas.ts';
import type { Core } from '../core.ts';
import { bit } from '../db/column-types.ts';
import { ALWAYS, type Condition } from '../db/expressions.ts';
import { type AnyTables, type Db, untyped } from '../db/tables.ts';
import { ApiError } from '../http/api-error.ts';
import type { Viewer } from '../identity/rights.ts';
import { isWholeEstate, type Scope } from '../identity/scope.ts';
import { inParts } from '../system/pacing.ts';
import { columnOf, fromStored } from './columns.ts';
import type { ListQuery } from './list-query.ts';
import type { ResourceStore } from './store.ts';

/** Counting stops here, unless the page asked for lies further on. */
const EXACT_COUNT_LIMIT = 10_000;

const RECENT_MS = [0.25, 4, 64].map((days) => days * 86_400_000);

const SHORTEST_PHONE = 7;
const IDS_PER_QUERY = 5000;

export type Query = SelectQueryBuilder<AnyTables, string, object>;

/** At a centre, whoever sees all of an edge sees its rows of these too, at a site or not. */
const MAY_HAVE_NO_SITE = ['locks', 'manifests', 'keys', 'customers', 'districts', 'lockdowns'];

/** Deleted rows included. */
export function rowsInScope(db: Db, store: ResourceStore, scope: Scope): Query {
  let query: Query = untyped(db).selectFrom<string>(store.table);
  for (const [table, key, on] of store.joins) query = query.leftJoin(table, key, on);
  const isOfWholeEdge = scope.edgeId && isWholeEstate({ ...scope, edgeId: null });
  if (!isOfWholeEdge || !MAY_HAVE_NO_SITE.includes(store.table))
    return query.where(store.inScope(scope));
  const owner = sql.ref(`${store.table}.nodeId`);
  return query.where(sql<boolean>`(${owner} = ${scope.edgeId} or ${store.inScope(scope)})`);
}

/** Where every read of a resource starts: the rows that exist and that this scope may see. */
export function visibleRows(db: Db, store: ResourceStore, scope: Scope): Query {
  const query = rowsInScope(db, store, scope);
  return store.local
    ? query
    : query.where(`${store.table}.deletedAt`, store.ofDeleted ? 'is not' : 'is', null);
}

/** Which of `ids` this scope may hear about, deleted rows included. */
export async function idsInScope(
  db: Db,
  store: ResourceStore,
  scope: Scope,
  ids: string[],
): Promise<string[]> {
  if (isWholeEstate(scope)) return ids;
  const id = sql.ref<string>(`${store.table}.id`);
  const rows = await rowsInScope(db, store, scope)
    .select(id.as('id'))
    .where(id, 'in', ids)
    .execute();
  return rows.map((row) => row.id);
}

/** The revision of each of these rows that exists and is in scope. */
export async function visibleRevisions(db: Db, store: ResourceStore, scope: Scope, ids: string[]) {
  const column = <Value>(name: string) => sql.ref<Value>(`${store.table}.${name}`);
  const revisions = new Map<string, unknown>();
  for (const part of inParts(ids, IDS_PER_QUERY)) {
    const rows = await visibleRows(db, store, scope)
      .select([column<string>('id').as('id'), column<number>('revision').as('revision')])
      .where(column('id'), 'in', part)
      .execute();
    for (const { id, revision } of rows) revisions.set(id, revision);
  }
  return revisions;
}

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
  const onPage = sorted(matching, store, viewer, sort).limit(pageSize).offset(offset);
  let items: Row[] = [];
  for (const recent of recentParts(core, store, query)) {
    items = await readRows(core, store, viewer, onPage.where(recent));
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
  { table, history }: ResourceStore,
  { sort, filters }: ListQuery,
) {
  if (sort.property !== history || sort.direction !== 'desc') return [ALWAYS];
  const bound = (operator: string) =>
    Date.parse(
      String(filters.find((one) => one.property === history && one.operator === operator)?.value),
    );
  const end = Math.min(clock.now(), bound('<') || Infinity);
  const starts = RECENT_MS.map((spanMs) => end - spanMs).filter((start) => !(start <= bound('>=')));
  return [
    ...starts.map((start): Condition => sql`${sql.ref(`${table}.${history}`)} >= ${start}`),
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

export function matchingRows(
  db: Db,
  store: ResourceStore,
  viewer: Viewer,
  { filters, search }: ListQuery,
): Query {
  let query = visibleRows(db, store, viewer.scope);
  for (const { property, operator, value } of filters) {
    const special = store.filters?.[property];
    if (special) {
      query = query.where(special(String(value), operator));
      continue;
    }
    const link = store.links?.[property];
    if (link) {
      const holders = untyped(db)
        .selectFrom<string>(link.table)
        .select(link.own)
        .where(link.other, '=', value);
      query = query.where(`${store.table}.id`, 'in', holders);
      continue;
    }
    const kind = store.resource.fields[property]?.kind;
    // A literal, because SQLite uses a partial index only when it can see the value.
    const stored =
      kind === 'flag' ? sql.lit(bit(value)) : kind === 'time' ? Date.parse(String(value)) : value;
    query = query.where(columnOf(store, viewer, property), operator, stored);
  }
  return search === null ? query : query.where(searchFor(store, viewer, search, store.search));
}

/** A field that stores a dictionary's key values is also found by their labels. */
export function searchFor(
  store: ResourceStore,
  viewer: Viewer,
  search: string,
  properties: string[],
): Condition {
  // As typed, for names; with full-width characters narrowed, for codes; and as phones are stored.
  const narrow = search.normalize('NFKC');
  const patterns = [
    ...new Set([search, narrow, narrow.length >= SHORTEST_PHONE ? compactPhone(narrow) : narrow]),
  ].map((words) => `%${words.replace(/[\\%_]/g, '\\$&')}%`);
  const matches = (columns: Expression<unknown>[]) =>
    sql.join(
      columns.flatMap((column) =>
        patterns.map((pattern) => sql`lower(${column}) like lower(${pattern}) escape '\\'`),
      ),
      sql` or `,
    );
  const tests = properties.map((property) => {
    const column = columnOf(store, viewer, property);
    const field = store.resource.fields[property];
    if (field?.kind !== 'text' || !field.dictionary) return matches([column]);
    return sql`${matches([column])} or ${column} in (
      select entry.value from dictionary_entries as entry
      join dictionary_types as kind on kind.id = entry."typeId" and kind.type = ${field.dictionary}
      where ${matches([sql.ref('entry.label'), sql.ref('entry.labelEn')])})`;
  });
  return sql`(${sql.join(tests, sql` or `)})`;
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
