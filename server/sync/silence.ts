import { type Expression, sql } from 'kysely';
import type { Condition } from '../db/expressions.ts';

/** About a row of `table`: its edge has gone silent, so what it last said may no longer be so. Never true at an edge. */
export const isBehindSilence = (table: string): Condition =>
  sql`${sql.ref(`${table}.nodeId`)} in (select "edgeId" from edge_states where silent = 1)`;

export const unlessSilent = (
  table: string,
  known: Expression<unknown>,
  unknown: string | 0 = 'unknown',
) => sql`(case when ${isBehindSilence(table)} then ${sql.lit(unknown)} else ${known} end)`;

/** The same for a device in a view, which has no node of its own. */
export const isAtSilentSite = (siteColumn: string): Condition =>
  sql`${sql.ref(siteColumn)} in (select id from sites as silenced where ${isBehindSilence('silenced')})`;
