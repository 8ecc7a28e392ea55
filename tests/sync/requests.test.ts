import { expect, test } from 'vitest';
import { SITE } from '../support/api.ts';
import { letBoltMove } from '../support/appliance.ts';
import { packed, sendImage } from '../support/firmware.ts';
import { journalOf } from '../support/folders.ts';
import { HOUR, iso, SECOND } from '../support/manual-clock.ts';
import { csv, importInto } from '../support/sheets.ts';
import { copiesDiffering, startPair } from '../support/sync.ts';

async function withAlarm() {
  const pair = await startPair();
  const { centre, edge, clock } = pair;
  const lock = await edge.addLock();
  await (await edge.plainLock(lock)).event(1, 'alarm', {
    alarm: 'flood',
    active: true,
    ts: clock.now(),
  });
  const operator = await centre.addUser({ roleId: 'role-operator' });
  await edge.synced();
  const [alarm] = await operator.list('/alarms');
  return { ...pair, lock, operator, alarm, path: `/alarms/${alarm.id}` };
}

test('an action on a connected edge’s alarm is done there, in its author’s name, and shows at once', async () => {
  const { centre, edge, operator, alarm, path } = await withAlarm();
  expect(
    await operator.post('/alarms/process', { ids: [alarm.id], opinion: 'Dried' }),
  ).toMatchObject({ updated: 1 });
  for (const box of [centre, edge])
    expect(await box.admin.read(path)).toMatchObject({ status: 'accessed', opinion: 'Dried' });
  expect(await centre.admin.list(`/operations?targetId=${alarm.id}`)).toMatchObject([
    { actorId: operator.id },
  ]);
  expect(await operator.list('/own-requests')).toMatchObject([
    { status: 'done', targetId: alarm.id },
  ]);
});

test('with the link down it is pending, and one that loses to an action at the edge says so', async () => {
  const { centre, edge, operator, alarm, path, lock } = await withAlarm();
  await edge.unplug();
  const asked = await operator.send('POST', '/alarms/process', {
    ids: [alarm.id],
    opinion: 'From afar',
  });
  expect([asked.status, asked.body.code, asked.body.data.pending]).toEqual([202, 20200, true]);
  expect(await operator.read(path)).toMatchObject({ status: 'pending' });
  await centre.admin.send('PATCH', `/locks/${lock.id}`, { remark: 'From afar' }).expect(202);
  await centre.admin.send('PATCH', `/sites/${edge.site.id}`, { remark: 'From afar' }).expect(202);
  expect(await centre.admin.outcome('PATCH', `/sites/${edge.site.id}`, { name: 'Again' })).toBe(
    '409 wrong-state',
  );
  await edge.admin.post('/alarms/process', { ids: [alarm.id], opinion: 'On the spot' });
  await edge.admin.patch(`/locks/${lock.id}`, { remark: 'On the spot' });
  await centre.restart();
  await edge.plugIn();

  expect(await centre.admin.list('/edge-requests?sort=createdAt')).toMatchObject([
    { targetId: alarm.id, status: 'overtaken', answer: expect.any(String) },
    { targetId: lock.id, status: 'overtaken', answer: expect.any(String) },
    { targetId: edge.site.id, status: 'done' },
  ]);
  expect(await operator.read(path)).toMatchObject({ opinion: 'On the spot' });
  expect(await centre.admin.read(`/locks/${lock.id}`)).toMatchObject({ remark: 'On the spot' });
  expect(await centre.admin.read(`/sites/${edge.site.id}`)).toMatchObject({ remark: 'From afar' });
});

test('a request is carried out once, though its answer is lost and the edge restarts', async () => {
  const { centre, edge, operator, clock } = await withAlarm();
  await edge.unplug();
  const order = { siteId: edge.site.id, leadId: edge.worker.id, endsAt: iso(clock.now() + HOUR) };
  await operator.send('POST', '/work-orders', order).expect(202);
  edge.link.decide = ({ path }) => (path === '/push' ? 'stall' : 'pass');
  await edge.admin.post('/sync-link/retry');
  await edge.until('/work-orders', { total: 1 });
  edge.link.rewrite = ({ path, message }) =>
    path === '/poll' && Object.assign(message, { has: [] });
  await edge.restart(edge.link.restore);
  await edge.reconnect();
  expect((await edge.admin.read('/work-orders')).total).toBe(1);
  expect(copiesDiffering(centre, edge)).toEqual([]);
});

