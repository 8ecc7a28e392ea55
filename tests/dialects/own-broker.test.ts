import { describe, expect, onTestFinished, test } from 'vitest';
import { firstUnrecorded } from '../../server/audit/records-check.ts';
import { EmulatedBridge } from '../../simulator/dialects/zigbee2mqtt.ts';
import { startWithLock } from '../support/dialects.ts';
import { runSql } from '../support/folders.ts';
import { MINUTE, SECOND } from '../support/manual-clock.ts';
import { stallingProxy } from '../support/stalling-proxy.ts';

describe.each([
  ['nuki', (device) => device.openBy('keypad'), 'keypad'],
  ['zigbee2mqtt', (device) => device.openBy('front/door', 'manual'), 'by-hand'],
  ['generic', (device) => device.mechanism.draw(), 'unstated'],
])('%s', (dialect, openAtTheLock, means) => {
  test('an unlock, a visit, an opening at the lock and a forced door each make their own record', async () => {
    const box = await startWithLock(dialect);
    const { admin, clock, path, until } = box;
    expect(box.lock).toMatchObject({ online: false, lockState: 'unknown', doorState: 'unknown' });
    expect(await admin.outcome('POST', `${path}/unlock`, { reason: 'x' })).toBe(
      '409 device-offline',
    );
    const { device, mechanism, letBoltMove } = await box.emulate();
    await until(path, { battery: 86 });
    const moveDoor = async (open) => {
      mechanism.moveDoor(open);
      await until(path, { doorState: open ? 'open' : 'closed' });
    };
    const relock = async () => {
      await until(path, { lockState: 'unlocked' });
      clock.advance(8 * SECOND);
      await until(path, { lockState: 'locked' });
    };

    const command = await box.unlock();
    expect(await admin.outcome('POST', `${path}/unlock`, { reason: 'x' })).toBe('409 wrong-state');
    await letBoltMove();
    await until(command, { status: 'confirmed' });
    await moveDoor(true);
    clock.advance(MINUTE);
    await moveDoor(false);
    await relock();
    openAtTheLock(device);
    await letBoltMove();
    await relock();
    await moveDoor(true);

    const nobody = { method: null, userId: null, commandId: null };
    expect(await box.records()).toMatchObject([
      { type: 'unlock', method: 'remote', reason: 'Work', durationS: 68, illegal: false },
      { type: means, ...nobody, status: 'closed', illegal: false },
      { type: 'forced', ...nobody, status: 'open', illegal: true },
    ]);
    expect(mechanism.releases).toBe(2);
    expect(await admin.list('/set-aside-messages')).toEqual([]);
    expect(await firstUnrecorded(box.appliance.core.reads, 0)).toBeUndefined();
    runSql(box.folder, "update open_records set type = 'unlock' where type = ?", means);
    expect(await firstUnrecorded(box.appliance.core.reads, 0)).toBeDefined();
  });

  test('an unlock on a stalled link is thrown away, and the lock never moves', async () => {
    const box = await startWithLock(dialect);
    const proxy = await stallingProxy(box.appliance.mqttPort);
    const { mechanism } = await box.emulate({ port: proxy.port });
    proxy.stall();
    const command = await box.unlock();
    await expect.poll(() => proxy.holding).toBe(true);
    box.clock.advance(10 * MINUTE);
    await box.until(command, { status: 'unconfirmed' });
    await box.until(box.path, { online: false });
    await expect.poll(() => proxy.resets).toBe(1);
    proxy.restore();
    await box.eventually(box.path, { online: true });
    expect(mechanism.releases).toBe(0);
    expect(await box.records()).toEqual([]);
  });

  test('a jam refuses the command, and a lock that takes it and stays still leaves it unconfirmed', async () => {
    const box = await startWithLock(dialect);
    const { mechanism, letBoltMove } = await box.emulate();
    mechanism.fault = 'obstructed';
    const jammed = await box.unlock();
    await letBoltMove();
    await box.until(jammed, { status: 'refused', refusal: 'jammed' });
    await box.until(box.path, { lockState: 'jammed', abnormal: true });

    mechanism.fault = 'idle';
    const ignored = await box.unlock();
    box.clock.advance(10 * SECOND);
    await box.until(ignored, { status: 'unconfirmed' });
    expect(await box.records()).toEqual([]);
  });
});

