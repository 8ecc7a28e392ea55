import { type Schema, table } from './columns.ts';

export async function up(db: Schema) {
  await table(db, 'settings', {
    key: ['text', 'key'],
    value: ['text', 'required'],
  }).execute();
  await table(db, 'journal_streams', {
    id: ['text', 'key'],
    headPosition: ['bigint', 'required'],
    headHash: ['text', 'required'],
  }).execute();
  await table(db, 'journal', {
    stream: ['text', 'required'],
    position: ['bigint', 'required'],
    at: ['bigint', 'required'],
    type: ['text', 'required'],
    version: ['integer', 'required'],
    actorId: ['text', 'optional'],
    body: ['text', 'required'],
    personal: ['text', 'optional'],
    personalHash: ['text', 'optional'],
    hash: ['text', 'required'],
  })
    .addPrimaryKeyConstraint('journal_key', ['stream', 'position'])
    .execute();
}
