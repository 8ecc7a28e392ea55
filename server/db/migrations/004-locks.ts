import { index, liveByAge, owned, type Schema, synced, table, uniqueAmongLive } from './columns.ts';

export async function up(db: Schema) {
  await gateways(db);
  await locks(db);
  await reports(db);
  await outages(db);
}

async function gateways(db: Schema) {
  await table(db, 'gateways', {
    ...owned,
    deviceNo: ['text', 'required'],
    name: ['text', 'optional'],
    siteId: ['text', { references: 'sites' }],
    cabinetId: ['text', { references: 'cabinets', optional: true }],
    sim: ['text', 'optional'],
    remark: ['text', 'optional'],
    secretHash: ['text', 'required'],
    status: ['text', 'required'],
  }).execute();
  await uniqueAmongLive(db, 'gateways', 'deviceNo');
  for (const column of ['siteId', 'createdAt']) await index(db, 'gateways', column).execute();

  await table(db, 'gateway_states', {
    gatewayId: ['text', 'key'],
    online: ['integer', 'required'],
    lastSeenAt: ['bigint', 'optional'],
    setAsideCount: ['bigint', 'required'],
    readingsAt: ['bigint', 'optional'],
    buffered: ['bigint', 'optional'],
    power: ['text', 'optional'],
    dualPower: ['text', 'optional'],
    builtInPower: ['text', 'optional'],
    battery: ['double precision', 'optional'],
    di: ['text', 'optional'],
    do: ['text', 'optional'],
    firmware: ['text', 'optional'],
    ioVersion: ['bigint', 'optional'],
  }).execute();
}

async function locks(db: Schema) {
  await table(db, 'lock_models', {
    ...owned,
    name: ['text', 'required'],
    type: ['text', 'required'],
    bluetooth: ['integer', 'flag'],
    manufacturer: ['text', 'optional'],
    remark: ['text', 'optional'],
  }).execute();
  await uniqueAmongLive(db, 'lock_models', 'name');

  await table(db, 'manifests', {
    ...owned,
    batch: ['text', 'required'],
    customerId: ['text', { references: 'customers', optional: true }],
    version: ['text', 'optional'],
    features: ['text', 'optional'],
    shippedAt: ['bigint', 'optional'],
    address: ['text', 'optional'],
    consignee: ['text', 'optional'],
    phone: ['text', 'optional'],
    logisticsNo: ['text', 'optional'],
    remark: ['text', 'optional'],
  }).execute();
  await uniqueAmongLive(db, 'manifests', 'batch');

  await table(db, 'locks', {
    ...owned,
    deviceNo: ['text', 'required'],
    name: ['text', 'optional'],
    siteId: ['text', { references: 'sites', optional: true }],
    type: ['text', 'required'],
    modelId: ['text', { references: 'lock_models', optional: true }],
    cabinetId: ['text', { references: 'cabinets', optional: true }],
    gatewayId: ['text', { references: 'gateways', optional: true }],
    passive: ['integer', 'flag'],
    manifestId: ['text', { references: 'manifests', optional: true }],
    sim: ['text', 'optional'],
    imei: ['text', 'optional'],
    remark: ['text', 'optional'],
    secretHash: ['text', 'required'],
    eventKey: ['text', 'required'],
    status: ['text', 'required'],
    installState: ['text', 'required'],
    claimerId: ['text', 'optional'],
    claimedAt: ['bigint', 'optional'],
    installerId: ['text', 'optional'],
    installedAt: ['bigint', 'optional'],
    acceptedAt: ['bigint', 'optional'],
    replacesId: ['text', 'optional'],
    replacedById: ['text', 'optional'],
    startedAt: ['bigint', 'optional'],
    longitude: ['double precision', 'optional'],
    latitude: ['double precision', 'optional'],
    accuracyM: ['double precision', 'optional'],
    offSiteM: ['double precision', 'optional'],
    photoAt: ['bigint', 'optional'],
    testedAt: ['bigint', 'optional'],
    returnNote: ['text', 'optional'],
  }).execute();
  await uniqueAmongLive(db, 'locks', 'deviceNo');
  await liveByAge(db, 'locks');
  for (const column of ['deviceNo', 'siteId', 'modelId', 'cabinetId', 'manifestId', 'gatewayId'])
    await index(db, 'locks', column).execute();

  await table(db, 'lockdown_orders', {
    lockId: ['text', 'key'],
    active: ['integer', 'required'],
    number: ['bigint', 'required'],
  }).execute();
  await table(db, 'io_configurations', {
    deviceId: ['text', 'required'],
    version: ['bigint', 'required'],
    channels: ['text', 'required'],
  })
    .addPrimaryKeyConstraint('io_configurations_key', ['deviceId', 'version'])
    .execute();
}

