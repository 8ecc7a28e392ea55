import { expect, test } from 'vitest';
import { entryHash } from '../../server/journal/chain.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { verify } from '../support/cli.ts';
import { journalOf, runSql } from '../support/folders.ts';
import { SECOND } from '../support/manual-clock.ts';
import { backUp, copiesDiffering, startCentre, startPair, visits } from '../support/sync.ts';

const alarmsAbout = async (centre) =>
  (await centre.admin.list('/alarms?deviceKind=edge')).map(({ type }) => type);

/** Alters the first event. With `rehash` it does so as a careful forger would, so that the chain holds. */
function forge(folder, rehash) {
  const [{ position }] = journalOf(folder, 'lock.event');
  runSql(
    folder,
    "update journal set body = replace(body, 'K0000001', 'K0000002') where position = ?",
    position,
  );
  if (!rehash) return;
  let hash = runSql(folder, 'select hash from journal where position = ?', position - 1)[0].hash;
  for (const entry of runSql(
    folder,
    'select * from journal where position >= ? order by position',
    position,
  )) {
    hash = entryHash(hash, entry);
    runSql(folder, 'update journal set hash = ? where position = ?', hash, entry.position);
  }
  runSql(folder, 'update journal_streams set "headHash" = ?', hash);
}

test('history that is rewritten after it was sent raises an alarm, and the centre keeps the original and what follows', async () => {
  const { centre, edge } = await startPair();
  const lock = await edge.addLock();
  await visits(await edge.plainLock(lock), 2);
  await edge.synced();
  await edge.restart(() => forge(edge.folder, true));
  await edge.reconnect();
  await visits(await edge.plainLock(lock), 1, 2);
  await edge.synced();

  expect(await alarmsAbout(centre)).toEqual(['edge-history']);
  expect(journalOf(centre.folder, 'lock.event').map(({ body }) => body.event.keyNo ?? '')).toEqual(
    Array(3).fill(['K0000001', '']).flat(),
  );
});

test('an entry that is altered before it is sent raises an alarm, and holds nothing back', async () => {
  const { centre, edge } = await startPair();
  const device = await edge.plainLock(await edge.addLock());
  await edge.unplug();
  await visits(device, 3);
  forge(edge.folder, false);
  await edge.plugIn();

  const [{ position }] = journalOf(edge.folder, 'lock.event');
  expect(await centre.admin.list('/alarms?deviceKind=edge')).toMatchObject([
    {
      type: 'edge-history',
      level: 'critical',
      detail: expect.stringContaining(`entry ${position}`),
    },
  ]);
  expect(copiesDiffering(centre, edge)).toEqual([]);
});

test('an edge that is put back to a backup is recognised: nothing is lost or doubled, and a lost key stays lost', async () => {
  const centre = await startCentre({ database: null });
  const edge = await centre.addEdge();
  const lock = await edge.addLock();
  const began = centre.clock.now();
  const connect = () => edge.plainLock(lock, { now: () => began });
  await visits(await connect(), 1);
  const restore = await backUp(edge);
  await edge.reconnect();

  await visits(await connect(), 3, 1);
  const site = await edge.admin.addSite({ code: 'LATER' });
  await edge.admin.post(`/keys/${edge.worker.key.id}/report-lost`);
  const key = await centre.keyFor(edge);
  await restore();
  await edge.reconnect();
  // The lock had no acknowledgement of its last opening, and has had a new one since.
  await visits(await connect(), 2, 3);
  await edge.synced();

  expect(await alarmsAbout(centre)).toEqual(['edge-restored']);
  const records = await centre.admin.list('/open-records?sort=openedAt');
  expect(records.map(({ openedAt }) => (Date.parse(openedAt) - began) / SECOND)).toEqual([
    1, 3, 5, 7, 9,
  ]);
  for (const box of [centre, edge]) {
    expect(await box.admin.read(`/keys/${edge.worker.key.id}`)).toMatchObject({ status: 'lost' });
    expect(await box.admin.read(`/sites/${site.id}`)).toMatchObject({ code: 'LATER' });
    expect(await box.admin.read(`/keys/${key.id}`)).toMatchObject({ status: 'activated' });
    expect((await verify(box.folder)).stdout).toMatch(/^OK/);
  }
  const held = new Set(runSql(centre.folder, 'select hash from journal').map(({ hash }) => hash));
  expect(
    runSql(edge.folder, 'select hash from journal').filter(({ hash }) => !held.has(hash)),
  ).toEqual([]);
  expect(runSql(centre.folder, 'select hash from journal')).toHaveLength(held.size);
  expect(await centre.admin.list('/set-aside-rows')).toEqual([]);
});

