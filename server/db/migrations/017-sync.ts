import { sql } from 'kysely';
import { alike, index, owned, type Schema, table, uniqueAmongLive } from './columns.ts';

export async function up(db: Schema) {
  await ofCentres(db);
  await ofEdges(db);
  await table(db, 'clashes', {
    id: ['text', 'key'],
    ...alike('text', 'required', 'tableName ownerId wanted stored otherId otherOwnerId status'),
    foundAt: ['bigint', 'required'],
  }).execute();

  const add = (name: string, column: string, type: 'text' | 'bigint') =>
    db.schema.alterTable(name).addColumn(column, type).execute();
  const addFlag = (name: string, column: string) =>
    db.schema
      .alterTable(name)
      .addColumn(column, 'integer', (flag) => flag.notNull().defaultTo(0))
      .execute();
  await add('journal_streams', 'edgeId', 'text');
  await add('journal_streams', 'basePosition', 'bigint');
  await add('journal_streams', 'baseHash', 'text');
  await add('operations', 'nodeId', 'text');
  await add('passes', 'nodeId', 'text');
  await add('accounts', 'resetAt', 'bigint');
  await addFlag('accounts', 'listedElsewhere');
  await addFlag('accounts', 'erasedHere');
  await index(db, 'sites', 'nodeId').execute();
}

async function ofCentres(db: Schema) {
  await table(db, 'edges', {
    ...owned,
    name: ['text', 'required'],
    ...alike('text', 'optional', 'remark tokenHash boundTo'),
  }).execute();
  await uniqueAmongLive(db, 'edges', 'name');
  await index(db, 'edges', 'tokenHash').execute();

  await table(db, 'edge_states', {
    edgeId: ['text', 'key'],
    ...alike('text', 'optional', 'node run claim poll share address version refusal restoredRun'),
    ...alike('bigint', 'required', 'attempt applied backlog unapplied'),
    ...alike('bigint', 'optional', 'contactAt clockOffsetS restoredAt'),
    ...alike('integer', 'flag', 'contested silent'),
  }).execute();

  await table(db, 'edge_requests', {
    id: ['text', 'key'],
    ...alike('text', 'required', 'kind deed deedEn status'),
    ...alike('text', 'optional', 'edgeId resource targetId targetName accountId tokenHash answer'),
    revokes: ['integer', 'flag'],
    createdAt: ['bigint', 'required'],
    ...alike('bigint', 'optional', 'shareVersion expiresAt sentAt answeredAt'),
    ...alike('text', 'optional', 'content reply'),
  }).execute();
  await index(db, 'edge_requests', 'createdAt').execute();
  await index(db, 'edge_requests', 'accountId', 'createdAt').execute();
  await index(db, 'edge_requests', 'edgeId').where('status', '=', sql.lit('pending')).execute();
  await index(db, 'edge_requests', 'expiresAt').where('expiresAt', 'is not', null).execute();
  await index(db, 'edge_requests', 'answeredAt').where('reply', 'is not', null).execute();

  await table(db, 'edge_guests', alike('text', 'required', 'edgeId rowId'))
    .addPrimaryKeyConstraint('edge_guests_key', ['edgeId', 'rowId'] as never[])
    .execute();

  await table(db, 'given_documents', alike('text', 'required', 'key edgeId'))
    .addPrimaryKeyConstraint('given_documents_key', ['key', 'edgeId'] as never[])
    .execute();

  await table(db, 'district_lockdowns', {
    id: ['text', 'key'],
    ...alike('text', 'required', 'districtId errand edgeIds'),
  }).execute();

  await table(db, 'relayed_passes', {
    ...alike('text', 'required', 'holder edgeId passes basis'),
    issuedAt: ['bigint', 'required'],
  })
    .addPrimaryKeyConstraint('relayed_passes_key', ['holder', 'edgeId'] as never[])
    .execute();

  await table(db, 'set_aside_rows', {
    id: ['text', 'key'],
    ...alike('text', 'required', 'edgeId tableName rowKey excerpt cause'),
    detail: ['text', 'optional'],
    ...alike('bigint', 'required', 'attempts receivedAt'),
    content: ['text', 'required'],
  }).execute();
  await index(db, 'set_aside_rows', 'edgeId', 'tableName', 'rowKey').unique().execute();
}

async function ofEdges(db: Schema) {
  await table(db, 'outbox', {
    lane: ['integer', 'required'],
    ...alike('text', 'required', 'tableName rowKey'),
    stamp: ['bigint', 'required'],
  })
    .addPrimaryKeyConstraint('outbox_key', ['lane', 'tableName', 'rowKey'] as never[])
    .execute();

  await table(db, 'received_documents', {
    key: ['text', 'key'],
    digest: ['text', 'required'],
    revision: ['bigint', 'optional'],
    ...alike('text', 'optional', 'failure unapplied'),
  }).execute();

  await table(db, 'answered_requests', {
    id: ['text', 'key'],
    final: ['integer', 'flag'],
    ...alike('bigint', 'required', 'at forgetAt'),
    answer: ['text', 'optional'],
  }).execute();
  await index(db, 'answered_requests', 'forgetAt').execute();
  await index(db, 'answered_requests', 'at').where('answer', 'is not', null).execute();

  await table(db, 'pleas', {
    id: ['text', 'key'],
    ...alike('text', 'required', 'documentKey content'),
  }).execute();
}
