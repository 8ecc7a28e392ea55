import { type RawBuilder, type RawNode, SqliteAdapter } from 'kysely';
import type { Db } from './tables.ts';

export type Dialect = 'sqlite' | 'postgres';

/** A compiled query is good for one dialect only, and one process can have both open. */
export const dialectOf = (db: Db): Dialect =>
  db.getExecutor().adapter instanceof SqliteAdapter ? 'sqlite' : 'postgres';

const postgresForms = new WeakMap<RawNode, RawNode>();

/** SQL that the two databases spell differently. The choice is made when its query is compiled. */
export function byDialect<Value>(forms: Record<Dialect, RawBuilder<Value>>): RawBuilder<Value> {
  postgresForms.set(forms.sqlite.toOperationNode(), forms.postgres.toOperationNode());
  return forms.sqlite;
}

export const postgresFormOf = (node: RawNode): RawNode => postgresForms.get(node) ?? node;
