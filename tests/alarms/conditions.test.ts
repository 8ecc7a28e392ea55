import { expect, test } from 'vitest';
import { startAlarms } from '../support/alarms.ts';
import { verify } from '../support/cli.ts';
import { DAY, HOUR, iso, MINUTE } from '../support/manual-clock.ts';

test('repeats of a condition are one alarm, counted, and clearing it is not handling it', async () => {
  const { alarms, clock, folder, handle, lock, told } = await startAlarms();
  await lock.alarm('flood');
  await lock.alarm('flood');
  expect(await alarms(`deviceId=${lock.id}`)).toMatchObject([
    {
      type: 'flood',
      active: true,
      count: 2,
      level: 'critical',
      status: 'pending',
      lockId: lock.id,
    },
  ]);
  await lock.alarm('flood', false);
  const [alarm] = await alarms();
  expect(alarm).toMatchObject({
    active: false,
    status: 'pending',
    processed: false,
    clearedAt: iso(clock.now()),
  });

  await handle('process', alarm, { opinion: 'Mopped up' });
  expect(await alarms()).toMatchObject([
    {
      status: 'lifted',
      processed: true,
      opinion: 'Mopped up',
      processorName: expect.any(String),
      processedAt: iso(clock.now()),
    },
  ]);
  expect(told()).toEqual(['flood raised', 'flood cleared']);
  expect((await verify(folder)).code).toBe(0);
});

test('an alarm that is processed while it lasts is lifted when it clears, and a return much later is a new one', async () => {
  const { alarms, handle, lock, pass } = await startAlarms();
  await lock.alarm('smoke');
  await handle('process', (await alarms())[0], { opinion: 'Dust' });
  expect(await alarms()).toMatchObject([{ status: 'accessed', active: true }]);
  await lock.alarm('smoke', false);
  expect(await alarms()).toMatchObject([{ status: 'lifted' }]);
  await lock.alarm('smoke');
  expect(await alarms()).toMatchObject([{ status: 'accessed', count: 2, opinion: 'Dust' }]);
  await lock.alarm('smoke', false);
  await pass(HOUR);
  await lock.alarm('smoke');
  expect(await alarms()).toMatchObject([
    { status: 'pending', count: 1 },
    { status: 'lifted', count: 2 },
  ]);
});

test('a status and the event that says the same are one occurrence, and heartbeats are none', async () => {
  const { alarms, lock, told } = await startAlarms();
  const status = (fields) => lock.device.status({ epoch: 1, ...fields });
  await status({ flood: true, lastSeq: 1, battery: 80 });
  await lock.alarm('flood');
  await status({ flood: true, lastSeq: 1 });
  await status({ lastSeq: 1 });
  expect(await alarms()).toMatchObject([{ active: true, count: 1, battery: 80 }]);
  await status({ flood: false, lastSeq: 2 });
  expect(told()).toEqual(['flood raised', 'flood cleared']);
});

test.each([
  [[1, 2], false],
  [[2, 1], false],
  [[3, 1, 2], true],
  [[2, 3, 1, 3, 2], true],
])(
  'events that arrive in the order %j leave the newest in force, and none is lost or told twice',
  async (order, active) => {
    const { alarms, clock, lock, told } = await startAlarms();
    const ts = clock.now() - 3 * DAY;
    for (const seq of order)
      await lock.device.event(seq, 'alarm', {
        alarm: 'vibration',
        active: seq !== 2,
        ts: ts + seq,
      });
    expect(await alarms()).toMatchObject([
      { active, count: active ? 2 : 1, firstRaisedAt: iso(ts + 1) },
    ]);
    expect(told()).toEqual(['vibration raised', ...(active ? [] : ['vibration cleared'])]);
  },
);