test('a request whose author has lost the right by the time it arrives is refused', async () => {
  const { centre, edge, operator, alarm, path } = await withAlarm();
  await edge.unplug();
  await operator.send('POST', '/alarms/acknowledge', { ids: [alarm.id] }).expect(202);
  await centre.admin.patch(`/accounts/${operator.id}`, { status: 'disabled' });
  await edge.plugIn();
  expect(await centre.admin.list('/edge-requests?status=refused')).toMatchObject([
    { targetId: alarm.id },
  ]);
  expect(await edge.admin.read(path)).toMatchObject({ status: 'pending' });
});

test('an unlock from the centre passes through live, is signed by the edge, and is recorded in its author’s name', async () => {
  const { centre, edge, clock } = await startPair();
  const lock = await edge.onlineLock();
  const operator = await centre.addUser({ roleId: 'role-operator' });
  await edge.synced();
  const reply = await operator.send('POST', `/locks/${lock.id}/unlock`, { reason: 'Repair' });
  expect([reply.status, reply.body.code, reply.body.data.status]).toEqual([202, 20000, 'sent']);
  expect(centre.appliance.trustedKey).not.toEqual(edge.appliance.trustedKey);
  await letBoltMove(lock, clock);
  await expect
    .poll(() => operator.read(`/commands/${reply.body.data.id}`))
    .toMatchObject({ status: 'confirmed' });
  await centre.until('/open-records', {
    items: [{ userId: operator.id, reason: 'Repair', illegal: false }],
  });

  const viewer = await centre.addUser({ marks: ['locks:view'] });
  const elsewhere = await centre.addUser({ siteIds: [(await centre.admin.addSite()).id] });
  const outcomeFor = (user) => user.outcome('POST', `/locks/${lock.id}/unlock`, { reason: 'Mine' });
  expect([await outcomeFor(viewer), await outcomeFor(elsewhere)]).toEqual([
    '403 forbidden',
    '404 device-not-found',
  ]);
});

test('an unlock is never queued: not for an edge that is away, and not in a link that holds it back', async () => {
  const { centre, edge, clock } = await startPair();
  const lock = await edge.addLock();
  const device = await edge.plainLock(lock);
  await edge.synced();
  const unlock = () =>
    centre.admin.outcome('POST', `/locks/${lock.id}/unlock`, { reason: 'Repair' });
  await edge.unplug();
  expect(await unlock()).toBe('409 edge-offline');
  await edge.plugIn();

  const release = edge.link.holdReplies();
  const outcome = unlock();
  await expect.poll(() => edge.link.held).toBeGreaterThan(0);
  clock.advance(6 * SECOND);
  release();
  expect(await outcome).toBe('409 edge-offline');
  await edge.synced();
  expect((await device.drained()).filter(({ type }) => type === 'unlock')).toEqual([]);
  expect(await edge.admin.list('/commands')).toEqual([]);
});

test('a lockdown of a district reaches each of its edges, one of them later, and is lifted by name', async () => {
  const { centre, edge } = await startPair();
  const other = await centre.addEdge();
  const { id: districtId } = await centre.admin.post('/districts', { name: 'North' });
  const locks = [];
  for (const box of [edge, other]) {
    await centre.admin.patch(`/sites/${box.site.id}`, { districtId });
    locks.push(await box.onlineLock());
  }
  await other.unplug();
  await centre.admin.send('POST', '/lockdowns', { districtId, reason: 'Storm' }).expect(202);
  await locks[0].until(({ guard }) => guard.lockdown.active);
  const [{ id }] = await centre.admin.list('/edge-requests?status=pending');
  expect(await centre.admin.outcome('POST', `/edge-requests/${id}/withdraw`)).toBe(
    '409 wrong-state',
  );
  await other.plugIn();
  await locks[1].until(({ guard }) => guard.lockdown.active);

  const own = await edge.admin.post('/lockdowns', { siteId: edge.site.id, reason: 'Intruder' });
  for (const lockdown of await centre.admin.list('/lockdowns?q=Storm'))
    await centre.admin.post(`/lockdowns/${lockdown.id}/lift`, { liftNote: 'Over' });
  await locks[1].until(({ guard }) => !guard.lockdown.active);
  await centre.until('/lockdowns?status=active', { items: [{ id: own.id }] });
  expect(locks[0].firmware.guard.lockdown.active).toBe(true);
});

