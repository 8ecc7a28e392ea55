import { expect, test } from 'vitest';
import { USER_PASSWORD } from '../support/api.ts';
import { letBoltMove } from '../support/appliance.ts';
import { packed, sendImage } from '../support/firmware.ts';
import { runSql } from '../support/folders.ts';
import { pick, startCentre, startPair } from '../support/sync.ts';

test('what is made at the centre works at its edge with the link down', async () => {
  const { centre, edge, clock } = await startPair();
  const { admin } = centre;
  const lock = await edge.onlineLock();
  const district = await admin.post('/districts', { name: 'North' });
  const made = {
    districts: district,
    customers: await admin.post('/customers', { name: 'Tenant' }),
    'dictionary-entries': await admin.post('/dictionary-entries', {
      ...{ typeId: 'dictionary-fsu-brand', label: 'Acme', value: 'acme' },
    }),
    'parameter-configurations': await admin.post('/parameter-configurations', { name: 'Cold' }),
    'firmware-images': (await sendImage(admin, packed()).expect(200)).body.data,
    roles: await centre.addRole({ marks: ['locks:view', 'locks:unlock'], dataScope: 'district' }),
  };
  await edge.synced();
  await admin.patch(`/sites/${edge.site.id}`, { districtId: district.id });
  const { username } = await centre.addAccount({ roleId: made.roles.id, districtId: district.id });
  const key = await centre.keyFor(edge);
  await edge.until('/sync-link', { unapplied: [] });
  await edge.unplug();
  await edge.restart();
  await lock.connect();

  for (const [list, { id }] of Object.entries(made))
    expect(await edge.admin.read(`/${list}/${id}`), list).toMatchObject({
      keptBy: { edgeId: null },
    });
  const operator = await edge.anonymous.signIn(username, USER_PASSWORD);
  await operator.post(`/locks/${lock.id}/unlock`, { reason: 'Repair' });
  await letBoltMove(lock, clock);
  await edge.until('/open-records', { items: [{ userName: username, illegal: false }] });
  clock.advance(30_000);
  await edge.dock.sync(key);
  expect(edge.tryAt(lock, key)).toBe('opened');
  const upgrade = { ids: [lock.id], imageId: made['firmware-images'].id };
  expect(await edge.admin.post('/field-devices/upgrade-preview', upgrade)).toMatchObject({
    upgrading: 1,
  });
});

test('an account goes only to the edges that it concerns, follows its scope, and sees no more there', async () => {
  const { centre, edge } = await startPair();
  const other = await centre.addEdge();
  const unlisted = await edge.admin.addSite();
  const { id, username } = await centre.addAccount({ siteIds: [edge.site.id] });
  const signIns = async () => {
    const outcomes = [];
    for (const box of [edge, other]) {
      await box.synced();
      const attempt = { username, password: USER_PASSWORD, ...(await box.anonymous.verified()) };
      outcomes.push((await box.anonymous.send('POST', '/login', attempt)).body.code === 20000);
    }
    return outcomes;
  };
  expect(await signIns()).toEqual([true, false]);
  const atEdge = await edge.anonymous.signIn(username, USER_PASSWORD);
  expect(await atEdge.outcome('GET', `/sites/${unlisted.id}`)).toBe('404 not-found');

  await centre.admin.patch(`/accounts/${id}`, { siteIds: [other.site.id] });
  expect(await signIns()).toEqual([false, true]);
  expect((await atEdge.send('GET', '/sites')).status).toBe(401);
  expect(runSql(edge.folder, 'select "passwordHash" from accounts where id = ?', id)).toEqual([
    { passwordHash: null },
  ]);

  await centre.admin.patch(`/accounts/${id}`, { siteIds: [edge.site.id, other.site.id] });
  expect(await signIns()).toEqual([true, true]);
  await centre.admin.patch(`/accounts/${id}`, { status: 'disabled' });
  expect(await signIns()).toEqual([false, false]);
});

