import { expect, test } from 'vitest';
import { startTestAppliance } from '../support/appliance.ts';
import { journalOf } from '../support/folders.ts';
import { iso, MINUTE } from '../support/manual-clock.ts';

test('an edit is logged with who, when, from where, and readable values before and after, in either language', async () => {
  const { addAccount, admin, clock } = await startTestAppliance();
  const [kept, dropped, added] = [
    await admin.addSite(),
    await admin.addSite({ name: 'Dropped' }),
    await admin.addSite({ name: 'Added' }),
  ];
  const { id } = await addAccount({
    name: 'Worker',
    roleId: 'role-operator',
    siteIds: [kept.id, dropped.id],
  });
  clock.advance(MINUTE);
  await admin.from(5).patch(`/accounts/${id}`, {
    roleId: 'role-auditor',
    status: 'disabled',
    phone: '13800138000',
    siteIds: [added.id, kept.id],
  });

  const [entry] = await admin.list('/operations');
  expect(entry).toMatchObject({
    at: iso(clock.now()),
    actorName: 'admin',
    address: '127.0.0.5',
    action: 'updated',
    resource: 'accounts',
    targetName: 'Worker',
    outcome: 'done',
  });
  expect(entry.changes.map(({ label, before, after }) => [label, before, after])).toEqual([
    ['Mobile number', null, '13800138000'],
    ['Role', 'Operator', 'Auditor'],
    ['Authorised sites (removed, added)', 'Dropped', 'Added'],
    ['Status', 'Normal', 'Disabled'],
  ]);
  const { body } = await admin.send('GET', `/operations/${entry.id}`).set('language', 'zh-CN');
  expect(body.data.changes[1]).toEqual({
    field: 'roleId',
    label: '角色',
    before: '值班员',
    after: '审计员',
  });
});

test('a deletion keeps what the row held, and an unlock its reason', async () => {
  const { admin, plainLock } = await startTestAppliance();
  const lock = await admin.addLock({ sim: '8986001' });
  await plainLock(lock);
  await admin.post(`/locks/${lock.id}/unlock`, { reason: 'repair', admitted: 'A visitor' });
  await admin.remove(`/locks/${lock.id}`);
  const [deleted, unlocked] = await admin.list(`/operations?targetId=${lock.id}`);
  expect(deleted.changes).toContainEqual({
    field: 'sim',
    label: 'SIM number',
    before: '8986001',
    after: null,
  });
  expect(unlocked).toMatchObject({
    action: 'unlock',
    targetName: lock.deviceNo,
    changes: [{ after: 'Fault repair' }, { after: 'A visitor' }],
  });
  for (const method of ['PATCH', 'DELETE'])
    expect(await admin.outcome(method, `/operations/${deleted.id}`)).toBe('404 no-such-call');
});

test('sign-ins and refusals are logged, and mistakes in a form are not', async () => {
  const { addUser, admin, anonymous } = await startTestAppliance();
  const lock = await admin.addLock();
  const viewer = await addUser({ name: 'Viewer', marks: ['locks:view'] });
  const outsider = await addUser({ name: 'Outsider', dataScope: 'self' });
  await anonymous
    .from(2)
    .send('POST', '/login', { username: viewer.username, password: 'a guess' });
  await anonymous.from(3).send('POST', '/login', { username: 'my-password', password: 'a guess' });
  for (const user of [viewer, outsider, admin])
    await user.send('POST', `/locks/${lock.id}/unlock`, { reason: 'Check' });
  await admin.send('POST', '/sites', {});
  await admin.send('GET', '/sites/no-such-id');

  const refusals = await admin.list('/operations?outcome=refused&sort=position');
  expect(
    refusals.map(({ actorName, address, action, targetName, cause }) => [
      actorName ?? address,
      action,
      targetName,
      cause,
    ]),
  ).toEqual([
    ['127.0.0.2', 'signed-in', 'Viewer', 'wrong-password'],
    ['127.0.0.3', 'signed-in', null, 'unknown-user'],
    ['Viewer', 'unlock', lock.deviceNo, 'forbidden'],
    ['Outsider', 'unlock', lock.deviceNo, 'not-found'],
    ['admin', 'unlock', lock.deviceNo, 'device-offline'],
  ]);
  expect(await admin.list('/operations?action=signed-in&outcome=done')).toHaveLength(3);
  // Their own refusal would name a lock that they may not know of.
  expect((await outsider.list('/operations')).map(({ action }) => action)).toEqual([
    'signed-in',
    'created',
  ]);
});

test('a runaway script cannot fill the journal, nor hide a refused unlock among its refusals', async () => {
  const { addUser, admin, clock, folder } = await startTestAppliance();
  const lock = await admin.addLock();
  const user = await addUser({ marks: [] });
  const logged = () =>
    journalOf(folder, 'refused').map(({ body }) => `${body.action} ${body.cause}`);
  for (let made = 0; made < 5; made++) await user.send('GET', '/sites');
  for (let made = 0; made < 40; made++) await user.send('POST', '/sites', {});
  await user.send('POST', `/locks/${lock.id}/unlock`, { reason: 'Check' });
  expect(logged()).toEqual([
    'read forbidden',
    ...Array(20).fill('created forbidden'),
    'created many-refusals',
    'unlock forbidden',
  ]);
  clock.advance(MINUTE);
  await user.send('POST', '/sites', {});
  expect(logged()).toHaveLength(24);
});
