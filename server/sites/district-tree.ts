import { type Expression, type SqlBool, sql } from 'kysely';
import { NO_DISTRICT } from '../contract/resources/common.ts';
import type { Condition } from '../db/expressions.ts';
import type { Db } from '../db/tables.ts';

/** A subquery of the ids of a district and of every district below it. */
export function districtTree(rootId: Expression<unknown> | string) {
  return sql<string>`(with recursive tree(id) as (
    select id from districts as root where root.id = ${rootId}
    union select child.id from districts as child join tree on child."parentId" = tree.id
  ) select id from tree)`;
}

export async function districtAndBelow(db: Db, districtId: string): Promise<string[]> {
  const rows = await db
    .selectFrom('districts')
    .select('id')
    .where(sql<SqlBool>`id in ${districtTree(districtId)}`)
    .execute();
  return rows.map((row) => row.id);
}

/** Filtering by a district takes in the districts below it. */
export const districtFilter = (column = 'sites.districtId') => ({
  districtId: (id: string) => sql<SqlBool>`${sql.ref(column)} in ${districtTree(id)}`,
});

/** For a large table with a `siteId`: the sites are found first, and its rows through their index. */
export function placeFilters(table: string) {
  const atSites = (condition: Condition) =>
    sql<SqlBool>`${sql.ref(`${table}.siteId`)} in (select id from sites where ${condition})`;
  return {
    districtId: (id: string) => atSites(districtFilter().districtId(id)),
    customerId: (id: string) => atSites(sql`sites."customerId" = ${id}`),
  };
}

/** The columns of `placeFields`, for a list that joins `sites`. */
export const PLACE_FILTERS = {
  customerId: 'sites.customerId',
  customerName: sql`(select name from customers where id = sites."customerId")`,
  ownDistrictId: sql`coalesce(sites."districtId", ${sql.lit(NO_DISTRICT)})`,
};
