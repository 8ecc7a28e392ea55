import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inspectDatabase } from '../../server/db/inspect.ts';
import { verifyJournal } from '../../server/journal/verify.ts';
import { USER_PASSWORD } from '../support/api.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { databaseOf, journalOf, storedBytes } from '../support/folders.ts';
import { HOUR } from '../support/manual-clock.ts';

/** The example of GB 11643 itself. */
const ID_NUMBER = '11010519491231002X';
const PERSON = { username: 'worker', name: 'Worker', roleId: 'role-operator' };
const fixture = (name) => readFileSync(`tests/fixtures/${name}`);

test('a new account gets a password that is shown once and must be changed', async () => {
  const { admin, anonymous } = await startTestAppliance();
  const { id, password } = await admin.post('/accounts', PERSON);
  expect(await admin.read(`/accounts/${id}`)).not.toHaveProperty('password');
  expect(await (await anonymous.signIn('worker', password)).outcome('GET', '/sites')).toBe(
    '403 password-change-required',
  );

  expect(
    await admin.post('/accounts', { ...PERSON, username: 'second', password: 'chosen' }),
  ).not.toHaveProperty('password');
  expect(
    await admin.outcome('POST', '/accounts', { ...PERSON, username: 'third', password: 'short' }),
  ).toBe('422 invalid-fields password');
  expect(await admin.outcome('POST', '/accounts', { ...PERSON, username: ' ＷＯＲＫＥＲ' })).toBe(
    '409 duplicate username',
  );

  const reset = await admin.post(`/user/reset/${id}`);
  const { user } = await anonymous.post('/login', { username: 'worker', password: reset.password });
  expect(user.mustChangePassword).toBe(true);
});

test('an edit cannot set what only the appliance sets, and an emptied status enables nobody', async () => {
  const { addAccount, admin, anonymous } = await startTestAppliance();
  const { id, username } = await addAccount({ roleId: 'role-operator', status: 'disabled' });
  expect(await admin.outcome('PATCH', `/accounts/${id}`, { status: '' })).toBe(
    '422 invalid-fields status',
  );
  const edited = await admin.patch(`/accounts/${id}`, {
    status: 'normal',
    password: 'sneaked',
    emailActivated: true,
    kind: 'token',
  });
  expect(edited.emailActivated).toBe(false);
  await expect(anonymous.signIn(username, USER_PASSWORD)).resolves.toBeDefined();
});

test('ID and phone numbers are checked by the country, as people type them', async () => {
  const { addAccount, admin } = await startTestAppliance();
  const { id } = await addAccount({ roleId: 'role-operator' });
  const set = (fields) => admin.outcome('PATCH', `/accounts/${id}`, fields);
  expect(
    (await admin.patch(`/accounts/${id}`, { idNumber: '１１０１０５ 19491231 002x' })).idNumber,
  ).toBe(ID_NUMBER);
  // A wrong check character, 30 February with a right one, the old 15 digits, and a passport.
  for (const idNumber of [
    '110105194912310021',
    '110105194902300020',
    '110105491231002',
    'E12345678',
  ])
    expect(await set({ idNumber }), idNumber).toBe('422 invalid-fields idNumber');
  expect(await set({ idType: 'other', idNumber: 'E12345678' })).toBe('200');
  expect(await set({ idType: 'resident' })).toBe('422 invalid-fields idNumber');

  expect([await set({ phone: '138-0013-8000' }), await set({ phone: '+1 201 555 0123' })]).toEqual([
    '200',
    '200',
  ]);
  for (const q of ['12015550123', '201-555 0123'])
    expect(await admin.list(`/accounts?q=${q}`)).toMatchObject([{ phone: '+12015550123' }]);
  expect(await set({ phone: '06 12 34 56 78' })).toBe('422 invalid-fields phone');
  await admin.post('/sys-config/modify', { country: 'fr' });
  expect(await set({ phone: '06 12 34 56 78', idType: 'resident' })).toBe('200');
  expect(await set({ phone: '13800138000' })).toBe('422 invalid-fields phone');
});

test('without its mark an ID number is masked everywhere, cannot be searched for, and survives an edit', async () => {
  const { addAccount, addUser, admin } = await startTestAppliance();
  const { id } = await addAccount({ marks: [], idNumber: ID_NUMBER });
  const clerk = await addUser({ marks: ['accounts:view', 'accounts:edit', 'operations:view'] });
  const row = await clerk.read(`/accounts/${id}`);
  expect(row.idNumber).toBe('110***********002X');
  for (const query of ['q=19491231', `idNumber=${ID_NUMBER}`]) {
    expect(await clerk.list(`/accounts?${query}`)).toEqual([]);
    expect(await admin.list(`/accounts?${query}`)).toHaveLength(1);
  }
  expect((await clerk.read('/search?q=19491231')).groups).toEqual([]);

  await clerk.patch(`/accounts/${id}`, { ...row, name: 'Renamed' });
  expect(await admin.read(`/accounts/${id}`)).toMatchObject({
    name: 'Renamed',
    idNumber: ID_NUMBER,
  });
  await admin.remove(`/accounts/${id}`);
  expect(JSON.stringify(await clerk.list('/operations'))).not.toContain('19491231');
});

