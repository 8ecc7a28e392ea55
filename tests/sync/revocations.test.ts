import { expect, test } from 'vitest';
import { USER_PASSWORD } from '../support/api.ts';
import { DAY, HOUR, iso, MINUTE } from '../support/manual-clock.ts';
import { startPair } from '../support/sync.ts';

const requestsAt = (centre) => centre.admin.list('/edge-requests?sort=createdAt');
const unlock = (user, lock) =>
  user.outcome('POST', `/locks/${lock.id}/unlock`, { reason: 'Repair' });

test('a lock that is replaced keeps its place in the centre’s task, and brings back no door that the centre has dropped', async () => {
  const { centre, edge, clock } = await startPair();
  const locks = [await edge.addLock(), await edge.addLock(), await edge.addLock()];
  const [first, second, third] = locks.map(({ id }) => id);
  const person = await centre.addUser({ roleId: 'role-visitor' });
  await edge.synced();
  const task = await centre.admin.post('/authorizations', {
    ...{ name: 'By lock', userIds: [person.id], lockIds: [first, second, third] },
    endsAt: iso(clock.now() + DAY),
  });
  const replace = async (id, deviceNo) =>
    (await edge.admin.post(`/locks/${id}/replace`, { deviceNo })).id;
  const expectDoors = async (...lockIds) => {
    for (const box of [centre, edge])
      await box.until(`/authorizations/${task.id}`, { lockIds: lockIds.sort() });
  };
  await edge.synced();
  const online = await replace(first, 'NEWLOCK1');
  await edge.synced();
  await expectDoors(online, second, third);

  await edge.unplug();
  await centre.admin.patch(`/authorizations/${task.id}`, { lockIds: [online] });
  await expect
    .poll(() => centre.admin.list('/edge-requests?status=pending'))
    .toMatchObject([{ targetId: task.id }]);
  const offline = await replace(online, 'NEWLOCK2');
  await replace(second, 'NEWLOCK3');
  await edge.plugIn();
  await expectDoors(offline);
});

test('an edge’s revocation counts though the centre has meanwhile moved the person to another edge', async () => {
  const { centre, edge } = await startPair();
  const other = await centre.addEdge();
  const person = await centre.addUser({ roleId: 'role-operator', siteIds: [edge.site.id] });
  const key = await centre.admin.post('/keys', { deviceNo: 'CK000001', holderId: person.id });
  await edge.unplug();
  await edge.admin.post(`/keys/${key.id}/report-lost`);
  await edge.admin.patch(`/accounts/${person.id}`, { status: 'disabled' });
  await centre.admin.patch(`/accounts/${person.id}`, { siteIds: [other.site.id] });
  await edge.plugIn();
  for (const box of [centre, other]) {
    await box.until(`/keys/${key.id}`, { status: 'lost' });
    await box.until(`/accounts/${person.id}`, { status: 'disabled' });
  }
});

test('what an edge revokes or deletes after leaving stays revoked when it returns', async () => {
  const { centre, edge } = await startPair();
  const key = await centre.keyFor(edge);
  await edge.admin.remove('/sync-link');
  await edge.admin.post(`/keys/${key.id}/report-lost`);
  await edge.admin.remove(`/authorizations/${key.task.id}`);
  await edge.admin.patch(`/accounts/${key.person.id}`, { status: 'disabled', name: 'Renamed' });
  await edge.enter(edge.token);
  await edge.synced();
  for (const box of [centre, edge]) {
    await box.until(`/keys/${key.id}`, { status: 'lost' });
    await box.until(`/authorizations/${key.task.id}`, { status: 'ended' });
    await box.until(`/accounts/${key.person.id}`, {
      status: 'disabled',
      name: expect.not.stringMatching('Renamed'),
    });
  }
});

test('a waiting edit of many rows undoes no revocation that the edge has made since', async () => {
  const { centre, edge } = await startPair();
  const { key } = edge.worker;
  await edge.unplug();
  await centre.admin
    .send('POST', '/keys/bulk-edit', { ids: [key.id], values: { status: 'activated' } })
    .expect(202);
  await edge.admin.patch(`/keys/${key.id}`, { status: 'disabled' });
  await edge.plugIn();
  expect(await edge.admin.read(`/keys/${key.id}`)).toMatchObject({ status: 'disabled' });
  expect(await requestsAt(centre)).toMatchObject([{ status: 'overtaken' }]);
});

test('what an edit from the centre takes from an edge’s task is taken, though the rest loses to an edit made there', async () => {
  const { centre, edge, clock } = await startPair();
  const [first, second, third] = [edge.worker, await edge.addWorker(), await edge.addWorker()].map(
    ({ id }) => id,
  );
  const tasks = [];
  for (const userIds of [[first, second], [first, second], [first]])
    tasks.push(await edge.grant({ userIds }));
  const [narrowed, mixed, swapped] = tasks.map(({ id }) => `/authorizations/${id}`);
  await edge.synced();
  expect(await centre.admin.outcome('PATCH', narrowed, { siteIds: [] })).toBe(
    '422 invalid-fields siteIds',
  );

  await edge.unplug();
  const endsAt = iso(clock.now() + HOUR);
  await centre.admin.send('PATCH', narrowed, { userIds: [first], endsAt }).expect(202);
  await centre.admin
    .send('PATCH', mixed, { userIds: [first, third], remark: 'From afar' })
    .expect(202);
  await centre.admin.send('PATCH', swapped, { userIds: [third] }).expect(202);
  await edge.admin.patch(narrowed, { userIds: [first, second, third] });
  for (const path of [mixed, swapped]) await edge.admin.patch(path, { remark: 'On the spot' });
  await edge.plugIn();

  expect(await edge.admin.read(narrowed)).toMatchObject({ userIds: [first, third].sort(), endsAt });
  expect(await edge.admin.read(mixed)).toMatchObject({ userIds: [first], remark: 'On the spot' });
  expect(await edge.admin.read(swapped)).toMatchObject({ status: 'ended' });
  const inPart = {
    status: 'overtaken',
    answer: expect.stringContaining('only what takes a right'),
  };
  expect((await requestsAt(centre)).slice(1)).toMatchObject([{ status: 'done' }, inPart, inPart]);
});

