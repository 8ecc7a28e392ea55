import { sql } from 'kysely';
import { alike, index, owned, type Schema, synced, table, uniqueAmongLive } from './columns.ts';

export async function up(db: Schema) {
  await alarms(db);
  await rules(db);
  await db.schema.alterTable('lock_states').addColumn('doorOpenSince', 'bigint').execute();
}

async function alarms(db: Schema) {
  // No foreign keys: a storm pays for each.
  await table(db, 'alarms', {
    ...synced,
    ...alike('text', 'required', 'key deviceId deviceKind deviceNo siteId type level status'),
    ...alike(
      'text',
      'optional',
      'detail detailEn unit recordId acknowledgerId processorId opinion shelveReason orderId orderStage quiet rootId told',
    ),
    ...alike('integer', 'required', 'latest active eventOwed raises escalation'),
    ...alike('bigint', 'required', 'count firstRaisedAt raisedAt changedAt raisesSince'),
    ...alike(
      'bigint',
      'optional',
      'clearedAt flapsUntil acknowledgedAt processedAt liftedAt shelvedUntil notifiedAt escalatesAt dueAt',
    ),
    value: ['double precision', 'optional'],
    battery: ['double precision', 'optional'],
  }).execute();
  await index(db, 'alarms', 'raisedAt').execute();
  await index(db, 'alarms', 'key').where(sql.ref('latest'), '=', 1).execute();
  await index(db, 'alarms', 'deviceId').where(sql.ref('active'), '=', 1).execute();
  for (const column of ['deviceId', 'status'])
    await index(db, 'alarms', column, 'raisedAt').execute();
  // The type is here so that a scope's alarms are filtered by it without being read.
  await index(db, 'alarms', 'siteId', 'raisedAt', 'type').execute();
  for (const column of ['dueAt', 'rootId', 'orderId'])
    await index(db, 'alarms', column).where(column, 'is not', null).execute();

  await table(db, 'alarm_conditions', {
    key: ['text', 'key'],
    deviceId: ['text', 'required'],
    epoch: ['bigint', 'required'],
    seq: ['bigint', 'required'],
    pending: ['text', 'optional'],
    dueAt: ['bigint', 'optional'],
  }).execute();
  await index(db, 'alarm_conditions', 'deviceId').execute();
  await index(db, 'alarm_conditions', 'dueAt').where('dueAt', 'is not', null).execute();
}

async function rules(db: Schema) {
  await table(db, 'alarm_types', {
    ...owned,
    level: ['text', 'required'],
    delayS: ['integer', 'required'],
    escalateMin: ['integer', 'required'],
    liftsItself: ['integer', 'flag'],
    enabled: ['integer', 'flag'],
  }).execute();

  await table(db, 'alarm_rules', {
    ...owned,
    name: ['text', 'required'],
    point: ['text', 'required'],
    comparison: ['text', 'required'],
    limit: ['double precision', 'required'],
    hysteresis: ['double precision', 'required'],
    delayS: ['integer', 'required'],
    level: ['text', 'required'],
    profile: ['text', { references: 'profiles', optional: true }],
    controllerId: ['text', { references: 'controllers', optional: true }],
    siteId: ['text', { references: 'sites', optional: true }],
    districtId: ['text', { references: 'districts', optional: true }],
    enabled: ['integer', 'flag'],
    remark: ['text', 'optional'],
  }).execute();
  await uniqueAmongLive(db, 'alarm_rules', 'name');

  await table(db, 'maintenance_windows', {
    ...owned,
    name: ['text', 'required'],
    siteId: ['text', { references: 'sites', optional: true }],
    districtId: ['text', { references: 'districts', optional: true }],
    startsAt: ['bigint', 'required'],
    endsAt: ['bigint', 'required'],
    tellsIntrusions: ['integer', 'flag'],
    remark: ['text', 'optional'],
  }).execute();
  await uniqueAmongLive(db, 'maintenance_windows', 'name');
  await index(db, 'maintenance_windows', 'endsAt').execute();
}
