import type { Schema } from './columns.ts';

export async function up(db: Schema) {
  await db.schema.alterTable('lock_readings').addColumn('kid', 'text').execute();
}