test('each thing that a lock reports has its type, and a name that is not known stays text', async () => {
  const { alarms, lock } = await startAlarms();
  await lock.device.status({ temperature: 61, humidity: 97, battery: 9 });
  const names = [
    'jam',
    'tilt',
    'box-open',
    'high-temperature',
    'high-humidity',
    'low-battery',
    'power-lost',
  ];
  for (const name of [...names, 'offline']) await lock.alarm(name);
  const byType = Object.fromEntries((await alarms()).map((alarm) => [alarm.type, alarm]));
  expect(Object.keys(byType).sort()).toEqual([...names, 'other'].sort());
  expect(byType).toMatchObject({
    'high-temperature': { value: 61, unit: '°C', title: 'High temperature' },
    'low-battery': { value: 9, battery: 9 },
    other: { title: 'offline' },
  });
  await lock.event('locked');
  expect(await alarms('type=jam')).toMatchObject([{ active: false }]);
});

test('a forced door clears when it shuts, and an illegal opening lasts until it is processed', async () => {
  const { admin, alarms, handle, lock } = await startAlarms();
  await lock.event('locked');
  await lock.event('door-opened');
  const [record] = await admin.list('/open-records');
  expect(await alarms()).toMatchObject([
    { type: 'forced-door', active: true, recordId: record.id },
  ]);
  await lock.event('door-closed');
  expect(await alarms()).toMatchObject([{ active: false, status: 'pending' }]);

  await lock.event('unlocked', { keyNo: 'NOBODYS1' });
  await lock.event('locked');
  const [illegal] = await alarms('type=illegal-opening');
  expect(illegal).toMatchObject({ active: true, detail: expect.stringMatching(/key/i) });
  await handle('process', illegal, { opinion: 'Reported' });
  await lock.event('unlocked', { keyNo: 'NOBODYS1' });
  expect(await alarms('type=illegal-opening')).toMatchObject([
    { status: 'pending' },
    { status: 'lifted' },
  ]);
});

test('a forced door is abnormal, though it is shut again, until somebody has dealt with its alarm', async () => {
  const { admin, alarms, handle, lock } = await startAlarms();
  await lock.event('locked');
  expect(await admin.list('/locks?abnormal=true')).toEqual([]);
  await lock.event('door-opened');
  await lock.event('door-closed');
  expect(await admin.list('/locks?abnormal=true')).toMatchObject([{ forced: true }]);
  expect(await admin.read('/locks/summary')).toMatchObject({ abnormal: 1 });
  await handle('process', (await alarms())[0], { opinion: 'The wind' });
  expect(await admin.list('/locks')).toMatchObject([{ forced: false, abnormal: false }]);
});

test('illegal openings that go on are told again half an hour after their review', async () => {
  const { alarms, handle, lock, pass, told } = await startAlarms();
  const intrude = async () => {
    await lock.event('unlocked', { keyNo: 'NOBODYS1' });
    await lock.event('locked');
    return (await alarms('type=illegal-opening'))[0];
  };
  await handle('acknowledge', await intrude());
  await pass(20 * MINUTE);
  expect(await intrude()).toMatchObject({ status: 'accessed', count: 2 });
  await pass(20 * MINUTE);
  expect(await intrude()).toMatchObject({ status: 'pending', count: 3 });
  expect(told()).toEqual(['illegal-opening raised', 'illegal-opening raised']);
});

test('a lost key that opens a lock which was cut off is an alarm once the lock returns', async () => {
  const { admin, cut, dock, grant, onlineLock, tryAt, until, worker } = await startAlarms();
  const lock = await onlineLock();
  await grant();
  await dock.sync(worker.key);
  await cut(lock);
  await admin.post(`/keys/${worker.key.id}/report-lost`);
  expect(tryAt(lock, worker.key)).toBe('opened');
  await lock.connect();
  await until('/alarms?type=illegal-opening', {
    items: [{ deviceId: lock.id, detail: expect.stringMatching(/lost/) }],
  });
});

test('five refusals in ten minutes are an alarm, and five in an hour are not', async () => {
  const { alarms, lock, pass } = await startAlarms();
  const refuse = () =>
    lock.event('refused', { reason: 'expired', method: 'key', keyNo: 'K0000009' });
  for (let tries = 0; tries < 5; tries++) {
    await pass(11 * MINUTE);
    await refuse();
  }
  for (let tries = 0; tries < 3; tries++) await refuse();
  expect(await alarms()).toEqual([]);
  await refuse();
  await refuse();
  expect(await alarms()).toMatchObject([{ type: 'repeated-refusals', count: 2 }]);
});

