import { type Expression, sql } from 'kysely';
import { compactPhone } from '../contract/schemas.ts';
import { bit } from '../db/column-types.ts';
import { byDialect } from '../db/dialect.ts';
import type { Condition } from '../db/expressions.ts';
import { flagOf } from '../db/expressions.ts';
import { type Db, untyped } from '../db/tables.ts';
import type { Viewer } from '../identity/rights.ts';
import type { Scope } from '../identity/scope.ts';
import { columnOf } from './columns.ts';
import type { ListQuery } from './list-query.ts';
import { type Query, visibleRows } from './scoped-rows.ts';
import type { ResourceStore } from './store.ts';

const SHORTEST_PHONE = 7;

export function matchingRows(
  db: Db,
  store: ResourceStore,
  viewer: Viewer,
  { filters, search }: ListQuery,
): Query {
  // A search that has indexes of its own finds fewer rows than a scope does. As a flag, that takes none.
  const inScope = (scope: Scope): Condition => sql`${flagOf(store.inScope(scope))} = 1`;
  const searchLeads = search !== null && !Array.isArray(store.search);
  let query = visibleRows(db, searchLeads ? { ...store, inScope } : store, viewer.scope);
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
  if (search === null) return query;
  const { search: searched } = store;
  const matches = (...properties: string[]) => searchFor(store, viewer, search, properties);
  return query.where(Array.isArray(searched) ? matches(...searched) : searched(matches));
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
        patterns.map((pattern) =>
          byDialect({
            sqlite: sql`${column} like ${pattern} escape '\\'`,
            postgres: sql`lower(${column}) like lower(${pattern}) escape '\\'`,
          }),
        ),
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

/** True where `column` holds the id of a row of `table` that meets the condition. */
export const namesOneOf = (column: string, table: string, condition: Condition): Condition =>
  sql`${sql.ref(column)} in (select id from ${sql.table(table)} where ${condition})`;

/** For a column that has few different values and an index, through which this skips from one to the next. */
export function hasOneOfItsValues(table: string, name: string, condition: Condition): Condition {
  const [from, column] = [sql.table(table), sql.ref(name)];
  return sql`${sql.ref(`${table}.${name}`)} in (with recursive found(value) as (
      select min(${column}) from ${from} where ${column} is not null
      union all select (select min(${column}) from ${from} where ${column} > found.value)
        from found where found.value is not null)
    select ${column} from (select value as ${column} from found) as ${from} where ${condition})`;
}
