import { expect, test } from 'vitest';
import { letBoltMove } from '../support/appliance.ts';
import { HOUR, iso } from '../support/manual-clock.ts';
import { startPair } from '../support/sync.ts';

const PHOTO = 'tests/fixtures/300x400.jpg';

test('a scan through the centre opens a door under a task, and without one is refused and recorded', async () => {
  const { centre, edge, clock } = await startPair();
  const lock = await edge.onlineLock({ name: 'Front door' });
  const { person, task } = await centre.keyFor(edge);
  const stranger = await centre.addUser({ roleId: 'role-visitor' });
  const scan = { deviceNo: lock.deviceNo.toLowerCase(), reason: 'Repair' };

  expect(await stranger.outcome('POST', '/scan/unlock', scan)).toBe('403 access-refused');
  expect(await centre.admin.list('/refusals')).toMatchObject([
    { cause: 'no-task', userId: stranger.id },
  ]);
  expect(await person.read('/scan/tasks')).toMatchObject({ items: [{ id: task.id }] });
  expect(await person.post('/scan/door', scan)).toMatchObject({
    name: 'Front door',
    answer: { allowed: true },
  });
  const { id } = await person.post('/scan/unlock', scan);
  await letBoltMove(lock, clock);
  await expect
    .poll(() => person.read(`/scan/commands/${id}`))
    .toMatchObject({ status: 'confirmed' });
  await centre.until('/open-records', {
    items: [{ method: 'scan', userId: person.id, taskId: task.id }],
  });

  await edge.unplug();
  expect(await person.post('/scan/door', scan)).toMatchObject({
    presence: 'unknown',
    answer: { allowed: true },
  });
  expect(await person.outcome('POST', '/scan/unlock', scan)).toBe('409 edge-offline');
});

test('a phone gets passes of two edges through the centre, keeps those of one that is away, and what it carries is not lost', async () => {
  const { centre, edge } = await startPair();
  const other = await centre.addEdge();
  const locks = [];
  for (const box of [edge, other]) locks.push(box.host(await box.addLock({ passive: true })));
  const { person } = await centre.keyFor(edge, other);
  const phone = centre.phoneOf(person);
  for (const lock of locks) await phone.service(lock);
  const tries = () => locks.map((lock) => edge.tryAt(lock, phone.app));
  await other.unplug();
  await phone.refresh();
  expect(tries()).toEqual(['opened', 'opened']);

  await phone.refresh();
  await centre.until('/open-records', { items: [{ lockId: locks[0].id }] });
  await centre.restart();
  await other.plugIn();
  await centre.until('/open-records', {
    items: Array(2).fill({ userId: person.id, illegal: false }),
  });
});

test('a technician of the centre’s signs in on site, opens under the order, and completes it, all through the centre', async () => {
  const { centre, edge, clock } = await startPair();
  const lock = await edge.onlineLock();
  const { id: districtId } = await centre.admin.post('/districts', { name: 'Depot' });
  const technician = await centre.addUser({ roleId: 'role-maintenance', districtId });
  const operator = await centre.addUser({ roleId: 'role-operator' });
  const plan = { leadId: technician.id, endsAt: iso(clock.now() + HOUR) };
  const { id } = await operator.post('/work-orders', { ...plan, siteId: edge.site.id });
  const path = `/work-orders/${id}`;
  await operator.post(`${path}/approve`, plan);
  expect(await technician.list('/work-orders')).toMatchObject([{ id, status: 'dispatched' }]);

  const place = { longitude: edge.site.longitude, latitude: edge.site.latitude, accuracyM: 5 };
  await technician.send('POST', `${path}/sign-in`).field(place).attach('photo', PHOTO).expect(200);
  await technician.post('/scan/unlock', { deviceNo: lock.deviceNo, reason: 'Repair' });
  await letBoltMove(lock, clock);
  await technician.send('POST', `${path}/attachments`).attach('attachment', PHOTO).expect(200);
  await technician.post(`${path}/complete`, { result: 'Done', leftOpen: true });
  await edge.synced();

  expect(await operator.read(path)).toMatchObject({ status: 'completed' });
  const [signIn] = await operator.list('/sign-ins');
  expect(signIn).toMatchObject({ userId: technician.id });
  await centre.admin.send('GET', `/sign-ins/${signIn.id}/photo`).expect(200);
  expect(await operator.list(`${path}/attachments`)).toHaveLength(1);
  expect(await operator.list('/open-records')).toMatchObject([
    { userId: technician.id, illegal: false },
  ]);
});

