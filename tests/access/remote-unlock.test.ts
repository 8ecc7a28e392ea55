import { createPublicKey, verify } from 'node:crypto';
import { expect, test } from 'vitest';
import { backlogSent, letBoltMove, startTestAppliance } from '../support/appliance.ts';
import { journalOf, runSql } from '../support/folders.ts';
import { HOUR, iso, ManualClock, MINUTE, SECOND } from '../support/manual-clock.ts';
import { stallingProxy } from '../support/stalling-proxy.ts';

async function setUp(overrides = {}) {
  const box = await startTestAppliance(overrides);
  const lock = await box.admin.addLock();
  const unlock = () => box.admin.post(`/locks/${lock.id}/unlock`, { reason: 'Repair' });
  return { ...box, box, lock, unlock };
}

const eventsOf = (simulated) => [...simulated.firmware.log.pending()];

test('an unlock opens the lock, and its record says who, why, where and for how long', async () => {
  const { admin, clock, addUser, simulate, until } = await startTestAppliance();
  const district = await admin.post('/districts', { name: 'North' });
  const site = await admin.addSite({ name: 'Hill Road', districtId: district.id });
  const lock = await admin.addLock({ siteId: site.id });
  const operator = await addUser({
    name: 'Night operator',
    phone: '13800138000',
    marks: ['locks:unlock'],
  });
  const simulated = simulate(lock);
  await simulated.connect();
  const began = clock.now();

  const reply = await operator.send('POST', `/locks/${lock.id}/unlock`, {
    reason: 'Battery swap',
    admitted: 'Crew 2',
  });
  expect(reply.status).toBe(202);
  expect(reply.body.data.status).toBe('sent');
  await letBoltMove(simulated, clock);
  await expect
    .poll(() => operator.read(`/commands/${reply.body.data.id}`))
    .toMatchObject({ status: 'confirmed' });
  expect(await admin.read(`/locks/${lock.id}`)).toMatchObject({
    lockState: 'unlocked',
    doorState: 'closed',
  });

  simulated.act((firmware) => firmware.senseDoor(true));
  await until(`/locks/${lock.id}`, { doorState: 'open' });
  expect(await admin.list('/open-records')).toMatchObject([{ status: 'open', closedAt: null }]);

  clock.advance(20 * SECOND);
  simulated.act((firmware) => firmware.senseDoor(false));
  clock.advance(3 * SECOND);
  await until(`/locks/${lock.id}`, { lockState: 'locked', doorState: 'closed' });
  expect(await admin.list(`/open-records?lockId=${lock.id}`)).toMatchObject([
    {
      deviceNo: lock.deviceNo,
      districtName: 'North',
      siteName: 'Hill Road',
      keyNo: null,
      userName: 'Night operator',
      userPhone: '13800138000',
      admitted: 'Crew 2',
      reason: 'Battery swap',
      method: 'remote',
      type: 'unlock',
      illegal: false,
      status: 'closed',
      openedAt: iso(began + 600),
      doorOpenedAt: iso(began + 1000),
      doorClosedAt: iso(began + 21_000),
      closedAt: iso(began + 23_600),
      durationS: 23,
    },
  ]);
});

test('the command is signed over bytes that repeat its fields and name the device', async () => {
  const { admin, clock, lock, plainLock, unlock } = await setUp();
  const device = await plainLock(lock);
  await device.status({ boot: 'b1', uptimeMs: 5000 });
  clock.advance(2 * SECOND);
  const { id } = await unlock();

  const [{ kid, signed, sig, retain, ...fields }] = await device.drained();
  const setup = await admin.read('/locks/setup');
  const key = createPublicKey({
    key: { kty: 'OKP', crv: 'Ed25519', x: setup.publicKey },
    format: 'jwk',
  });
  const bytes = Buffer.from(signed, 'base64url');
  expect(verify(null, bytes, key, Buffer.from(sig, 'base64url'))).toBe(true);
  expect({ kid, retain }).toEqual({ kid: setup.kid, retain: false });
  expect(JSON.parse(bytes)).toEqual(fields);
  expect(fields).toEqual({
    type: 'unlock',
    deviceNo: lock.deviceNo,
    id,
    expiresAt: clock.now() + 10_000,
    boot: 'b1',
    notAfterUptimeMs: 17_000,
  });
});

