import { type Expression, sql } from 'kysely';
import type { Condition } from '../db/expressions.ts';

/** Whether an edge still owes its centre this row. Whatever removes data by age or quota must leave it. */
export const isUnconfirmed = (
  table: string,
  lane: number,
  rowKey: Expression<unknown>,
): Condition =>
  sql`(exists (select 1 from settings where key = 'link') and (
    exists (select 1 from settings where key = 'owedTables' and value like ${`%"${table}"%`})
    or exists (select 1 from outbox where lane = ${lane} and "tableName" = ${table} and "rowKey" = ${rowKey})))`;
