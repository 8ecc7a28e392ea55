import { sql } from 'kysely';
import { alike, index, type Schema, synced, table } from './columns.ts';

export async function up(db: Schema) {
  await rollups(db);
  await measurements(db);
  await findings(db);
  await index(db, 'alarms', 'firstRaisedAt').execute();
  await index(db, 'outages', 'endedAt', 'startedAt').execute();
  await index(db, 'controller_states', 'alarming').where('alarming', '=', sql.lit(1)).execute();
  // All that a site's health needs of its locks, whose rows are wide.
  await index(
    db,
    'locks',
    'siteId',
    'status',
    'installState',
    'passive',
    'deletedAt',
    'id',
  ).execute();
  await index(db, 'sign_ins', 'leftAt').where('leftAt', 'is', null).execute();
}

async function rollups(db: Schema) {
  await table(db, 'rollups', {
    series: ['text', 'required'],
    ...alike('bigint', 'required', 'startsAt until'),
    layout: ['text', 'required'],
    claim: ['text', 'optional'],
    // The largest last, so that it is not read on the way to the others.
    ...alike('bytea', 'optional', 'byCell bySite detail'),
  })
    .addPrimaryKeyConstraint('rollups_key', ['series', 'startsAt'] as never[])
    .execute();
  await table(db, 'site_slots', {
    siteId: ['text', 'key'],
    slot: ['integer', 'required'],
  }).execute();
  await index(db, 'site_slots', 'slot').unique().execute();
}

async function measurements(db: Schema) {
  await table(db, 'service_spans', {
    id: ['text', 'key'],
    ...alike('text', 'required', 'deviceId siteId'),
    startedAt: ['bigint', 'required'],
    endedAt: ['bigint', 'optional'],
  }).execute();
  await index(db, 'service_spans', 'deviceId', 'endedAt').execute();
  await index(db, 'service_spans', 'siteId', 'startedAt', 'endedAt').execute();
  await index(db, 'service_spans', 'startedAt').execute();

  await table(db, 'meter_marks', {
    deviceId: ['text', 'key'],
    ...alike('bigint', 'required', 'at wh'),
  }).execute();
  await table(db, 'energy_days', {
    id: ['text', 'key'],
    ...alike('text', 'required', 'deviceId siteId day'),
    wh: ['bigint', 'required'],
    estimated: ['integer', 'flag'],
  }).execute();
  await index(db, 'energy_days', 'day').execute();
  await index(db, 'energy_days', 'siteId', 'day').execute();
  await index(db, 'energy_days', 'deviceId').execute();
}

async function findings(db: Schema) {
  await table(db, 'unexamined_openings', { recordId: ['text', 'key'] }).execute();
  await table(db, 'battery_levels', {
    lockId: ['text', 'required'],
    at: ['bigint', 'required'],
    percent: ['double precision', 'required'],
  })
    .addPrimaryKeyConstraint('battery_levels_key', ['lockId', 'at'] as never[])
    .execute();
  await table(db, 'clock_faults', {
    lockId: ['text', 'key'],
    ...alike('bigint', 'required', 'firstAt lastAt worstS reports'),
  }).execute();

  await table(db, 'findings', {
    ...synced,
    ...alike('text', 'required', 'key rule siteId deviceId deviceNo evidence status'),
    ...alike('text', 'optional', 'userId keyId recordId otherRecordId otherSiteId reviewerId note'),
    ...alike('bigint', 'required', 'at foundAt'),
    reviewedAt: ['bigint', 'optional'],
    holds: ['integer', 'flag'],
  }).execute();
  await index(db, 'findings', 'at').execute();
  await index(db, 'findings', 'key').execute();
  for (const column of ['status', 'rule', 'siteId'])
    await index(db, 'findings', column, 'at').execute();
  await index(db, 'findings', 'status', 'rule', 'siteId', 'deletedAt').execute();
  await index(db, 'findings', 'holds').where('holds', '=', sql.lit(1)).execute();
}