test('an offline lock gets 409, and nothing waits for its return', async () => {
  const { admin, lock, plainLock } = await setUp();
  const reply = await admin.send('POST', `/locks/${lock.id}/unlock`, { reason: 'Repair' });
  expect([reply.status, reply.body.data.reason]).toEqual([409, 'device-offline']);
  expect(await (await plainLock(lock, { clean: false })).drained()).toEqual([]);
  expect(await admin.list('/commands')).toEqual([]);
});

test('a lock that is connected but not listening counts as out of reach', async () => {
  const { admin, lock, plainLock } = await setUp();
  await plainLock(lock, { subscribe: false });
  expect((await admin.send('POST', `/locks/${lock.id}/unlock`, { reason: 'Repair' })).status).toBe(
    409,
  );
});

test.each([{}, { reason: '  ' }, { reason: 'x'.repeat(201) }])(
  'no door opens without a usable reason: %j',
  async (body) => {
    const { admin, lock, plainLock } = await setUp();
    const device = await plainLock(lock);
    const reply = await admin.send('POST', `/locks/${lock.id}/unlock`, body);
    expect([reply.status, reply.body.data.errors[0].field]).toEqual([422, 'reason']);
    expect(await device.drained()).toEqual([]);
  },
);

test('a command that cannot be stored is not sent', async () => {
  const { admin, folder, lock, plainLock } = await setUp({ database: null });
  const device = await plainLock(lock);
  runSql(
    folder,
    "create trigger broken before insert on journal when new.type = 'command.sent' begin select raise(abort, 'disk'); end",
  );
  expect((await admin.send('POST', `/locks/${lock.id}/unlock`, { reason: 'Repair' })).status).toBe(
    500,
  );
  expect(await device.drained()).toEqual([]);
  expect(await admin.list('/commands')).toEqual([]);
});

test('a lock that acknowledges but does not move leaves no record, and the command ends unconfirmed', async () => {
  const { admin, clock, lock, plainLock, settled, unlock } = await setUp();
  const device = await plainLock(lock);
  const { id } = await unlock();
  expect(await device.drained()).toHaveLength(1);

  clock.advance(10 * SECOND - 1);
  await settled();
  expect((await admin.read(`/commands/${id}`)).status).toBe('sent');
  clock.advance(1);
  await settled();
  expect((await admin.read(`/commands/${id}`)).status).toBe('unconfirmed');
  expect(await admin.list('/open-records')).toEqual([]);
  expect((await admin.read(`/locks/${lock.id}`)).lockState).toBe('locked');
});

test.each([
  ['is right', 0],
  ['is two hours slow', -2 * HOUR],
])(
  'a command held up by a stalled link for 10 minutes never moves a lock whose clock %s',
  async (_, shift) => {
    const { admin, appliance, clock, lock, simulate, unlock, until } = await setUp();
    const link = await stallingProxy(appliance.mqttPort);
    const simulated = simulate(lock, { port: link.port });
    await simulated.connect();
    await expect.poll(() => simulated.firmware.time.trusted).toBe(true);
    await admin.read('/health');

    link.stall();
    const { id } = await unlock();
    await expect.poll(() => link.holding).toBe(true);
    simulated.act((firmware) => firmware.shiftClock(shift));
    clock.advance(10 * MINUTE);
    await until(`/locks/${lock.id}`, { online: false });
    link.restore();

    await expect
      .poll(() => eventsOf(simulated))
      .toMatchObject([{ type: 'refused', reason: 'expired' }]);
    await simulated.connect();
    await until(`/commands/${id}`, { status: 'unconfirmed', refusal: 'expired' });
    clock.advance(5 * SECOND);
    expect(simulated.firmware.log.lastSeq).toBe(1);
    expect(await admin.list('/open-records')).toEqual([]);
  },
);