test('an edge cannot change the centre’s rows, but its revocation wins over an edit at the centre and reaches other edges', async () => {
  const { centre, edge } = await startPair();
  const other = await centre.addEdge();
  const [lock, otherLock] = [await edge.onlineLock(), await other.onlineLock()];
  const key = await centre.keyFor(edge, other);
  for (const [method, path, body] of [
    ['PATCH', `/keys/${key.id}`, { remark: 'Mine' }],
    ['DELETE', `/keys/${key.id}`],
    ['PATCH', `/authorizations/${key.task.id}`, { userIds: [edge.worker.id] }],
    ['POST', `/user/reset/${key.person.id}`],
    ['PATCH', '/roles/role-operator', { remark: 'Mine' }],
  ])
    expect(await edge.admin.outcome(method, path, body), `${method} ${path}`).toBe(
      '409 kept-elsewhere',
    );
  await centre.dock.sync(key);
  expect([edge.tryAt(lock, key), other.tryAt(otherLock, key)]).toEqual(['opened', 'opened']);

  await edge.unplug();
  await edge.admin.post(`/keys/${key.id}/report-lost`);
  await lock.until(({ guard }) => guard.listVersion > 0);
  expect(edge.tryAt(lock, key)).toBe('revoked');
  await centre.admin.patch(`/keys/${key.id}`, { remark: 'Edited meanwhile' });
  await edge.restart();
  edge.link.restore();
  await edge.reconnect();
  await other.synced();

  for (const box of [centre, edge, other])
    expect(await box.admin.read(`/keys/${key.id}`)).toMatchObject({
      status: 'lost',
      remark: 'Edited meanwhile',
    });
  await otherLock.until(({ guard }) => guard.listVersion > 0);
  expect(other.tryAt(otherLock, key)).toBe('revoked');
});

test('a task of the centre’s that is ended on either side revokes its passes', async () => {
  const { centre, edge } = await startPair();
  const lock = await edge.onlineLock();
  for (const ender of [centre, edge]) {
    const key = await centre.keyFor(edge);
    await edge.dock.sync(key);
    expect(edge.tryAt(lock, key)).toBe('opened');
    const listed = lock.firmware.guard.listVersion;
    await ender.admin.post('/authorizations/end', { ids: [key.task.id] });
    await lock.until(({ guard }) => guard.listVersion > listed);
    expect(edge.tryAt(lock, key)).toBe('revoked');
    await edge.synced();
    for (const box of [centre, edge])
      expect(await box.admin.read(`/authorizations/${key.task.id}`)).toMatchObject({
        status: 'ended',
      });
  }
});

test('a person changes their own password on either side, whichever node made their account', async () => {
  const { centre, edge } = await startPair();
  const change = async (box, username, pwd, newPwd) => {
    await (await box.anonymous.signIn(username, pwd)).post('/login/editPwd', { pwd, newPwd });
    await edge.synced();
  };
  for (const [home, away] of [
    [centre, edge],
    [edge, centre],
  ]) {
    const { username } = await home.addAccount();
    await edge.synced();
    await change(away, username, USER_PASSWORD, 'second-password');
    await change(home, username, 'second-password', 'third-password');
    await away.anonymous.signIn(username, 'third-password');
  }
});

test('a person who is erased on one side is gone from the other’s files too', async () => {
  const { centre, edge } = await startPair();
  for (const [home, away] of [
    [centre, edge],
    [edge, centre],
  ]) {
    const person = await home.addUser({ name: 'Leaver', phone: '13912345678' });
    await edge.synced();
    await away.anonymous.signIn(person.username, USER_PASSWORD);
    await home.admin.patch(`/accounts/${person.id}`, { phone: '13912345679' });
    await edge.synced();
    const traces = () =>
      ['accounts', 'journal', 'operations', 'edge_requests', 'set_aside_rows'].filter((table) =>
        /Leaver|1391234567/.test(JSON.stringify(runSql(away.folder, `select * from ${table}`))),
      );
    expect(traces()).toContain('accounts');
    await home.admin.post(`/accounts/${person.id}/erase`);
    await expect.poll(traces).toEqual([]);
  }
});

