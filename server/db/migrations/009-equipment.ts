import { index, liveByAge, owned, type Schema, table, uniqueAmongLive } from './columns.ts';

export async function up(db: Schema) {
  await controllers(db);
  await readings(db);
  await attachments(db);
}

async function controllers(db: Schema) {
  await table(db, 'profiles', {
    ...owned,
    name: ['text', 'required'],
    nameEn: ['text', 'required'],
    kind: ['text', 'required'],
    protocol: ['text', 'required'],
    evidence: ['text', 'required'],
    note: ['text', 'required'],
    noteEn: ['text', 'required'],
    port: ['integer', 'optional'],
    address: ['integer', 'optional'],
    baud: ['integer', 'optional'],
    authenticated: ['integer', 'flag'],
    pointCount: ['integer', 'required'],
    builtIn: ['integer', 'flag'],
    definition: ['text', 'optional'],
  }).execute();

  await table(db, 'controllers', {
    ...owned,
    deviceNo: ['text', 'required'],
    name: ['text', 'optional'],
    siteId: ['text', { references: 'sites' }],
    profile: ['text', { references: 'profiles' }],
    transport: ['text', 'required'],
    host: ['text', 'optional'],
    port: ['integer', 'optional'],
    serialPath: ['text', 'optional'],
    baud: ['integer', 'optional'],
    parity: ['text', 'optional'],
    stopBits: ['integer', 'optional'],
    address: ['integer', 'optional'],
    version: ['text', 'optional'],
    snmpVersion: ['text', 'optional'],
    snmpUser: ['text', 'optional'],
    authProtocol: ['text', 'optional'],
    privProtocol: ['text', 'optional'],
    credentials: ['text', 'optional'],
    credentialsAt: ['bigint', 'optional'],
    timeoutMs: ['integer', 'required'],
    pollS: ['integer', 'required'],
    status: ['text', 'required'],
    remark: ['text', 'optional'],
  }).execute();
  await uniqueAmongLive(db, 'controllers', 'deviceNo');
  await liveByAge(db, 'controllers');
  for (const column of ['siteId', 'profile', 'serialPath'])
    await index(db, 'controllers', column).execute();
  await index(db, 'controllers', 'port').execute();
}

async function readings(db: Schema) {
  const ofController = { controllerId: ['text', 'required'] as ['text', 'required'] };
  await table(db, 'controller_states', {
    controllerId: ['text', 'key'],
    online: ['integer', 'required'],
    fault: ['text', 'optional'],
    faultCode: ['integer', 'optional'],
    lastSeenAt: ['bigint', 'optional'],
    readings: ['text', 'required'],
    namings: ['text', 'required'],
    outputs: ['text', 'required'],
    alarming: ['integer', 'flag'],
  }).execute();

  await table(db, 'controller_settings', {
    ...ofController,
    point: ['text', 'required'],
    intended: ['double precision', 'required'],
    at: ['bigint', 'required'],
  })
    .addPrimaryKeyConstraint('controller_settings_key', ['controllerId', 'point'])
    .execute();

  await table(db, 'reading_polls', {
    ...ofController,
    at: ['bigint', 'required'],
    goodForMs: ['integer', 'required'],
    readings: ['text', 'required'],
  })
    .addPrimaryKeyConstraint('reading_polls_key', ['controllerId', 'at'])
    .execute();

  await table(db, 'reading_hours', {
    ...ofController,
    at: ['bigint', 'required'],
    points: ['text', 'required'],
  })
    .addPrimaryKeyConstraint('reading_hours_key', ['controllerId', 'at'])
    .execute();

  await table(db, 'controller_events', {
    id: ['text', 'key'],
    at: ['bigint', 'required'],
    ...ofController,
    siteId: ['text', 'required'],
    type: ['text', 'required'],
    name: ['text', 'required'],
    nameEn: ['text', 'required'],
    oid: ['text', 'optional'],
    details: ['text', 'optional'],
  }).execute();
  await index(db, 'controller_events', 'at').execute();
  for (const column of ['controllerId', 'siteId'])
    await index(db, 'controller_events', column, 'at').execute();
}

async function attachments(db: Schema) {
  await table(db, 'relays', {
    ...owned,
    number: ['text', 'required'],
    name: ['text', 'required'],
    controllerId: ['text', { references: 'controllers' }],
    doNo: ['integer', 'required'],
    pulseS: ['double precision', 'required'],
    status: ['text', 'required'],
    remark: ['text', 'optional'],
  }).execute();
  await uniqueAmongLive(db, 'relays', 'number');
  await index(db, 'relays', 'controllerId', 'doNo').execute();

  const locks = db.schema.alterTable('locks');
  await locks.addColumn('relayId', 'text', (column) => column.references('relays.id')).execute();
  await locks.addColumn('doorInverted', 'integer', (flag) => flag.notNull().defaultTo(0)).execute();
  for (const name of ['doorInput', 'exitInput']) await locks.addColumn(name, 'integer').execute();
  await index(db, 'locks', 'relayId').where('relayId', 'is not', null).execute();

  await table(db, 'fingerprints', {
    ...owned,
    accountId: ['text', { references: 'accounts' }],
    controllerId: ['text', { references: 'controllers' }],
    slot: ['integer', 'required'],
    state: ['text', 'required'],
    presses: ['integer', 'required'],
    needed: ['integer', 'optional'],
    why: ['text', 'optional'],
  }).execute();
  for (const column of ['accountId', 'controllerId'])
    await index(db, 'fingerprints', column).execute();
}