test('one unlock gives one release, however often the appliance and the lock restart', async () => {
  const { admin, box, clock, lock, simulate, unlock } = await setUp();
  const simulated = simulate(lock);
  await simulated.connect();
  await unlock();
  await letBoltMove(simulated, clock);

  for (let round = 0; round < 3; round++) {
    await box.restart();
    await simulated.restart();
    clock.advance(15 * SECOND);
    await backlogSent(simulated);
  }
  expect(journalOf(box.folder, 'lock.event').map(({ body }) => body.event.type)).toEqual([
    'unlocked',
    'locked',
  ]);
  expect(await admin.list('/open-records')).toHaveLength(1);
});

test('a command in flight when the appliance stops is not sent again, and ends unconfirmed', async () => {
  const { admin, box, clock, lock, plainLock, unlock } = await setUp();
  await plainLock(lock, { clean: false });
  const { id } = await unlock();
  await box.restart(() => clock.advance(MINUTE));
  expect((await admin.read(`/commands/${id}`)).status).toBe('unconfirmed');
  expect(await (await plainLock(lock, { clean: false })).drained()).toEqual([]);
});

test('an opening that is reported late still confirms its command', async () => {
  const { admin, clock, lock, plainLock, unlock, until } = await setUp();
  const device = await plainLock(lock);
  const { id } = await unlock();
  clock.advance(MINUTE);
  await until(`/commands/${id}`, { status: 'unconfirmed' });

  await device.event(1, 'unlocked', { method: 'remote', commandId: id, keyNo: null });
  expect((await admin.read(`/commands/${id}`)).status).toBe('confirmed');
  expect(await admin.list('/open-records')).toMatchObject([{ reason: 'Repair', illegal: false }]);
});

test('a jammed bolt refuses the command and shows as jammed', async () => {
  const { admin, clock, lock, simulate, unlock, until } = await setUp();
  const simulated = simulate(lock);
  await simulated.connect();
  simulated.firmware.bolt.obstructed = true;
  const { id } = await unlock();
  await letBoltMove(simulated, clock);
  await until(`/commands/${id}`, { status: 'refused', refusal: 'jammed' });
  expect(await admin.read(`/locks/${lock.id}`)).toMatchObject({
    lockState: 'jammed',
    abnormal: true,
  });
  expect(await admin.list('/open-records')).toEqual([]);
});

test('an unlock works on a lock whose clock is far out, and when the appliance’s clock has jumped', async () => {
  const { clock, lock, simulate, unlock, until } = await setUp();
  const lockClock = new ManualClock();
  const simulated = simulate(lock, { clock: lockClock });
  await simulated.connect();
  simulated.act((firmware) => firmware.shiftClock(5 * HOUR));
  clock.jump(-3 * HOUR);
  const { id } = await unlock();
  await letBoltMove(simulated, lockClock);
  await until(`/commands/${id}`, { status: 'confirmed' });
});

test('a remote opening that no command accounts for is flagged illegal', async () => {
  const { admin, lock, plainLock, unlock } = await setUp();
  const device = await plainLock(lock);
  const other = await plainLock(await admin.addLock());
  const { id: commandId } = await unlock();

  await other.event(1, 'unlocked', { method: 'remote', commandId });
  expect((await admin.read(`/commands/${commandId}`)).status).toBe('sent');
  await device.event(2, 'unlocked', { method: 'remote', commandId });
  await device.event(3, 'unlocked', { method: 'remote', commandId });
  await device.event(4, 'unlocked', { method: 'remote' });

  const records = await admin.list('/open-records?sort=openSeq');
  expect(records.map(({ illegal, type, userName }) => [illegal, type, userName])).toEqual([
    [true, 'uncommanded', null],
    [false, 'unlock', 'admin'],
    [true, 'uncommanded', null],
    [true, 'uncommanded', null],
  ]);
});
