import { expect, test } from 'vitest';
import { journalOf, runSql } from '../support/folders.ts';
import { MINUTE } from '../support/manual-clock.ts';
import { copiesDiffering, startPair, visits } from '../support/sync.ts';

const pushesWithRecords = (edge) =>
  edge.link
    .sent('/push')
    .filter(({ tables }) => tables.some(({ table }) => table === 'open_records'));

test('a record that the centre cannot store is set aside, shown and retried, and the other 99 arrive', async () => {
  const { centre, edge } = await startPair();
  const device = await edge.plainLock(await edge.addLock());
  await edge.unplug();
  await visits(device, 100);
  const fiftieth = (await edge.admin.list('/open-records?sort=openedAt&pageSize=100'))[49];
  const constraint = `check (id != '${fiftieth.id}')`;
  const [refuse, relent] = centre.isOnPostgres
    ? [
        `alter table open_records add constraint bad ${constraint}`,
        'alter table open_records drop constraint bad',
      ]
    : [
        `create trigger bad before insert on open_records when new.id = '${fiftieth.id}' begin select raise(abort, 'bad'); end`,
        'drop trigger bad',
      ];
  runSql(centre.folder, refuse);
  await edge.plugIn();

  expect((await centre.admin.read('/open-records')).total).toBe(99);
  const [aside, ...others] = await centre.admin.list('/set-aside-rows');
  expect([aside, others]).toMatchObject([
    { edgeName: edge.name, tableName: 'open_records', rowKey: fiftieth.id, cause: 'failed' },
    [],
  ]);
  expect(aside.detail).toContain('bad');
  expect(await centre.admin.read(`/edges/${edge.id}`)).toMatchObject({ setAsideCount: 1 });
  const retry = () => centre.admin.post('/set-aside-rows/retry', { ids: [aside.id] });
  expect(await retry()).toEqual({ stored: 0, failed: 1 });
  expect(pushesWithRecords(edge)).toHaveLength(1);

  const alarmed = () => {
    centre.clock.advance(20_000);
    return centre.admin.list('/alarms?type=edge-set-aside&current=true');
  };
  centre.clock.jump(5 * 60_000);
  await expect.poll(alarmed).toMatchObject([{ deviceId: edge.id }]);

  runSql(centre.folder, relent);
  expect(await retry()).toEqual({ stored: 1, failed: 0 });
  expect(await centre.admin.list('/set-aside-rows')).toEqual([]);
  await expect.poll(alarmed).toEqual([]);
  await expect.poll(() => edge.synced().then(() => copiesDiffering(centre, edge))).toEqual([]);
});

test('a site, a lock and an opening that were made offline all arrive, linked', async () => {
  const { centre, edge } = await startPair();
  await edge.unplug();
  const site = await edge.admin.addSite({ code: 'OFFLINE', name: 'Made offline' });
  const lock = await edge.addLock({ siteId: site.id });
  await visits(await edge.plainLock(lock), 1);
  await edge.plugIn();

  expect(await centre.admin.list('/open-records')).toMatchObject([
    {
      siteId: site.id,
      siteName: 'Made offline',
      lockId: lock.id,
      deviceNo: lock.deviceNo,
      status: 'closed',
    },
  ]);
  expect(await centre.admin.read(`/locks/${lock.id}`)).toMatchObject({
    siteName: 'Made offline',
    online: true,
    keptBy: { edgeId: edge.id, name: edge.name },
  });
  expect(await centre.admin.list('/set-aside-rows')).toEqual([]);
});

test('a key that is revoked down a dead link that looks alive stays pending, and applies once the link is back', async () => {
  const { centre, edge, clock } = await startPair();
  const lock = await edge.onlineLock();
  const key = await centre.keyFor(edge);
  await edge.dock.sync(key);
  expect(edge.tryAt(lock, key)).toBe('opened');
  await edge.synced();

  edge.link.blackHole();
  await centre.admin.post(`/keys/${key.id}/report-lost`);
  const pending = {
    deed: 'Revoke a key',
    targetName: key.deviceNo,
    edgeId: edge.id,
    status: 'pending',
  };
  await centre.until('/edge-requests', { items: [pending] });
  expect(await edge.status()).toMatchObject({ state: 'connected' });
  await expect
    .poll(async () => {
      clock.advance(MINUTE / 6);
      return (await edge.status()).lastError;
    })
    .toMatchObject({ fault: 'timeout' });
  expect(await centre.admin.list('/edge-requests')).toMatchObject([pending]);
  expect(await edge.admin.read(`/keys/${key.id}`)).toMatchObject({ status: 'activated' });

  await edge.plugIn();
  expect(await centre.admin.list('/edge-requests')).toMatchObject([{ status: 'done' }]);
  await centre.until('/revocations', {
    items: [{ cause: 'key-lost', confirmedCount: 1, lockCount: 1 }],
  });
  expect(edge.tryAt(lock, key)).toBe('revoked');
});

test('a batch of 100 whose acknowledgement is lost is held exactly once after it is sent again', async () => {
  const { centre, edge } = await startPair();
  const device = await edge.plainLock(await edge.addLock());
  await edge.unplug();
  await visits(device, 50);
  edge.link.decide = ({ path }) =>
    path === '/push' && pushesWithRecords(edge).length === 0 ? 'lose' : 'pass';
  await edge.synced();

  const events = ({ chain }) => chain.entries.filter(([, type]) => type === 'lock.event').length;
  expect(pushesWithRecords(edge).map(events)).toEqual([100, 100]);
  expect(journalOf(centre.folder, 'lock.event')).toHaveLength(100);
  expect((await centre.admin.read('/open-records')).total).toBe(50);
  expect(copiesDiffering(centre, edge)).toEqual([]);
  expect(await centre.admin.list('/alarms?deviceKind=edge')).toEqual([]);
});

test('1,000 queued events all arrive through ten reconnections, and nothing is echoed either way', async () => {
  const { centre, edge } = await startPair();
  await centre.admin.post('/districts', { name: 'From the centre' });
  await centre.keyFor(edge);
  const device = await edge.plainLock(await edge.addLock());
  await edge.synced();
  const edits = () =>
    [centre, edge].map(({ folder }) =>
      runSql(folder, "select count(*) as n from journal where type like 'row.%'"),
    );
  const before = edits();
  await edge.unplug();
  await visits(device, 500);
  edge.link.calls.length = 0;

  // Each time the link lasts for a hello and a poll, and drops before the events have gone.
  edge.link.decide = ({ path }) => (path === '/push' ? 'stall' : 'pass');
  for (let round = 0; round < 10; round++) {
    await expect
      .poll(() => edge.admin.post('/sync-link/retry'))
      .toMatchObject({ state: 'connected' });
    edge.link.cut();
    await edge.until('/sync-link', { state: 'failing' });
  }
  expect((await edge.status()).backlog.entries).toBeGreaterThanOrEqual(1000);
  await edge.plugIn();

  expect(journalOf(centre.folder, 'lock.event')).toHaveLength(1000);
  expect(copiesDiffering(centre, edge)).toEqual([]);
  expect(edge.link.sent('/hello').length).toBeGreaterThan(10);
  expect(edge.link.sent('/share')).toEqual([]);
  const tablesSent = edge.link
    .sent('/push')
    .flatMap(({ tables }) => tables.map(({ table }) => table));
  expect(
    tablesSent.filter((table) => /districts|accounts|keys|task|grant|menus|roles/.test(table)),
  ).toEqual([]);
  expect(edits()).toEqual(before);
});