test('a door that stays open is an alarm after its timeout, which a restart does not begin again', async () => {
  const box = await startAlarms();
  const { alarms, lock, pass, told } = box;
  await lock.device.status({ door: 'open' });
  await pass(2 * MINUTE);
  await box.restart();
  await lock.reconnect();
  await lock.device.status({ door: 'open' });
  await pass(MINUTE - 1000);
  expect(await alarms()).toEqual([]);
  await pass(2000);
  expect(await alarms()).toMatchObject([{ type: 'door-open', active: true }]);
  await lock.alarm('door-open');
  await lock.event('door-closed');
  expect(await alarms()).toMatchObject([{ count: 1, status: 'lifted' }]);
  expect(told()).toEqual(['door-open raised', 'door-open cleared']);
});

test('a lock’s parameter configuration gives its door’s timeout, shorter or longer', async () => {
  const { addReporter, admin, alarms, lock: quick, pass } = await startAlarms();
  const slow = await addReporter();
  for (const [lock, doorOpenTimeoutMin] of [
    [quick, 1],
    [slow, 10],
  ]) {
    const { id } = await admin.post('/parameter-configurations', {
      name: lock.deviceNo,
      doorOpenTimeoutMin,
    });
    await admin.post('/parameter-devices/sync', { ids: [lock.id], configurationId: id });
    await lock.device.status({ door: 'open' });
  }
  await pass(MINUTE + 1000);
  expect(await alarms()).toMatchObject([{ type: 'door-open', deviceId: quick.id }]);
  await pass(9 * MINUTE - 2000);
  expect(await alarms()).toHaveLength(1);
  await pass(2000);
  expect(await alarms(`deviceId=${slow.id}`)).toMatchObject([{ type: 'door-open' }]);
});

test('a device that is put out of use, and a type that is turned off, leave nothing active', async () => {
  const { addReporter, admin, alarms, lock } = await startAlarms();
  const other = await addReporter();
  await lock.alarm('flood');
  await other.alarm('tilt');
  await other.alarm('smoke');
  await admin.patch(`/locks/${lock.id}`, { status: 'disabled' });
  await admin.patch('/alarm-types/tilt', { enabled: false });
  await other.alarm('tilt');
  expect(await alarms('active=true')).toMatchObject([{ type: 'smoke' }]);
  await admin.patch('/alarm-types/jam', { level: 'warning' });
  await other.alarm('jam');
  expect(await alarms('type=jam')).toMatchObject([{ level: 'warning' }]);
});

test('of two people who process one alarm at once, one is told that it is done', async () => {
  const { addUser, admin, alarms, lock } = await startAlarms();
  const colleague = await addUser({ marks: ['alarms:handle'] });
  await lock.alarm('flood');
  const ids = (await alarms()).map(({ id }) => id);
  const outcomes = await Promise.all(
    [admin, colleague].map((user, place) =>
      user.outcome('POST', '/alarms/process', { ids, opinion: `Opinion ${place}` }),
    ),
  );
  expect(outcomes.toSorted()).toEqual(['200', '409 wrong-state']);
  expect(await alarms()).toMatchObject([{ opinion: `Opinion ${outcomes.indexOf('200')}` }]);
  expect(await admin.list('/operations?action=alarm-processed')).toHaveLength(1);
});

test('an alarm that its device never clears can be lifted, and returns if it is still reported', async () => {
  const { alarms, handle, lock, pass } = await startAlarms();
  await lock.device.status({ flood: true });
  await handle('process', (await alarms())[0], { opinion: 'Sensor removed', lift: true });
  expect(await alarms()).toMatchObject([{ status: 'lifted' }]);
  await pass(HOUR);
  await lock.device.status({ flood: true });
  expect(await alarms('current=true')).toMatchObject([{ status: 'pending', active: true }]);
});
