import { type ColumnDefinitionBuilder, type CreateTableBuilder, type Kysely, sql } from 'kysely';

export type Schema = Kysely<unknown>;

type Type = 'text' | 'integer' | 'bigint' | 'double precision' | 'bytea';
/** A `flag` is 0 unless it is given. */
type Rule = 'key' | 'required' | 'optional' | 'flag' | { references: string; optional?: true };

/** A table from its columns, in types that SQLite and PostgreSQL share. Times are bigint. */
export function table(db: Schema, name: string, columns: Record<string, [Type, Rule]>) {
  let builder: CreateTableBuilder<string, string> = db.schema.createTable(name);
  for (const [column, [type, rule]] of Object.entries(columns)) {
    builder = builder.addColumn(column, type, (definition) => constrain(definition, rule));
  }
  return builder;
}

/** Columns of one type and rule, from their names with spaces between. */
export const alike = (type: Type, rule: Rule, names: string): Record<string, [Type, Rule]> =>
  Object.fromEntries(names.split(' ').map((name) => [name, [type, rule]]));

function constrain(column: ColumnDefinitionBuilder, rule: Rule) {
  if (rule === 'key') return column.notNull().primaryKey();
  if (rule === 'required') return column.notNull();
  if (rule === 'flag') return column.notNull().defaultTo(0);
  if (rule === 'optional') return column;
  const reference = column.references(`${rule.references}.id`);
  return rule.optional ? reference : reference.notNull();
}

/** A table of pairs, from its two columns and the tables that they refer to. */
export function links(db: Schema, name: string, ends: Record<string, string>) {
  const columns = Object.entries(ends).map(([column, references]) => [
    column,
    ['text', { references }],
  ]);
  return table(db, name, Object.fromEntries(columns))
    .addPrimaryKeyConstraint(`${name}_key`, Object.keys(ends))
    .execute();
}

export function index(db: Schema, tableName: string, ...columns: string[]) {
  return db.schema
    .createIndex(`${tableName}_${columns.join('_')}`)
    .on(tableName)
    .columns(columns);
}

/** For a list's usual order. Partial like `uniqueAmongLive`, which SQLite would otherwise read and sort instead. */
export function liveByAge(db: Schema, tableName: string) {
  return index(db, tableName, 'createdAt', 'id').where(sql.ref('deletedAt'), 'is', null).execute();
}

/** Unique whatever the case, and free again once its row is deleted. */
export function uniqueAmongLive(db: Schema, tableName: string, column: string) {
  return db.schema
    .createIndex(`${tableName}_${column}_unique`)
    .unique()
    .on(tableName)
    .expression(sql`lower(${sql.ref(column)})`)
    .where(sql.ref('deletedAt'), 'is', null)
    .execute();
}

export const synced = {
  id: ['text', 'key'],
  nodeId: ['text', 'required'],
  revision: ['integer', 'required'],
  deletedAt: ['bigint', 'optional'],
} satisfies Record<string, [Type, Rule]>;

export const owned = {
  ...synced,
  createdBy: ['text', 'optional'],
  createdAt: ['bigint', 'required'],
  updatedAt: ['bigint', 'required'],
} satisfies Record<string, [Type, Rule]>;