test('a visitor applies at the centre, is approved there, chooses a password and opens the door', async () => {
  const { centre, edge, clock } = await startPair();
  const { admin, anonymous } = centre;
  const lock = await edge.onlineLock();
  await edge.synced();
  const expiresAt = iso(clock.now() + 2 * HOUR);
  const form = {
    ...{ name: 'Visiting fitter', phone: '13900000001', company: 'Cooling', reason: 'Repair' },
    ...{ site: lock.deviceNo, roleId: 'role-visitor', expiresAt },
  };
  expect(
    await anonymous.outcome('POST', '/apply', { ...form, verifyId: 'x', verifyCode: 'NONE' }),
  ).toMatch(/^4/);
  const { token } = await anonymous.post('/apply', { ...form, ...(await anonymous.verified()) });
  const [{ id }, ...others] = await admin.list('/applications');
  expect(others).toEqual([]);
  await admin.post(`/applications/${id}/approve`, { expiresAt });
  expect(await anonymous.post('/apply/status', { token })).toMatchObject({
    status: 'approved',
    username: form.phone,
  });
  await anonymous.post('/apply/password', { token, newPwd: 'my-password' });

  const visitor = await anonymous.signIn(form.phone, 'my-password');
  await visitor.post('/scan/unlock', { deviceNo: lock.deviceNo, reason: 'Repair' });
  await letBoltMove(lock, clock);
  await centre.until('/open-records', { items: [{ userName: form.name, illegal: false }] });
});

test('records that a phone has left at the centre reach their edge, whatever becomes of its owner', async () => {
  const { centre, edge } = await startPair();
  const lock = edge.host(await edge.addLock({ passive: true }));
  const { person } = await centre.keyFor(edge);
  const phone = centre.phoneOf(person);
  await phone.service(lock);
  await edge.unplug();
  expect(edge.tryAt(lock, phone.app)).toBe('opened');
  const spoilt = { publicKey: phone.app.holder.publicKey, carried: [{ deviceNo: lock.deviceNo }] };
  expect(await person.outcome('POST', '/phones/exchange', spoilt)).toBe(
    '422 invalid-fields carried',
  );
  await phone.refresh();
  expect(phone.app.handOver().carried).toEqual([]);

  const [waiting] = await centre.admin.list('/edge-requests?status=pending');
  expect(await centre.admin.outcome('POST', `/edge-requests/${waiting.id}/withdraw`)).toBe(
    '409 wrong-state',
  );
  await centre.admin.patch(`/accounts/${person.id}`, { status: 'disabled' });
  await edge.plugIn();
  await centre.until('/open-records', { items: [{ userId: person.id }] });
});

test('the passes of an edge that is away are given again only while what they were issued on stands', async () => {
  const { centre, edge, clock } = await startPair();
  const lock = await edge.passiveLock();
  const elsewhere = await edge.admin.addSite({ code: 'OTHER' });
  await edge.synced();
  const grantElsewhere = ({ id }) =>
    centre.admin.post('/authorizations', {
      ...{ name: `Elsewhere ${id}`, userIds: [id], siteIds: [elsewhere.id] },
      endsAt: iso(clock.now() + 24 * HOUR),
    });
  const next = await centre.addUser({ roleId: 'role-visitor' });
  await grantElsewhere(next);
  const changes = {
    none: async () => {},
    ended: (key) => centre.admin.post('/authorizations/end', { ids: [key.task.id] }),
    narrowed: (key) =>
      centre.admin.patch(`/authorizations/${key.task.id}`, { siteIds: [elsewhere.id] }),
    async reissued(key) {
      await centre.admin.post(`/keys/${key.id}/hand-back`);
      await centre.admin.post(`/keys/${key.id}/issue`, { holderId: next.id });
    },
    lockedDown: () => centre.admin.post('/lockdowns', { siteId: edge.site.id, reason: 'Storm' }),
  };
  const opens = {};
  for (const [name, change] of Object.entries(changes)) {
    const key = await centre.keyFor(edge);
    await grantElsewhere(key.person);
    await edge.synced();
    await centre.dock.sync(key);
    await change(key);
    await edge.unplug();
    await centre.dock.sync(key);
    opens[name] = edge.tryAt(lock, key) === 'opened';
    await edge.plugIn();
  }
  expect(opens).toEqual({
    none: true,
    ended: false,
    narrowed: false,
    reissued: false,
    lockedDown: false,
  });
});

test('a lock that has moved to another edge is found there by its label, and two in use are never guessed between', async () => {
  const { centre, edge } = await startPair();
  const other = await centre.addEdge();
  const former = await edge.addLock({ deviceNo: 'MOVED001' });
  await edge.synced();
  const lock = await other.onlineLock({ deviceNo: 'MOVED001' });
  const { person } = await centre.keyFor(edge, other);
  const scan = () =>
    person.outcome('POST', '/scan/unlock', { deviceNo: 'MOVED001', reason: 'Repair' });
  expect(await scan()).toBe('409 wrong-state');

  await centre.admin.patch(`/locks/${former.id}`, { status: 'retired' });
  await scan();
  expect(await other.admin.list('/commands')).toMatchObject([{ lockId: lock.id }]);
});