test('a revocation of an edge’s key from the centre wins over an edit made there meanwhile', async () => {
  const { centre, edge } = await startPair();
  const path = `/keys/${edge.worker.key.id}`;
  const { revision } = await centre.admin.read(path);
  await edge.unplug();
  await centre.admin.send('PATCH', path, { status: 'disabled', revision }).expect(202);
  await edge.admin.patch(path, { remark: 'Edited' });
  await edge.plugIn();
  expect(await edge.admin.read(path)).toMatchObject({ status: 'disabled', remark: 'Edited' });
});

test('sites and devices are made at the centre for an edge, singly and from a file', async () => {
  const { centre, edge } = await startPair();
  const other = await centre.addEdge();
  const { admin } = centre;
  const given = await admin.post('/sites', { ...SITE, code: 'GIVEN', edgeId: other.id });
  const waiting = await admin.addSite({ code: 'WAITING' });
  const lockAt = ({ id }, deviceNo) => ({ deviceNo, type: 'A1901', siteId: id });
  expect(await admin.outcome('POST', '/locks', lockAt(waiting, 'NEWLOCK1'))).toBe(
    '422 invalid-fields siteId',
  );
  await admin.post('/sites/hand-over', { ids: [waiting.id], edgeId: edge.id });
  expect(
    await admin.outcome('POST', '/sites/hand-over', { ids: [waiting.id], edgeId: other.id }),
  ).toBe('409 wrong-state');
  await Promise.all([edge.synced(), other.synced()]);

  const lock = await admin.post('/locks', lockAt(waiting, 'NEWLOCK1'));
  await (await edge.plainLock(lock)).status();
  await centre.until(`/locks/${lock.id}`, { online: true });
  expect(await admin.outcome('POST', '/locks', lockAt(given, 'NEWLOCK1'))).toMatch(
    /^4\d\d \S+ deviceNo/,
  );
  expect(JSON.stringify(journalOf(centre.folder, 'row.created'))).not.toContain(lock.secret);

  expect(await admin.outcome('GET', '/locks/setup')).toBe('422 invalid-fields edge');
  expect(await admin.read(`/locks/setup?edge=${edge.id}`)).toMatchObject(edge.appliance.trustedKey);

  const file = csv('deviceNo,type,site', 'NEWLOCK2,A1901,GIVEN');
  expect(await importInto(admin, 'locks', file)).toMatchObject({ errors: [{ field: 'edge' }] });
  const imported = await admin
    .send('POST', '/locks/import')
    .set('edge', other.id)
    .attach('file', file, 'locks.csv');
  expect(imported.body.data).toMatchObject({ created: 1 });
  expect(await other.admin.list('/locks')).toMatchObject([
    { deviceNo: 'NEWLOCK2', siteId: given.id },
  ]);
  for (const box of [edge, other]) {
    await box.synced();
    expect(copiesDiffering(centre, box)).toEqual([]);
  }
});

test('a rollout that waits for its edge also waits there for its image', async () => {
  const { centre, edge } = await startPair();
  const lock = await edge.onlineLock();
  await edge.unplug();
  const image = (await sendImage(centre.admin, packed())).body.data;
  await centre.admin
    .send('POST', '/field-devices/upgrade', { ids: [lock.id], imageId: image.id })
    .expect(202);
  await edge.plugIn();
  expect(await centre.admin.list('/edge-requests')).toMatchObject([
    { deed: 'Upgrade firmware', status: 'done' },
  ]);
  expect(await edge.admin.list('/firmware-rollouts')).toMatchObject([{ imageId: image.id }]);
});

test('a person of another edge is refused as such', async () => {
  const { centre, edge, clock } = await startPair();
  const other = await centre.addEdge();
  const order = { siteId: edge.site.id, leadId: other.worker.id, endsAt: iso(clock.now() + HOUR) };
  const { status, body } = await centre.admin.send('POST', '/work-orders', order);
  expect([status, body.message]).toEqual([409, expect.stringContaining('made at one edge')]);
});
