import { type QueryCreator, type SelectQueryBuilder, sql } from 'kysely';
import { type AnyTables, type Db, untyped } from '../db/tables.ts';
import { isWholeEstate, type Scope } from '../identity/scope.ts';
import { inParts } from '../system/pacing.ts';
import type { ResourceStore } from './store.ts';

const IDS_PER_QUERY = 5000;

export type Query = SelectQueryBuilder<AnyTables, string, object>;

/** At a centre, whoever sees all of an edge sees its rows of these too, at a site or not. */
const MAY_HAVE_NO_SITE = ['locks', 'manifests', 'keys', 'customers', 'districts', 'lockdowns'];

/** All of them, whoever asks. */
function joinedRows(db: QueryCreator<AnyTables>, store: ResourceStore): Query {
  let query: Query = db.selectFrom<string>(store.table);
  for (const [table, key, on] of store.joins) query = query.leftJoin(table, key, on);
  return query;
}

/** The rows whose ids a query selects. Materialized, or each arm of a view would run that query again. */
export function rowsChosenBy(db: Db, store: ResourceStore, ids: Query): Query {
  const withIds = untyped(db).with(
    (named) => named('chosen').materialized(),
    () => ids,
  );
  return joinedRows(withIds, store).where(`${store.table}.id`, 'in', sql`(select id from chosen)`);
}

/** Deleted rows included. */
export function rowsInScope(db: Db, store: ResourceStore, scope: Scope): Query {
  const query = joinedRows(untyped(db), store);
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