async function reports(db: Schema) {
  await table(db, 'rejected_connections', {
    id: ['text', 'key'],
    clientId: ['text', 'required'],
    cause: ['text', 'required'],
    address: ['text', 'required'],
    attempts: ['bigint', 'required'],
    firstAt: ['bigint', 'required'],
    lastAt: ['bigint', 'required'],
  }).execute();
  await index(db, 'rejected_connections', 'clientId', 'cause').unique().execute();
  await index(db, 'rejected_connections', 'lastAt').execute();

  await table(db, 'lock_states', {
    lockId: ['text', 'key'],
    online: ['integer', 'required'],
    lockState: ['text', 'required'],
    doorState: ['text', 'required'],
    stateAt: ['bigint', 'optional'],
    stateEpoch: ['bigint', 'required'],
    stateSeq: ['bigint', 'required'],
    lastSeenAt: ['bigint', 'optional'],
    sleepsUntil: ['bigint', 'optional'],
    missingEvents: ['bigint', 'required'],
    setAsideCount: ['bigint', 'required'],
    numbersReused: ['integer', 'required'],
  }).execute();
  await table(db, 'lock_readings', {
    lockId: ['text', 'key'],
    readingsAt: ['bigint', 'optional'],
    battery: ['double precision', 'optional'],
    temperature: ['double precision', 'optional'],
    temperatureStatus: ['text', 'optional'],
    humidity: ['double precision', 'optional'],
    flood: ['integer', 'optional'],
    smoke: ['integer', 'optional'],
    box: ['text', 'optional'],
    power: ['text', 'optional'],
    builtInPower: ['text', 'optional'],
    dualPower: ['text', 'optional'],
    fan: ['text', 'optional'],
    meter: ['double precision', 'optional'],
    switch: ['text', 'optional'],
    di: ['text', 'optional'],
    do: ['text', 'optional'],
    runningS: ['bigint', 'optional'],
    heartbeatS: ['integer', 'optional'],
    firmware: ['text', 'optional'],
    clockSkewS: ['bigint', 'optional'],
    clockWrong: ['integer', 'optional'],
    timeTrusted: ['integer', 'optional'],
    listVersion: ['bigint', 'optional'],
    lockedDown: ['integer', 'optional'],
    lockdownOrder: ['bigint', 'optional'],
    ioVersion: ['bigint', 'optional'],
    asOf: ['text', 'required'],
  }).execute();

  await table(db, 'event_ledgers', {
    key: ['text', 'key'],
    document: ['text', 'required'],
  }).execute();
  await table(db, 'event_gaps', {
    id: ['text', 'key'],
    lockId: ['text', 'required'],
    epoch: ['bigint', 'required'],
    fromSeq: ['bigint', 'required'],
    toSeq: ['bigint', 'required'],
    lost: ['integer', 'required'],
    noticedAt: ['bigint', 'required'],
  }).execute();
  await index(db, 'event_gaps', 'lockId').execute();
  await index(db, 'event_gaps', 'noticedAt').execute();

  await table(db, 'set_aside_messages', {
    id: ['text', 'key'],
    deviceId: ['text', 'required'],
    siteId: ['text', 'required'],
    number: ['bigint', 'required'],
    receivedAt: ['bigint', 'required'],
    cause: ['text', 'required'],
    fields: ['text', 'optional'],
    topic: ['text', 'required'],
    payload: ['text', 'required'],
  }).execute();
  await index(db, 'set_aside_messages', 'deviceId', 'number').execute();
  await index(db, 'set_aside_messages', 'receivedAt').execute();
}

async function outages(db: Schema) {
  await table(db, 'outages', {
    ...synced,
    deviceId: ['text', 'required'],
    siteId: ['text', 'required'],
    cause: ['text', 'required'],
    lastHeardAt: ['bigint', 'optional'],
    startedAt: ['bigint', 'required'],
    endedAt: ['bigint', 'optional'],
  }).execute();
  await index(db, 'outages', 'startedAt').execute();
  await index(db, 'outages', 'deviceId', 'endedAt').execute();
  for (const column of ['siteId', 'cause'])
    await index(db, 'outages', column, 'startedAt').execute();

  await table(db, 'late_events', {
    id: ['text', 'key'],
    lockId: ['text', 'required'],
    siteId: ['text', 'required'],
    epoch: ['bigint', 'required'],
    seq: ['bigint', 'required'],
    type: ['text', 'required'],
    happenedAt: ['bigint', 'required'],
    receivedAt: ['bigint', 'required'],
    via: ['text', 'required'],
    carrierNo: ['text', 'optional'],
  }).execute();
  await index(db, 'late_events', 'happenedAt').execute();
  for (const column of ['lockId', 'siteId'])
    await index(db, 'late_events', column, 'happenedAt').execute();
}