test('joining with existing data works, and a clashing code or user name is shown until a person settles it', async () => {
  const centre = await startCentre();
  const first = await centre.addEdge({ code: 'SAME' });
  const atCentre = await centre.addAccount({ username: 'fitter' });
  const second = await centre.newEdge({ code: 'same' });
  const atEdge = await second.addAccount({ username: 'fitter', name: 'Another fitter' });
  await second.join();
  const open = async (box) =>
    (await box.admin.list('/clashes?status=open&sort=wanted')).map((clash) =>
      pick(clash, 'resource', 'wanted', 'stored'),
    );

  expect(await open(centre)).toEqual([
    { resource: 'accounts', wanted: 'fitter', stored: 'fitter@Edge-2' },
    { resource: 'sites', wanted: 'same', stored: 'same@Edge-2' },
  ]);
  expect(await open(second)).toEqual([
    { resource: 'accounts', wanted: 'fitter', stored: 'fitter@centre' },
  ]);
  const whoIs = async (box, username) =>
    (await box.anonymous.post('/login', { username, password: USER_PASSWORD })).user.id;
  expect([await whoIs(centre, 'fitter'), await whoIs(second, 'fitter')]).toEqual([
    atCentre.id,
    atEdge.id,
  ]);
  expect([await whoIs(centre, 'fitter@Edge-2'), await whoIs(second, 'fitter@centre')]).toEqual([
    atEdge.id,
    atCentre.id,
  ]);

  // The form sends every field back, the one that was renamed here too.
  await centre.admin.patch(`/sites/${second.site.id}`, { code: 'same@Edge-2', remark: 'Edited' });
  await centre.admin.patch(`/accounts/${atEdge.id}`, {
    username: 'fitter@Edge-2',
    remark: 'Edited',
  });
  expect(await second.admin.read(`/sites/${second.site.id}`)).toMatchObject({
    code: 'same',
    remark: 'Edited',
  });
  await centre.admin.patch(`/sites/${first.site.id}`, { code: 'OTHER' });
  await centre.admin.patch(`/accounts/${atCentre.id}`, { username: 'fitter1' });
  await second.synced();
  expect([await open(centre), await open(second)]).toEqual([[], []]);
  expect(await centre.admin.read(`/sites/${second.site.id}`)).toMatchObject({ code: 'same' });
  expect(await whoIs(centre, 'fitter')).toBe(atEdge.id);
});

test('an edge that leaves keeps what it had from the centre, and can then change it', async () => {
  const { centre, edge } = await startPair();
  const key = await centre.keyFor(edge);
  expect(await edge.admin.remove('/sync-link')).toMatchObject({ state: 'alone', url: null });
  await edge.admin.patch(`/keys/${key.id}`, { remark: 'Ours now' });
  const site = await edge.admin.addSite();

  await edge.enter(edge.token);
  await edge.synced();
  expect(await edge.admin.read(`/keys/${key.id}`)).toMatchObject({ remark: null });
  await centre.admin.read(`/sites/${site.id}`);
});

test('a first password that is chosen at an edge holds at the centre, where two-step sign-in is set up', async () => {
  const { centre, edge } = await startPair();
  const fields = { username: 'newcomer', name: 'Newcomer', roleId: 'role-operator' };
  await centre.admin.post('/accounts', { ...fields, password: 'first-password' });
  await edge.unplug();
  const choice = { pwd: 'my-own-password', newPwd: 'my-own-password' };
  const early = await edge.anonymous.signIn('newcomer', 'first-password');
  await edge.restart();
  expect(await early.outcome('POST', '/login/editPwd', choice)).toBe('401 session-ended');
  const user = await edge.anonymous.signIn('newcomer', 'first-password');
  await user.post('/login/editPwd', choice);
  expect(await user.outcome('POST', '/login/totp/begin', choice)).toBe('409 kept-elsewhere');
  edge.link.restore();
  await edge.reconnect();
  for (const box of [centre, edge]) {
    const signedIn = await box.anonymous.signIn('newcomer', 'my-own-password');
    expect(await signedIn.list('/sites')).toHaveLength(1);
  }
});
