import { sql } from 'kysely';
import { index, owned, type Schema, synced, table } from './columns.ts';

export async function up(db: Schema) {
  await table(db, 'commands', {
    ...synced,
    lockId: ['text', { references: 'locks' }],
    siteId: ['text', { references: 'sites' }],
    userId: ['text', { references: 'accounts' }],
    reason: ['text', 'required'],
    admitted: ['text', 'optional'],
    method: ['text', 'required'],
    taskId: ['text', 'optional'],
    override: ['integer', 'flag'],
    photoHash: ['text', 'optional'],
    approverId: ['text', { references: 'accounts', optional: true }],
    status: ['text', 'required'],
    refusal: ['text', 'optional'],
    sentAt: ['bigint', 'required'],
    answeredAt: ['bigint', 'optional'],
  }).execute();
  await index(db, 'commands', 'sentAt').execute();
  await index(db, 'commands', 'lockId', 'sentAt').execute();
  await index(db, 'commands', 'siteId', 'sentAt').execute();
  await index(db, 'commands', 'userId', 'photoHash').execute();
  await index(db, 'commands', 'status', 'sentAt').execute();

  await table(db, 'opening_trails', {
    key: ['text', 'key'],
    document: ['text', 'required'],
  }).execute();
  // No foreign keys, and partial indexes where they will do: each is paid for on every opening.
  await table(db, 'open_records', {
    ...synced,
    lockId: ['text', 'required'],
    siteId: ['text', 'required'],
    epoch: ['bigint', 'required'],
    openSeq: ['bigint', 'required'],
    closeSeq: ['bigint', 'optional'],
    type: ['text', 'required'],
    method: ['text', 'optional'],
    keyNo: ['text', 'optional'],
    commandId: ['text', 'optional'],
    userId: ['text', 'optional'],
    keyId: ['text', 'optional'],
    taskId: ['text', 'optional'],
    override: ['integer', 'flag'],
    cause: ['text', 'optional'],
    status: ['text', 'required'],
    illegal: ['integer', 'required'],
    incomplete: ['integer', 'required'],
    clockWrong: ['integer', 'required'],
    openedAt: ['bigint', 'required'],
    closedAt: ['bigint', 'optional'],
    deviceOpenedAt: ['bigint', 'required'],
    deviceClosedAt: ['bigint', 'optional'],
    doorOpenedAt: ['bigint', 'optional'],
    doorClosedAt: ['bigint', 'optional'],
    receivedAt: ['bigint', 'required'],
  }).execute();
  await index(db, 'open_records', 'openedAt').execute();
  await index(db, 'open_records', 'lockId', 'openedAt').execute();
  // The method is here so that a scope's records are filtered by it without being read.
  await index(db, 'open_records', 'siteId', 'openedAt', 'method').execute();
  await index(db, 'open_records', 'illegal', 'openedAt')
    .where(sql.ref('illegal'), '=', 1)
    .execute();
  for (const column of ['method', 'userId', 'keyId', 'keyNo', 'commandId'])
    await index(db, 'open_records', column, 'openedAt').where(column, 'is not', null).execute();
  for (const [column, usual] of Object.entries({ type: 'unlock', status: 'closed' }))
    await index(db, 'open_records', column, 'openedAt')
      .where(sql.ref(column), '!=', usual)
      .execute();

  await table(db, 'explanations', {
    ...owned,
    recordId: ['text', { references: 'open_records' }],
    siteId: ['text', { references: 'sites' }],
    note: ['text', 'required'],
  }).execute();
  await index(db, 'explanations', 'recordId').execute();

  await table(db, 'refusals', {
    ...synced,
    at: ['bigint', 'required'],
    lockId: ['text', 'required'],
    siteId: ['text', 'required'],
    cause: ['text', 'required'],
    method: ['text', 'optional'],
    userId: ['text', 'optional'],
    keyId: ['text', 'optional'],
    keyNo: ['text', 'optional'],
    taskId: ['text', 'optional'],
    decidedBy: ['text', 'required'],
    receivedAt: ['bigint', 'required'],
  }).execute();
  await index(db, 'refusals', 'at').execute();
  for (const column of ['lockId', 'siteId']) await index(db, 'refusals', column, 'at').execute();
}