test('a photo is judged by its content, size and dimensions', async () => {
  const { addUser, admin } = await startTestAppliance();
  const user = await addUser({ marks: [] });
  const path = `/accounts/${user.id}/photo`;
  const upload = async (...files) => {
    const request = admin.send('POST', path);
    for (const file of files)
      request.attach('photo', file, { filename: 'photo.jpg', contentType: 'image/jpeg' });
    const { status, body } = await request;
    return `${status} ${body.message}`;
  };
  const good = fixture('700.jpg');
  const padded = (bytes) => Buffer.concat([good, Buffer.alloc(bytes - good.length)]);

  expect(await upload(Buffer.from('<svg onload="alert(1)"/>'))).toMatch(
    /^422 Upload failed: the file is not a JPG/,
  );
  expect(await upload(fixture('700.png'))).toMatch(/^422 .*not a JPG/);
  expect(await upload(good.subarray(0, good.length - 500))).toMatch(/^422 .*damaged or cut short/);
  expect(await upload(fixture('300x400.jpg'))).toBe(
    '422 Upload failed: the picture is 300 × 400 px. It must be JPG, 700 × 700 px, at most 200 KB',
  );
  expect(await upload(padded(200 * 1024 + 1))).toMatch(/^422 .*too large.*200 KB/);
  expect(await upload(padded(300 * 1024))).toMatch(/^413 .*too large.*200 KB/);
  expect(await upload(good, good)).toBe('422 Upload only one file');
  expect(await admin.outcome('POST', path, { photo: 'text' })).toBe('422 invalid-fields photo');
  expect(await admin.outcome('GET', path)).toBe('404 not-found');

  expect([await upload(padded(200 * 1024)), await upload(good)]).toEqual(['200 OK', '200 OK']);
  for (const served of [await admin.send('GET', path), await user.send('GET', '/login/photo')])
    expect([served.type, served.body.equals(good)]).toEqual(['image/jpeg', true]);
  expect((await admin.remove(path)).photoAt).toBeNull();
});

test('erasing a leaver removes them from every file, and keeps the chain, their records and other people’s data', async () => {
  const { admin, anonymous, folder, plainLock } = await startTestAppliance();
  const personal = {
    username: 'leaver.login',
    name: '离职者 Leaver',
    phone: '13900139000',
    email: 'leaver@example.test',
  };
  const theirs = anonymous.from(77);
  await theirs.post('/login/register', {
    ...personal,
    password: 'first-try',
    ...(await theirs.verified()),
  });
  await admin.post(`/registrations/${(await admin.list('/registrations'))[0].id}/reject`, {
    note: 'No',
  });
  await theirs.post('/login/register', {
    ...personal,
    password: 'their-own',
    reason: 'Leaver’s reason',
    ...(await theirs.verified()),
  });
  const [application] = await admin.list('/registrations?status=pending');
  const { accountId: id } = await admin.post(`/registrations/${application.id}/approve`, {
    roleId: 'role-administrator',
  });
  await admin.patch(`/accounts/${id}`, {
    phone: '13700137000',
    idNumber: ID_NUMBER,
    remark: 'Leaver’s remark',
  });
  await admin.send('POST', `/accounts/${id}/photo`).attach('photo', 'tests/fixtures/700.jpg');

  await theirs.outcome('POST', '/login', { username: personal.username, password: 'mistyped' });
  await anonymous
    .from(99)
    .outcome('POST', '/login', { username: personal.username, password: 'a guess' });
  const leaver = await theirs.signIn(personal.username, 'their-own', await theirs.verified());
  const lock = await admin.addLock();
  const device = await plainLock(lock);
  const { id: commandId } = await leaver.post(`/locks/${lock.id}/unlock`, {
    reason: 'Check',
    admitted: 'A visitor',
  });
  await device.event(1, 'unlocked', { method: 'remote', commandId });
  for (let count = 0; count < 60; count++)
    await leaver.patch(`/sites/${lock.siteId}`, { contactName: `Keeper ${count}` });

  const traces = [
    ...Object.values(personal),
    'Leaver',
    '13700137000',
    '19491231',
    '002X',
    '127.0.0.77',
    fixture('700.jpg').subarray(700, 900),
  ];
  const tracesOnDisk = () => {
    const files = storedBytes(folder);
    return traces.filter((trace) => files.some((file) => file.includes(trace)));
  };
  expect(tracesOnDisk()).toEqual(traces);
  await admin.remove(`/accounts/${id}`);
  expect(await admin.list('/former-accounts')).toMatchObject([
    { name: personal.name, erasedAt: null },
  ]);
  await admin.post(`/accounts/${id}/erase`);
  expect(tracesOnDisk()).toEqual([]);

  expect(
    await inspectDatabase(join(folder, 'sitewarden.db'), verifyJournal, databaseOf.get(folder)),
  ).toHaveProperty('heads');
  const erased = `Erased account #${id.slice(-6)}`;
  expect(await admin.list('/open-records')).toMatchObject([
    { userName: erased, userPhone: null, admitted: 'A visitor' },
  ]);
  expect(journalOf(folder, 'command.sent')[0].personal).toContain('A visitor');
  expect((await admin.list(`/operations?actorId=${id}&action=updated`))[0]).toMatchObject({
    actorName: erased,
    address: null,
    changes: [{ before: 'Keeper 58', after: 'Keeper 59' }],
  });
  const [created] = await admin.list(`/operations?targetId=${id}&action=created`);
  expect(created).toMatchObject({
    address: '127.0.0.1',
    changes: expect.arrayContaining([expect.objectContaining({ after: 'Administrator' })]),
  });
  const guesses = await admin.list('/operations?cause=wrong-password&sort=position');
  expect(guesses.map(({ address }) => address)).toEqual([null, '127.0.0.99']);
  expect(await admin.outcome('POST', `/accounts/${id}/erase`)).toBe('409 wrong-state');
});

