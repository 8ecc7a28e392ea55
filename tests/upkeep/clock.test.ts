import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../support/manual-clock.ts';
import { visits } from '../support/sync.ts';
import { startUnattended } from '../support/upkeep.ts';

async function withKey() {
  const box = await startUnattended();
  await box.grant();
  const exchange = () => box.dockApi.post('/keys/exchange', { keyNo: box.worker.key.keyNo });
  return Object.assign(box, { exchange, lock: await box.onlineLock() });
}

test('a box that boots in 1970 says so, issues no pass and sets no lock’s clock, until it has the time again', async () => {
  const box = await withKey();
  const { clock, lock, worker, exchange } = box;
  await box.dock.sync(worker.key);
  const now = clock.now();
  await box.restart(() => clock.jump(-now));
  await box.signInAgain();
  await box.rounds(box.alarms).toContain('clock-wrong');
  expect((await box.check('clock')).detail).toContain('1970');
  expect(await box.admin.outcome('POST', '/system-health/confirm-clock')).toBe('409 wrong-state');
  expect(await exchange()).toMatchObject({ passes: null, held: 'clock' });
  await box.rounds(() => box.admin.read(`/locks/${lock.id}`)).toMatchObject({ online: true });
  await box.dock.sync(worker.key);
  expect(box.tryAt(lock, worker.key)).toBe('opened');

  clock.jump(now + 2 * DAY);
  await box.signInAgain();
  expect((await exchange()).passes).toHaveLength(1);
  await box.rounds(box.alarms).toEqual([]);
});

test('a clock that jumps is not believed, even after a restart, until it comes back or is confirmed', async () => {
  const box = await withKey();
  const { admin, clock, lock, worker, exchange } = box;
  await admin.post('/upkeep/modify', { backupsOn: false, recordDays: 30 });
  await visits(await box.plainLock(await box.addLock()), 1);
  clock.skip(HOUR);
  clock.jump(10 * MINUTE);
  expect((await exchange()).passes).toHaveLength(1);

  clock.jump(-3 * HOUR);
  expect(await exchange()).toMatchObject({ passes: null, held: 'clock' });
  expect(
    await worker.outcome('POST', '/scan/unlock', { deviceNo: lock.deviceNo, reason: 'Repair' }),
  ).toBe('409 clock-wrong');
  clock.jump(3 * HOUR);
  expect((await exchange()).passes).toHaveLength(1);

  const before = clock.now();
  clock.jump(90 * DAY);
  await box.signInAgain();
  await box.rounds(box.alarms).toContain('clock-wrong');
  await box.restart();
  clock.advance(2 * HOUR);
  await box.rounds(() => admin.read(`/locks/${lock.id}`)).toMatchObject({ online: true });
  expect(await admin.read('/login/userinfo')).toMatchObject({ holds: ['clock'] });
  expect(lock.firmware.clock).toBeLessThan(before + DAY);
  expect((await admin.read('/open-records')).total).toBe(1);

  await admin.post('/system-health/confirm-clock');
  expect(await exchange()).toMatchObject({ passes: [] });
  // In small steps, since a lock takes no answer that is over 10 s old.
  await expect
    .poll(() => [clock.advance(1000), lock.firmware.clock][1])
    .toBeGreaterThan(before + 90 * DAY);
  expect(await box.alarms()).not.toContain('clock-wrong');
});
