import { index, owned, type Schema, table, uniqueAmongLive } from './columns.ts';

export async function up(db: Schema) {
  await table(db, 'locks', {
    ...owned,
    deviceNo: ['text', 'required'],
    name: ['text', 'optional'],
    siteId: ['text', { references: 'sites' }],
    type: ['text', 'required'],
    model: ['text', 'optional'],
    sim: ['text', 'optional'],
    imei: ['text', 'optional'],
    remark: ['text', 'optional'],
    secretHash: ['text', 'required'],
  }).execute();
  await uniqueAmongLive(db, 'locks', 'deviceNo');
  await index(db, 'locks', 'deviceNo').execute();
  await index(db, 'locks', 'siteId').execute();
  await index(db, 'locks', 'createdAt').execute();

  await table(db, 'lock_states', {
    lockId: ['text', 'key'],
    online: ['integer', 'required'],
    lockState: ['text', 'required'],
    doorState: ['text', 'required'],
    stateAt: ['bigint', 'optional'],
    stateEpoch: ['bigint', 'required'],
    stateSeq: ['bigint', 'required'],
    lastSeenAt: ['bigint', 'optional'],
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
    lockId: ['text', 'required'],
    siteId: ['text', 'required'],
    number: ['bigint', 'required'],
    receivedAt: ['bigint', 'required'],
    cause: ['text', 'required'],
    fields: ['text', 'optional'],
    topic: ['text', 'required'],
    payload: ['text', 'required'],
  }).execute();
  await index(db, 'set_aside_messages', 'lockId', 'number').execute();
  await index(db, 'set_aside_messages', 'receivedAt').execute();
}