test('someone who is disabled at their edge does nothing more through the centre, and only their earlier revocations hold', async () => {
  const { centre, edge, clock } = await startPair();
  const { id, username } = await edge.addAccount();
  const task = await edge.grant();
  await edge.unplug();
  const dismissed = await centre.anonymous.signIn(username, USER_PASSWORD);
  const worker = `/accounts/${edge.worker.id}`;
  await dismissed.send('PATCH', worker, { status: 'disabled', name: 'Renamed' }).expect(202);
  clock.jump(MINUTE);
  await edge.admin.patch(`/accounts/${id}`, { status: 'disabled' });
  clock.jump(MINUTE);
  await dismissed.send('DELETE', `/authorizations/${task.id}`).expect(202);
  await edge.plugIn();
  expect(await edge.admin.read(worker)).toMatchObject({
    status: 'disabled',
    name: expect.not.stringMatching('Renamed'),
  });
  expect(await edge.admin.read(`/authorizations/${task.id}`)).toMatchObject({ status: 'active' });
});

test('a district’s lockdown reaches an edge that gains a site there later, until it is lifted', async () => {
  const { centre, edge } = await startPair();
  const [second, third] = [await centre.addEdge(), await centre.addEdge()];
  const { id: districtId } = await centre.admin.post('/districts', { name: 'North' });
  const moveIn = ({ site }) => centre.admin.patch(`/sites/${site.id}`, { districtId });
  const lock = await second.onlineLock();
  await moveIn(edge);
  await centre.admin.post('/lockdowns', { districtId, reason: 'Storm' });
  await moveIn(second);
  await lock.until(({ guard }) => guard.lockdown.active);

  await centre.until('/lockdowns', { total: 2 });
  for (const { id } of await centre.admin.list('/lockdowns'))
    await centre.admin.post(`/lockdowns/${id}/lift`, { liftNote: 'Over' });
  await moveIn(third);
  await centre.admin.post('/districts', { name: 'South' });
  for (const box of [edge, second, third]) await box.synced();
  expect(await centre.admin.list('/lockdowns')).toMatchObject(Array(2).fill({ status: 'lifted' }));
});

test('a role that the centre deletes while an edge hands it out gives nothing, and a deleted district hides no site', async () => {
  const { centre, edge } = await startPair();
  const role = await centre.addRole({ marks: ['locks:view', 'locks:unlock'] });
  const district = await centre.admin.post('/districts', { name: 'North' });
  const lock = await edge.onlineLock();
  await edge.unplug();
  const user = await edge.addUser({ roleId: role.id });
  await edge.admin.patch(`/sites/${edge.site.id}`, { districtId: district.id });
  for (const path of [`/roles/${role.id}`, `/districts/${district.id}`])
    await centre.admin.remove(path);
  await edge.plugIn();
  expect(await unlock(user, lock)).toBe('403 forbidden');
  const tree = await edge.admin.send('POST', '/elockManagement/ajax_getElockDeviceTreeList.do');
  expect(tree.body.data.find(({ id }) => id === edge.site.id)).toMatchObject({ parentId: null });
});

test('a centre’s key that has turned up gets a new secret there, which ends the old one’s passes', async () => {
  const { centre, edge } = await startPair();
  const lock = await edge.onlineLock();
  const key = await centre.keyFor(edge);
  await centre.dock.sync(key);
  await centre.admin.post(`/keys/${key.id}/report-lost`);
  expect(await centre.admin.post(`/keys/${key.id}/secret`)).toEqual({ secret: expect.any(String) });
  await edge.until(`/keys/${key.id}`, { state: 'in-stock' });
  await expect.poll(() => edge.tryAt(lock, key)).not.toBe('opened');
});

test('a revoked edge reads unknown under no alarm, and hears of revocations when it is given a new token', async () => {
  const { centre, edge, clock } = await startPair();
  const lock = await edge.addLock();
  await (await edge.plainLock(lock)).event(1, 'alarm', {
    alarm: 'flood',
    active: true,
    ts: clock.now(),
  });
  const key = await centre.keyFor(edge);
  await centre.admin.post(`/edges/${edge.id}/revoke`);
  expect(await centre.admin.read(`/locks/${lock.id}`)).toMatchObject({ presence: 'unknown' });
  expect(await centre.admin.list('/alarms?current=true')).toEqual([]);
  const edit = await centre.admin.send('PATCH', `/locks/${lock.id}`, { remark: 'From afar' });
  expect(edit.body.message).toContain('is revoked');
  await centre.admin.send('POST', `/keys/${edge.worker.key.id}/report-lost`).expect(202);
  expect(await centre.admin.list('/edge-requests?status=pending')).toEqual([]);

  const { token } = await centre.admin.post(`/edges/${edge.id}/token`);
  await centre.admin.post(`/keys/${key.id}/report-lost`);
  await expect
    .poll(() => centre.admin.list('/edge-requests?status=pending'))
    .toContainEqual(expect.objectContaining({ targetId: key.id }));
  await edge.enter(token);
  await edge.reconnect();
  for (const { id } of [key, edge.worker.key])
    expect(await edge.admin.read(`/keys/${id}`)).toMatchObject({ status: 'lost' });
  await centre.until('/alarms?current=true', { items: [{ type: 'flood' }] });
});