test('an API token acts under its name with its role, outlasts any session, and can be revoked or expire', async () => {
  const { admin, anonymous, clock, folder, plainLock } = await startTestAppliance();
  const issue = (fields) =>
    admin.post('/api-tokens', { name: 'Dispatch', roleId: 'role-operator', ...fields });
  const [lasting, brief] = [await issue(), await issue({ name: 'Trial', lifeDays: 2 })];
  const [program, trial] = [lasting, brief].map(({ token }) => anonymous.withToken(token));
  expect(await admin.read(`/api-tokens/${lasting.id}`)).toMatchObject({
    issuerName: 'admin',
    usedAt: null,
    expiresAt: null,
  });
  expect(
    JSON.stringify([await admin.list('/api-tokens'), journalOf(folder, 'row.created')]),
  ).not.toContain(lasting.token);
  expect(await admin.list('/accounts')).toHaveLength(1);

  const lock = await admin.addLock();
  await plainLock(lock);
  expect((await program.post(`/locks/${lock.id}/unlock`, { reason: 'Order' })).userName).toBe(
    'Dispatch',
  );
  expect((await admin.read(`/api-tokens/${lasting.id}`)).usedAt).not.toBeNull();
  for (const [method, path] of [
    ['GET', '/accounts'],
    ['POST', '/login/editPwd'],
    ['POST', '/login/logout'],
  ])
    expect(await program.outcome(method, path)).toBe('403 forbidden');

  clock.jump(47 * HOUR);
  expect(await trial.outcome('GET', '/sites')).toBe('200');
  clock.jump(400 * 24 * HOUR);
  expect([await program.outcome('GET', '/sites'), await trial.outcome('GET', '/sites')]).toEqual([
    '200',
    '401 session-ended',
  ]);
  await (await anonymous.signIn()).remove(`/api-tokens/${lasting.id}`);
  expect(await program.outcome('GET', '/sites')).toBe('401 session-ended');
});

test('a token cannot issue tokens, and a role or company in use cannot be deleted', async () => {
  const { addRole, admin, anonymous } = await startTestAppliance();
  const grant = {
    roleId: (await addRole()).id,
    companyId: (await admin.post('/companies', { name: 'Integrator' })).id,
  };
  const { token } = await admin.post('/api-tokens', { name: 'Strong', ...grant });
  expect(
    await anonymous.withToken(token).outcome('POST', '/api-tokens', { name: 'Child', ...grant }),
  ).toBe('403 beyond-own-rights');
  for (const path of [`/roles/${grant.roleId}`, `/companies/${grant.companyId}`])
    expect(await admin.outcome('DELETE', path)).toBe('409 in-use');
});

test('a profile changes the phone freely, the address only with the password, and nothing else', async () => {
  const { addUser } = await startTestAppliance();
  const user = await addUser({ marks: [] });
  const { user: saved } = await user.post('/login/profile', {
    phone: '13800138000',
    name: 'Someone else',
    roleId: 'role-administrator',
  });
  expect(saved).toMatchObject({ phone: '13800138000', name: user.username });
  expect((await user.read('/login/userinfo')).marks).toEqual([]);
  for (const pwd of [undefined, 'mistyped'])
    expect(await user.outcome('POST', '/login/profile', { email: 'new@example.test', pwd })).toBe(
      '422 invalid-fields pwd',
    );
  expect(
    (await user.post('/login/profile', { email: 'new@example.test', pwd: USER_PASSWORD })).user
      .email,
  ).toBe('new@example.test');
});
