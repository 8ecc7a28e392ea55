import { type Expression, expressionBuilder, type SqlBool, sql } from 'kysely';
import { foldUsername } from '../contract/schemas.ts';
import type { Language } from '../contract/text.ts';
import { byDialect } from './dialect.ts';

export type Condition = Expression<SqlBool>;

/** Its `in` takes a long list as one node, where `sql.join` makes one of each value. */
const eb = expressionBuilder();

export const ALWAYS = sql<SqlBool>`1 = 1`;
export const NEVER = sql<SqlBool>`1 = 0`;

export const allOf = (conditions: Condition[]): Condition =>
  conditions.length > 0 ? sql`(${sql.join(conditions, sql` and `)})` : ALWAYS;

export const anyOf = (conditions: Condition[]): Condition =>
  sql`(${sql.join(conditions, sql` or `)})`;

/** Tells SQLite that it leaves many rows, so that it prefers any other index. */
export const often = (condition: Condition): Condition =>
  byDialect({ sqlite: sql`likelihood(${condition}, 0.3)`, postgres: sql`${condition}` });

export const isOneOf = (column: string, values: readonly string[]): Condition =>
  values.length > 0 ? eb(sql.ref<string>(column), 'in', values) : NEVER;

export const equalsIgnoringCase = (column: string, value: string): Condition =>
  sql`lower(${sql.ref(column)}) = lower(${value})`;

/** What SQLite's `lower` does: letters beyond ASCII stay as they are. */
export const lowerCase = (value: string) => value.replace(/[A-Z]+/g, (run) => run.toLowerCase());

export const isOneOfIgnoringCase = (column: string, values: readonly string[]): Condition =>
  eb(sql<string>`lower(${sql.ref(column)})`, 'in', values.map(lowerCase));

export const isUsername = (name: string) => equalsIgnoringCase('username', foldUsername(name));

/** 1 or 0, as a stored flag is. */
export const flagOf = (condition: Expression<unknown>) =>
  sql<number>`(case when ${condition} then 1 else 0 end)`;

/** A number in a column that holds a JSON object. */
export function jsonNumber(column: string, key: string) {
  const json = byDialect({
    sqlite: sql.ref(column),
    postgres: sql`cast(${sql.ref(column)} as json)`,
  });
  return sql<number | null>`cast(${json} ->> ${sql.lit(key)} as double precision)`;
}

/** The text of a JSON array. PostgreSQL's own function for it takes only 100 values. */
export const jsonArray = (values: Expression<number>[]) =>
  byDialect<string>({
    sqlite: sql`json_array(${sql.join(values)})`,
    postgres: sql`cast(array_to_json(array[${sql.join(values)}]) as text)`,
  });

/** A column that has an English twin, named with `En` at its end, in the reader's language. */
export const inLanguage =
  (column: string) =>
  ({ language }: { language: Language }) =>
    language === 'en-US'
      ? sql<string>`coalesce(${sql.ref(`${column}En`)}, ${sql.ref(column)})`
      : sql<string>`${sql.ref(column)}`;

/** An account's name. Erasure leaves a number there, so that one person's records stay together. */
export const personName =
  (alias: string) =>
  ({ language }: { language: Language }) =>
    sql<string>`(case when ${sql.ref(`${alias}.erasedAt`)} is null then ''
      else ${sql.lit(language === 'zh-CN' ? '已清除账号 ' : 'Erased account ')} end || ${sql.ref(`${alias}.name`)})`;

/** Whole seconds from one time to another, and none if the second is the earlier. Null without both. */
export const secondsBetween = (from: string, to: string) =>
  sql<number | null>`(case when ${sql.ref(to)} < ${sql.ref(from)} then 0
    else cast((${sql.ref(to)} - ${sql.ref(from)} + 500) / 1000 as bigint) end)`;