test('a running copy of an edge is refused and named in an alarm, and the original goes on', async () => {
  const { centre, edge, clock } = await startPair();
  const { backup } = await backUp(edge);
  await edge.reconnect();
  const copy = await startTestAppliance({ data: backup, clock, database: null });
  const copyAdmin = await copy.anonymous.signIn();
  await expect.poll(() => edge.link.sent('/poll').some(({ echo }) => echo)).toBe(true);
  await expect
    .poll(async () => {
      clock.advance(SECOND);
      return (await copyAdmin.read('/sync-link')).lastError;
    })
    .toMatchObject({ fault: 'copy' });

  await copyAdmin.addSite({ code: 'OF-THE-COPY' });
  await visits(await edge.plainLock(await edge.addLock()), 1);
  await edge.synced();
  expect(await alarmsAbout(centre)).toEqual(['edge-copy']);
  expect(copiesDiffering(centre, edge)).toEqual([]);
  expect((await copyAdmin.read('/sync-link')).backlog.entries).toBeGreaterThan(0);
});

test('a centre that is put back to a backup is sent again what it has lost, and revives no key', async () => {
  const centre = await startCentre({ database: null });
  const edge = await centre.addEdge();
  const device = await edge.plainLock(await edge.addLock());
  const key = await centre.keyFor(edge);
  const restore = await backUp(centre);
  await centre.admin.post(`/keys/${key.id}/report-lost`);
  await centre.admin.remove(`/accounts/${key.person.id}`);
  await centre.admin.post('/authorizations/end', { ids: [key.task.id] });
  await visits(device, 3);
  await edge.admin.addSite({ code: 'LATER' });
  await edge.synced();
  await restore();

  await expect.poll(() => edge.synced().then(() => copiesDiffering(centre, edge))).toEqual([]);
  expect((await centre.admin.read('/open-records')).total).toBe(3);
  expect(await alarmsAbout(centre)).toEqual([]);
  for (const { admin } of [centre, edge]) {
    expect(await admin.read(`/keys/${key.id}`)).toMatchObject({ status: 'lost' });
    expect(await admin.read(`/accounts/${key.person.id}`)).toMatchObject({ status: 'disabled' });
    expect(await admin.read(`/authorizations/${key.task.id}`)).toMatchObject({ status: 'ended' });
  }
});

test('an edge that moves to a new centre gives it all of its past', async () => {
  const { centre, edge } = await startPair();
  await visits(await edge.plainLock(await edge.addLock()), 3);
  await edge.synced();
  const next = await startCentre({ clock: centre.clock });
  const { id, token } = await next.admin.post('/edges', { name: 'Moved' });
  await edge.admin.post('/sync-link', { url: `http://127.0.0.1:${next.appliance.port}`, token });
  // Comparing blocks this process, in which the edge and the centre must work.
  await next.until('/open-records', { total: 3 });
  await edge.until('/sync-link', { backlog: { entries: 0, rows: 0 } });
  await expect.poll(() => copiesDiffering(next, { ...edge, id })).toEqual([]);
  expect(await alarmsAbout(next)).toEqual([]);
});
