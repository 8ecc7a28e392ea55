import { sql } from 'kysely';
import { type Db, type Tables, untyped } from '../db/tables.ts';

/** A column: how many undeleted rows of `table` point at `target`. */
export function countOfUsers(table: keyof Tables, column: string, target: string) {
  return sql<number>`(select count(*) from ${sql.table(table)} as "user"
    where ${sql.ref(`user.${column}`)} = ${sql.ref(target)} and "user"."deletedAt" is null)`;
}

export async function countUsers(
  db: Db,
  table: keyof Tables,
  column: string,
  id: string,
): Promise<number> {
  const { count } = await untyped(db)
    .selectFrom<string>(table)
    .select((eb) => eb.fn.countAll<number>().as('count'))
    .where(column, '=', id)
    .where('deletedAt', 'is', null)
    .executeTakeFirstOrThrow();
  return count;
}
