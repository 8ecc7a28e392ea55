import { expect, test } from 'vitest';
import { LOG_CAPACITY } from '../../firmware/event-log.ts';
import { MAX_RANGES } from '../../server/devices/ledger.ts';
import { backlogSent, startTestAppliance } from '../support/appliance.ts';
import { journalOf } from '../support/folders.ts';
import { MINUTE } from '../support/manual-clock.ts';

async function setUp() {
  const box = await startTestAppliance();
  const lock = await box.admin.addLock();
  const gaps = async () =>
    (await box.admin.list('/event-gaps?sort=fromSeq')).map(({ fromSeq, toSeq, lost }) => [
      fromSeq,
      toSeq,
      lost,
    ]);
  const missing = async () => (await box.admin.read(`/locks/${lock.id}`)).missingEvents;
  return { ...box, lock, gaps, missing };
}

test('missing numbers are shown until they arrive', async () => {
  const { gaps, lock, missing, plainLock } = await setUp();
  const device = await plainLock(lock);
  for (const seq of [2, 6]) await device.event(seq, 'locked');
  expect([await gaps(), await missing()]).toEqual([
    [
      [1, 1, false],
      [3, 5, false],
    ],
    4,
  ]);
  await device.event(4, 'locked');
  expect(await gaps()).toEqual([
    [1, 1, false],
    [3, 3, false],
    [5, 5, false],
  ]);
  for (const seq of [5, 1, 3]) await device.event(seq, 'locked');
  expect([await gaps(), await missing()]).toEqual([[], 0]);
});

test('a lock is asked once for the missing events that it still holds; the rest are shown as lost', async () => {
  const { gaps, lock, plainLock } = await setUp();
  const device = await plainLock(lock);
  await device.event(6, 'locked');
  await device.status({ epoch: 1, firstSeq: 4, lastSeq: 9 });
  await device.status({ epoch: 1, firstSeq: 4, lastSeq: 9 });
  expect(await gaps()).toEqual([
    [1, 3, true],
    [4, 5, false],
    [7, 9, false],
  ]);
  expect(await device.drained()).toMatchObject([
    {
      type: 'resend',
      epoch: 1,
      ranges: [
        [4, 5],
        [7, 9],
      ],
    },
  ]);
});

test('our firmware sends again what the appliance turns out to lack', async () => {
  const { admin, clock, lock, missing, simulate } = await setUp();
  const simulated = simulate(lock);
  simulated.act((firmware) => firmware.admit('key', 'K0000002'));
  clock.advance(MINUTE);
  // As if an appliance had acknowledged them and was then put back to an earlier backup.
  for (const seq of [1, 2]) simulated.firmware.log.acknowledge(seq);

  await simulated.connect();
  await expect
    .poll(() => admin.list('/open-records'))
    .toMatchObject([{ keyNo: 'K0000002', status: 'closed' }]);
  expect(await missing()).toBe(0);
});

test('a lock cut off for so long that its log overflows hands over the rest, and the loss is shown', async () => {
  const { gaps, lock, simulate } = await setUp();
  const simulated = simulate(lock);
  for (let count = 1; count <= LOG_CAPACITY + 10; count++)
    simulated.firmware.senseSurroundings({ flood: count % 2 === 1 });
  await simulated.connect();
  await backlogSent(simulated);
  expect(await gaps()).toEqual([[1, 10, true]]);
});

test('a new event under a used number is not dropped as a repeat, but set aside and journaled', async () => {
  const { admin, clock, folder, lock, plainLock } = await setUp();
  const device = await plainLock(lock);
  await device.event(1, 'unlocked');
  await device.event(1, 'unlocked', { ts: clock.now() + MINUTE, keyNo: 'K0000009' });
  expect(await admin.list('/open-records')).toHaveLength(1);
  expect(await admin.list('/set-aside-messages')).toMatchObject([{ cause: 'number-reused' }]);
  expect(journalOf(folder, 'lock.event-set-aside')).toMatchObject([
    { body: { event: { keyNo: 'K0000009' } } },
  ]);
});

test('past the limit on gaps, an event that would open another is set aside, and one that fills one is taken', async () => {
  const { admin, clock, lock, missing, plainLock } = await setUp();
  const device = await plainLock(lock);
  const send = (seq) =>
    device.event(seq, 'alarm', { alarm: 'tilt', active: true, ts: clock.now() });
  await Promise.all(Array.from({ length: MAX_RANGES + 1 }, (_, index) => send(2 * index + 2)));
  expect(await admin.list('/set-aside-messages')).toMatchObject([{ cause: 'too-many-gaps' }]);
  await send(3);
  expect(await missing()).toBe(MAX_RANGES - 1);
});
