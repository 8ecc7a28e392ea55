import { type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import type { Page } from '../contract/envelope.ts';
import type { Field } from '../contract/fields.ts';
import type { Row } from '../contract/resource.ts';
import type { Core } from '../core.ts';
import { type AnyTables, bit, type Db, untyped } from '../db/tables.ts';
import type { Scope } from '../identity/scope.ts';
import type { ListQuery } from './list-query.ts';
import type { ResourceStore } from './store.ts';

/** Counting stops here, unless the page asked for lies further on. */
const EXACT_COUNT_LIMIT = 10_000;

type Query = SelectQueryBuilder<AnyTables, string, object>;

export function columnOf(store: ResourceStore, scope: Scope, property: string) {
  const source = store.columns[property] ?? `${store.table}.${property}`;
  if (typeof source === 'string') return sql.ref(source);
  return sql`${typeof source === 'function' ? source(scope) : source}`;
}

function inScope(db: Db, store: ResourceStore, scope: Scope): Query {
  let query: Query = untyped(db).selectFrom<string>(store.table);
  for (const [table, key, on] of store.joins) query = query.leftJoin(table, key, on);
  return query.where(store.inScope(scope));
}

/** Where every read of a resource starts: the rows that exist and that this scope may see. */
export function visibleRows(db: Db, store: ResourceStore, scope: Scope): Query {
  const query = inScope(db, store, scope);
  return store.local ? query : query.where(`${store.table}.deletedAt`, 'is', null);
}

/** Which of `ids` this scope may hear about, deleted rows included. */
export async function idsInScope(
  db: Db,
  store: ResourceStore,
  scope: Scope,
  ids: string[],
): Promise<string[]> {
  if (scope.kind === 'all') return ids;
  const id = sql.ref<string>(`${store.table}.id`);
  const rows = await inScope(db, store, scope).select(id.as('id')).where(id, 'in', ids).execute();
  return rows.map((row) => row.id);
}

export async function findRow(
  db: Db,
  store: ResourceStore,
  scope: Scope,
  id: string,
): Promise<Row | undefined> {
  const stored = await withProperties(visibleRows(db, store, scope), store, scope)
    .where(`${store.table}.id`, '=', id)
    .executeTakeFirst();
  return stored && toRow(store, stored);
}

export async function listRows(
  core: Core,
  store: ResourceStore,
  scope: Scope,
  query: ListQuery,
): Promise<Page<Row>> {
  const { page, pageSize, sort } = query;
  const offset = (page - 1) * pageSize;
  const matching = matchingRows(core.reads, store, scope, query);
  const stored = await core.slowReads.all(
    withProperties(matching, store, scope)
      .orderBy(columnOf(store, scope, sort.property), sort.direction)
      .orderBy(`${store.table}.id`, sort.direction)
      .limit(pageSize)
      .offset(offset),
  );
  const items = stored.map((row) => toRow(store, row));
  if (items.length < pageSize && (items.length > 0 || page === 1)) {
    return { items, total: offset + items.length, totalIsExact: true };
  }

  const limit = Math.max(EXACT_COUNT_LIMIT, offset + 2 * pageSize);
  const capped = matching.select(sql.lit(1).as('one')).limit(limit + 1);
  const [counted] = await core.slowReads.all(
    core.reads.selectFrom(capped.as('capped')).select((eb) => eb.fn.countAll<number>().as('total')),
  );
  const total = counted?.total ?? 0;
  return { items, total: Math.min(total, limit), totalIsExact: total <= limit };
}

function matchingRows(
  db: Db,
  store: ResourceStore,
  scope: Scope,
  { filters, search }: ListQuery,
): Query {
  let query = visibleRows(db, store, scope);
  for (const { property, operator, value } of filters) {
    const special = store.filters?.[property];
    if (special) {
      query = query.where(special(String(value)));
      continue;
    }
    const kind = store.resource.fields[property]?.kind;
    // A literal, because SQLite uses a partial index only when it can see the value.
    const stored =
      kind === 'flag' ? sql.lit(bit(value)) : kind === 'time' ? Date.parse(String(value)) : value;
    query = query.where(columnOf(store, scope, property), operator, stored);
  }
  if (search === null) return query;

  // As typed, for names; and with full-width characters narrowed, for codes.
  const patterns = [...new Set([search, search.normalize('NFKC')])].map(
    (words) => `%${words.replace(/[\\%_]/g, '\\$&')}%`,
  );
  const tests = store.search.flatMap((property) =>
    patterns.map(
      (pattern) =>
        sql<SqlBool>`lower(${columnOf(store, scope, property)}) like lower(${pattern}) escape '\\'`,
    ),
  );
  return query.where((eb) => eb.or(tests));
}

function withProperties(query: Query, store: ResourceStore, scope: Scope) {
  const properties = Object.entries(store.resource.fields).flatMap(([name, field]) =>
    field.kind === 'reference' ? [name, field.nameField] : [name],
  );
  const bookkeeping = store.local ? ['id'] : ['id', 'revision'];
  return query.select(
    [...bookkeeping, ...properties].map((name) => columnOf(store, scope, name).as(name)),
  );
}

function toRow(store: ResourceStore, stored: Record<string, unknown>): Row {
  const row: Row = { ...stored, id: String(stored.id) };
  for (const [name, field] of Object.entries(store.resource.fields)) {
    if (stored[name] !== null) row[name] = fromStored(field, stored[name]);
  }
  return row;
}

function fromStored({ kind }: Field, value: unknown): unknown {
  if (kind === 'time') return new Date(Number(value)).toISOString();
  if (kind === 'flag') return value === 1;
  if (kind === 'bits') return [...String(value)].map((channel) => channel === '1');
  return value;
}
