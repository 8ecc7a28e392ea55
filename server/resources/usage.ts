import { sql } from 'kysely';
import { type Text, text } from '../contract/text.ts';
import { ALWAYS, type Condition } from '../db/expressions.ts';
import { type Db, type Tables, untyped } from '../db/tables.ts';

/** A column: how many undeleted rows of `table`, here called `used`, point at `target`. */
export function countOfUsers(
  table: keyof Tables,
  column: string,
  target: string,
  among: Condition = ALWAYS,
) {
  return sql<number>`(select count(*) from ${sql.table(table)} as used
    where ${sql.ref(`used.${column}`)} = ${sql.ref(target)} and used."deletedAt" is null and ${among})`;
}

export interface Usage {
  table: keyof Tables;
  column: string;
  what: Text;
  /** They cannot be without the row, so they must go first. */
  parts?: true;
}

export const usedByAccounts = (column: string): Usage => ({
  table: 'accounts',
  column,
  what: text('accounts or API tokens', '账号或 API 令牌'),
});

/** Says which of these still point at the row, if any does. */
export async function firstUsage(db: Db, id: string, name: unknown, usages: readonly Usage[]) {
  for (const { table, column, what, parts } of usages) {
    const { count } = await untyped(db)
      .selectFrom<string>(table)
      .select((eb) => eb.fn.countAll<number>().as('count'))
      .where(column, '=', id)
      .where('deletedAt', 'is', null)
      .executeTakeFirstOrThrow();
    if (count === 0) continue;
    return text(
      `“${name}” still has ${what['en-US']} (${count}). ${parts ? 'Delete' : 'Reassign'} them first`,
      `“${name}”下还有 ${count} 个${what['zh-CN']}，请先${parts ? '删除它们' : '调整它们的归属'}`,
    );
  }
  return undefined;
}
