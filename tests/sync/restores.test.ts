import { expect, test } from 'vitest';
import { startTestAppliance } from '../support/appliance.ts';
import { DAY, iso, MINUTE, SECOND } from '../support/manual-clock.ts';
import { backUp, startCentre, visits } from '../support/sync.ts';

test('an edge that is restored and edited before it calls revives nothing that was revoked, and loses no revocation of its own', async () => {
  const centre = await startCentre({ database: null });
  const edge = await centre.addEdge();
  const [lock, task, leaver] = [await edge.addLock(), await edge.grant(), await edge.addWorker()];
  const paths = {
    key: `/keys/${edge.worker.key.id}`,
    task: `/authorizations/${task.id}`,
    account: `/accounts/${leaver.id}`,
    lock: `/locks/${lock.id}`,
    worker: `/accounts/${edge.worker.id}`,
  };
  const restore = await backUp(edge);
  await edge.reconnect();
  await edge.admin.post(`${paths.key}/report-lost`);
  await edge.admin.post('/authorizations/end', { ids: [task.id] });
  await edge.admin.remove(paths.account);
  await edge.admin.patch(paths.lock, { status: 'disabled' });
  for (const remark of ['One', 'Two', 'Three']) await edge.admin.patch(paths.worker, { remark });
  await edge.unplug();

  await restore();
  centre.clock.jump(MINUTE);
  for (const path of [paths.key, paths.task, paths.account])
    for (const remark of ['One', 'Two']) await edge.admin.patch(path, { remark });
  await edge.admin.patch(paths.worker, { status: 'disabled' });
  edge.link.restore();
  await edge.reconnect();
  const statuses = {
    key: 'lost',
    task: 'ended',
    account: 'disabled',
    lock: 'disabled',
    worker: 'disabled',
  };
  for (const box of [centre, edge])
    for (const [name, status] of Object.entries(statuses)) await box.until(paths[name], { status });
});

test('a centre that is restored and edited before its edge calls revives no key', async () => {
  const centre = await startCentre({ database: null });
  const edge = await centre.addEdge();
  const key = await centre.keyFor(edge);
  const restore = await backUp(centre);
  await centre.admin.post(`/keys/${key.id}/report-lost`);
  await edge.unplug();
  await restore();
  for (const remark of ['One', 'Two']) await centre.admin.patch(`/keys/${key.id}`, { remark });
  await edge.plugIn();
  for (const box of [centre, edge])
    await box.until(`/keys/${key.id}`, { status: 'lost', remark: 'Two' });
});

test('an empty box that replaces an edge gets its estate, and is told which devices to set up again', async () => {
  const centre = await startCentre();
  const { clock } = centre;
  const edge = await centre.addEdge();
  const lock = await edge.addLock({ deviceNo: 'DOOR0001' });
  await visits(await edge.plainLock(lock), 1);
  const { person } = await centre.keyFor(edge);
  const byLock = await centre.admin.post('/authorizations', {
    ...{ name: 'By lock', userIds: [person.id], lockIds: [lock.id] },
    endsAt: iso(clock.now() + DAY),
  });
  const lead = await edge.addAccount();
  const plan = { leadId: lead.id, endsAt: iso(clock.now() + DAY) };
  const order = await edge.admin.post('/work-orders', { ...plan, siteId: edge.site.id });
  await centre.until('/work-orders', { total: 1 });
  await centre.admin.post(`/work-orders/${order.id}/approve`, plan);
  await edge.unplug();

  const { token } = await centre.admin.post(`/edges/${edge.id}/token`);
  const box = await startTestAppliance({ clock, database: null });
  await box.admin.post('/sync-link', { url: `http://127.0.0.1:${centre.appliance.port}`, token });
  await expect
    .poll(() => {
      // Larger steps could time the link's calls out on a busy machine.
      clock.advance(SECOND / 5);
      return centre.admin.list('/locks');
    })
    .toEqual([]);
  await centre.until(`/edges/${edge.id}`, { pendingCount: 0 });
  expect(await centre.admin.list('/edge-requests')).toContainEqual(
    expect.objectContaining({ answer: 'DOOR0001' }),
  );
  expect(await centre.admin.list('/edge-requests?status=refused')).toEqual([]);
  await box.until('/sync-link', { unapplied: [] });
  expect(await box.admin.list('/work-orders')).toMatchObject([{ id: order.id }]);

  const again = await centre.admin.post('/locks', {
    deviceNo: 'DOOR0001',
    type: 'A1901',
    siteId: edge.site.id,
  });
  expect(again.id).toBe(lock.id);
  expect(await centre.admin.list(`/open-records?lockId=${lock.id}`)).toHaveLength(1);
  await centre.until(`/authorizations/${byLock.id}`, { lockIds: [] });
  expect(await centre.admin.list('/clashes?status=open')).toEqual([]);
  expect(await centre.admin.list('/set-aside-rows')).toEqual([]);
});
