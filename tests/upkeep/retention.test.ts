import { expect, test } from 'vitest';
import { verify } from '../support/cli.ts';
import { journalOf, runSql } from '../support/folders.ts';
import { DAY, HOUR, iso } from '../support/manual-clock.ts';
import { startCentre, visits } from '../support/sync.ts';
import { startUnattended, withUpkeep } from '../support/upkeep.ts';

const MONTH = { recordDays: 30, journalDays: 30, alarmDays: 30, orderDays: 30 };
const totalOf = async ({ admin }, path) => (await admin.read(path)).total;

/** Until retention has journaled one more run. */
async function age(box, days) {
  const runs = () =>
    journalOf(box.folder, 'retention.applied')
      .map(({ position }) => position)
      .at(-1);
  const last = runs();
  await box.later(days * DAY);
  await box.rounds(() => [box.clock.advance(HOUR / 4), runs()][1]).not.toBe(last);
}

test('each kind goes after its own time, and what is left can still be verified, with a new key too', async () => {
  const box = await startUnattended();
  const { admin, clock, folder } = box;
  await admin.post('/upkeep/modify', { backupsOn: false, ...MONTH, journalDays: 60 });
  const lock = await box.addLock();
  await visits(await box.plainLock(lock), 3);
  const [alarm] = await admin.list('/alarms');
  await admin.post('/alarms/process', { ids: [alarm.id], opinion: 'Seen', lift: true });
  const order = () =>
    admin.post('/work-orders', { siteId: box.site.id, endsAt: iso(clock.now() + DAY) });
  const [cancelled, open] = [await order(), await order()];
  await admin.post(`/work-orders/${cancelled.id}/cancel`, { opinion: 'No need' });
  const [record] = await admin.list('/open-records');
  await admin.post(`/open-records/${record.id}/explain`, { note: 'Known' });

  await box.later(20 * DAY);
  await visits(await box.plainLock(lock), 2, 3);
  await age(box, 15);
  expect(await totalOf(box, '/open-records')).toBe(2);
  expect(await admin.list('/work-orders')).toMatchObject([{ id: open.id }]);
  expect(await admin.outcome('GET', `/alarms/${alarm.id}`)).toBe('404 not-found');
  expect(journalOf(folder, 'lock.event')).toHaveLength(10);
  expect((await verify(folder)).stdout).toMatch(/^OK.*retention has removed door records/s);

  await admin.post('/upkeep/modify', { recordDays: null });
  await age(box, 30);
  expect([journalOf(folder, 'lock.event').length, await totalOf(box, '/open-records')]).toEqual([
    4, 2,
  ]);
  expect(await totalOf(box, `/operations?targetId=${lock.id}`)).toBe(0);
  await admin.post('/signing-key/rotate', { anyway: true });
  expect((await verify(folder)).stdout).toMatch(/^OK.*held from \d+/s);

  // As someone would who can write the database, to pass a deletion off as retention.
  const [next] = runSql(folder, 'select position, hash from journal order by position limit 1');
  runSql(folder, 'delete from journal where position = ?', next.position);
  runSql(
    folder,
    'update journal_streams set "basePosition" = ?, "baseHash" = ?',
    next.position,
    next.hash,
  );
  expect(await verify(folder)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('no signed checkpoint'),
  });
  await admin.post('/audit/chain/check');
  await box.rounds(box.alarms).toContain('journal-broken');
});

test('an edge removes nothing that its centre has not confirmed, takes nothing from the centre, and can join another', async () => {
  const centre = withUpkeep(await startCentre());
  const edge = withUpkeep(await centre.addEdge({}, { unattended: true }));
  await edge.admin.post('/upkeep/modify', { backupsOn: false, ...MONTH });
  const lock = await edge.addLock();
  await visits(await edge.plainLock(lock), 3);
  await edge.unplug();
  await visits(await edge.plainLock(lock), 2, 3);
  await age(edge, 40);
  expect([
    await totalOf(edge, '/open-records'),
    journalOf(edge.folder, 'lock.event').length,
  ]).toEqual([2, 4]);

  await centre.signInAgain();
  await edge.plugIn();
  expect([
    await totalOf(centre, '/open-records'),
    journalOf(centre.folder, 'lock.event').length,
  ]).toEqual([5, 10]);

  const next = await startCentre({ clock: centre.clock });
  const { id, token } = await next.admin.post('/edges', { name: 'Moved' });
  await edge.admin.post('/sync-link', { url: `http://127.0.0.1:${next.appliance.port}`, token });
  await expect.poll(() => journalOf(next.folder, 'lock.event').length).toBe(4);
  await next.until(`/edges/${id}`, { backlog: 0, pendingCount: 0 });
  for (const box of [centre, next]) {
    expect(await box.admin.list('/alarms?type=edge-history')).toEqual([]);
    expect((await verify(box.folder)).stdout).toMatch(/^OK/);
  }
});

test('a centre removes its own old copies, and its edge goes on', async () => {
  const centre = withUpkeep(await startCentre({ unattended: true }));
  const edge = withUpkeep(await centre.addEdge());
  await centre.admin.post('/upkeep/modify', { backupsOn: false, ...MONTH });
  const lock = await edge.addLock();
  await visits(await edge.plainLock(lock), 3);
  await edge.unplug();
  await age(centre, 40);
  await edge.signInAgain();
  await visits(await edge.plainLock(lock), 1, 3);
  await edge.plugIn();
  expect([await totalOf(centre, '/open-records'), await totalOf(edge, '/open-records')]).toEqual([
    1, 4,
  ]);
  expect(await centre.admin.list('/alarms?deviceKind=edge&current=true')).toEqual([]);
  expect((await verify(centre.folder)).stdout).toMatch(/^OK/);
});