test('after one unlock, three restarts of both sides release the door no more', async () => {
  const box = await startWithLock('nuki');
  const { device, mechanism, letBoltMove } = await box.emulate();
  const command = await box.unlock();
  await letBoltMove();
  await box.until(command, { status: 'confirmed' });
  for (let round = 0; round < 3; round++) {
    await box.restart(() => device.disconnect());
    await box.until(box.path, { online: false, lockState: 'unlocked' });
    await device.connect();
    await box.until(box.path, { online: true });
  }
  box.clock.advance(8 * SECOND);
  await box.until(box.path, { lockState: 'locked' });
  expect(mechanism.releases).toBe(1);
  expect(await box.records()).toMatchObject([{ status: 'closed' }]);
  expect(await box.admin.list('/outages')).toMatchObject(Array(3).fill({ cause: 'appliance' }));
});

test('what changed during an outage shows as state, makes no record, and is not taken for force', async () => {
  const box = await startWithLock('nuki');
  const { clock, path, until } = box;
  const { device, mechanism, letBoltMove } = await box.emulate();
  const unseen = async (change, lockState) => {
    device.disconnect();
    await until(path, { online: false });
    await change();
    await device.connect();
    await until(path, { online: true, lockState });
  };
  device.openBy('app');
  await letBoltMove();
  await until(path, { lockState: 'unlocked' });
  await unseen(() => clock.advance(8 * SECOND), 'locked');
  expect(await box.records()).toMatchObject([{ type: 'app', status: 'unpaired' }]);

  await unseen(() => letBoltMove(device.openBy('keypad')), 'unlocked');
  expect(await box.records()).toHaveLength(1);
  mechanism.moveDoor(true);
  await expect.poll(box.records).toMatchObject([{}, { type: 'unexplained', illegal: false }]);
});

test('a keypad opening while a command waits is not put down to that command, nor is a late one', async () => {
  const box = await startWithLock('nuki');
  const { device, mechanism, letBoltMove } = await box.emulate();
  mechanism.fault = 'idle';
  const command = await box.unlock();
  await expect.poll(() => device.commands).toBe(1);
  mechanism.fault = undefined;
  device.openBy('keypad');
  await letBoltMove();
  await box.until(box.path, { lockState: 'unlocked' });
  box.clock.advance(9 * SECOND);
  await box.until(command, { status: 'unconfirmed' });
  // It had the command, so there was no need to cut it off.
  await box.until(box.path, { online: true, lockState: 'locked' });
  device.openBy('mqtt');
  await letBoltMove();
  await expect.poll(box.records).toMatchObject([
    { type: 'keypad', commandId: null },
    { type: 'network', commandId: null, illegal: false },
  ]);
});

test('one bridge serves the locks of its site, those added later too, and no other site’s', async () => {
  const box = await startWithLock('zigbee2mqtt');
  const { admin, lock, until } = box;
  const zigbee = (friendlyName, more = {}) =>
    box.addLock({ dialect: 'zigbee2mqtt', friendlyName, ...more });
  const far = await zigbee('far', { siteId: (await admin.addSite()).id });
  const line = { ...lock, host: '127.0.0.1', port: box.appliance.mqttPort };
  const bridge = new EmulatedBridge(line, 'zigbee2mqtt', ['front/door', 'back', 'far'], box.clock);
  onTestFinished(() => bridge.stop());
  await bridge.connect();
  const back = await zigbee('back');
  await until(`/locks/${back.id}`, { online: true, lockState: 'locked' });

  bridge.tell('far');
  bridge.tell('back', { action: 'unlock_failure_invalid_pin_or_id', action_source_name: 'keypad' });
  bridge.publish('zigbee2mqtt/front/door/availability', '{"state":"offline"}');
  await until(box.path, { online: false });
  await until('/refusals', { items: [{ lockId: back.id, cause: 'wrong-code', userId: null }] });
  expect(await admin.read(`/locks/${far.id}`)).toMatchObject({
    online: false,
    lockState: 'unknown',
  });
  await admin.post(`/locks/${back.id}/unlock`, { reason: 'Work' });
  await expect.poll(() => bridge.mechanisms.map(({ releases }) => releases)).toEqual([0, 1, 0]);

  await admin.post(`${box.path}/secret`);
  await until(`/locks/${back.id}`, { online: false });
});

test('an opening that cannot be stored at first is stored later, once and in order', async () => {
  const box = await startWithLock('generic');
  const { mechanism, letBoltMove } = await box.emulate();
  runSql(
    box.folder,
    "create trigger broken before insert on open_records begin select raise(abort, 'disk'); end",
  );
  await letBoltMove(mechanism.draw());
  await expect.poll(() => box.logs.some(({ level }) => level === 50)).toBe(true);
  runSql(box.folder, 'drop trigger broken');
  box.clock.advance(8 * SECOND);
  await expect.poll(box.records).toMatchObject([{ type: 'unstated', status: 'closed' }]);
});
