import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { storedBytes } from '../support/folders.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../support/manual-clock.ts';
import { SECRET, startNotifying, startReceiver } from '../support/notifications.ts';

const hookAt = ({ origin }) => ({ url: `${origin}/hook?token=url-token`, secret: SECRET });
const noticesAt = ({ requests }) => requests.flatMap(({ body }) => JSON.parse(body).notices);

test('a webhook is signed, keeps its id and its order through failures and a restart, and holds up no other', async () => {
  const box = await startNotifying();
  const { admin, alarms, clock, lock, log, route, wait } = box;
  const [silent, working] = [await startReceiver(() => undefined), await startReceiver()];
  const slow = await route('webhook', hookAt(silent), { onCleared: true });
  await route('webhook', hookAt(working));
  await lock.alarm('flood');
  await expect.poll(() => [silent.requests.length, working.requests.length]).toEqual([1, 1]);
  await expect.poll(() => log('status=sent')).toHaveLength(1);
  await lock.alarm('flood', false);

  const { headers, body } = working.requests[0];
  const signed = `${headers['x-sitewarden-timestamp']}.${body}`;
  const signature = createHmac('sha256', SECRET).update(signed).digest('hex');
  expect(headers['x-sitewarden-signature']).toBe(`sha256=${signature}`);
  expect(Number(headers['x-sitewarden-timestamp'])).toBe(clock.now() / SECOND);
  const [{ id: alarmId }] = await alarms();
  expect(JSON.parse(body)).toMatchObject({
    id: headers['x-sitewarden-delivery'],
    notices: [{ alarmId, kind: 'raised', type: 'flood', device: { number: lock.deviceNo } }],
  });

  await box.restart(() => {
    silent.answer = () => [503, 'Down for url-token'];
  });
  await box.sent();
  const [first] = await log(`channelId=${slow.id}&kind=raised&alarmId=${alarmId}`);
  expect(first).toMatchObject({ status: 'retrying', detail: 'HTTP 503 Down for •••' });
  expect((await admin.read(`/notification-channels/${slow.id}`)).state).toBe('failing');
  silent.answer = () => [204];
  await wait(20 * SECOND);
  expect(noticesAt(silent).map(({ kind }) => kind)).toEqual([
    'raised',
    'raised',
    'raised',
    'cleared',
  ]);
  expect(new Set(silent.requests.slice(0, 3).map((request) => request.body)).size).toBe(1);
  expect(Buffer.concat(storedBytes(box.folder)).toString('latin1')).not.toMatch(
    /url-token|SEC-a-secret/,
  );
});

test('a redirect is not followed, silence and endless replies end, and what has failed can be sent again', async () => {
  const { admin, announce, clock, log, route, sent, tryOut, wait } = await startNotifying();
  const elsewhere = await startReceiver();
  const receiver = await startReceiver(() => [307, '', { location: elsewhere.origin }]);
  const channel = await route('webhook', hookAt(receiver));
  await announce([{}]);
  await sent();
  const [{ id, ...failed }] = await log();
  expect(failed).toMatchObject({ status: 'failed', cause: 'redirected', attempts: 1 });
  expect(elsewhere.requests).toEqual([]);

  receiver.answer = () => [500, 'x'.repeat(200_000), { 'content-length': 1e9 }];
  await admin.post('/deliveries/retry', { ids: [id] });
  await wait(3 * HOUR);
  expect(await log()).toMatchObject([{ status: 'failed', cause: 'refused', attempts: 30 }]);

  receiver.answer = () => undefined;
  const outcome = tryOut(channel);
  await expect.poll(() => receiver.requests.length).toBe(32);
  clock.advance(15 * SECOND);
  expect(await outcome).toBe('No answer in time');

  receiver.answer = () => [200];
  await admin.post('/deliveries/retry', { ids: [id] });
  await sent();
  expect(await log()).toMatchObject([{ status: 'sent' }]);
  expect(await admin.outcome('POST', '/deliveries/retry', { ids: [id] })).toBe('409 wrong-state');
  receiver.close();
  expect(await tryOut(channel)).toMatch(/^Nothing listens on this port/);
});

test('a storm of 10,000 notices reaches a webhook whole, the most serious first', async () => {
  const { admin, announce, route, wait } = await startNotifying();
  const receiver = await startReceiver();
  await route('webhook', { ...hookAt(receiver), gatherS: 30 });
  for (let batch = 0; batch < 20; batch++)
    await announce(Array(500).fill({ level: batch === 19 ? 'critical' : 'minor' }));
  await wait(29 * SECOND);
  expect(receiver.requests).toEqual([]);
  await wait(MINUTE);
  const notices = noticesAt(receiver);
  expect([notices.length, new Set(notices.map(({ alarmId }) => alarmId)).size]).toEqual([
    10_000, 10_000,
  ]);
  expect(notices.findLastIndex(({ level }) => level === 'critical')).toBe(499);
  expect((await admin.list('/notification-channels'))[0].waiting).toBe(0);
});

test('outside its hours a notice waits, and goes only if its alarm still matters', async () => {
  // It is Monday, 16:00 there.
  const box = await startNotifying({ timeZone: 'Asia/Shanghai' });
  const { lock, log, route, wait } = box;
  const receiver = await startReceiver();
  await route('webhook', hookAt(receiver), { hours: 'Mon 18:00-20:00', onCleared: true });
  for (const active of [true, false, true]) await lock.alarm('tilt', active);
  for (const active of [true, false]) await lock.alarm('vibration', active);
  for (const active of [true, false]) await lock.alarm('flood', active);
  await wait(2 * HOUR - SECOND);
  expect(await log('status=held')).toHaveLength(7);
  await wait(SECOND);
  expect(noticesAt(receiver).map(({ type, kind }) => `${type} ${kind}`)).toEqual([
    'flood raised',
    'flood cleared',
    'tilt raised',
  ]);
  expect(await log('status=dropped&cause=out-of-date')).toHaveLength(4);

  await box.restart(() => box.clock.jump(181 * DAY));
  await box.sent();
  const stored = await box.appliance.core.reads.selectFrom('deliveries').select('status').execute();
  expect(stored.filter(({ status }) => status !== 'held')).toEqual([]);
});

test('a notice that waited for its hours goes though its flapping alarm is clear just then', async () => {
  const { lock, route, wait } = await startNotifying({ timeZone: 'Asia/Shanghai' });
  const receiver = await startReceiver();
  await route('webhook', hookAt(receiver), { hours: 'Mon 16:05-20:00' });
  for (let toggle = 0; toggle < 10; toggle++) await lock.alarm('tilt', toggle % 2 === 0);
  await wait(300 * SECOND);
  expect(noticesAt(receiver)).toMatchObject([{ type: 'tilt', kind: 'raised', flapping: true }]);
});
