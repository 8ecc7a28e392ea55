import { expect, test } from 'vitest';
import { ADMIN_PASSWORD, USER_PASSWORD } from '../support/api.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { runSql } from '../support/folders.ts';
import { HOUR } from '../support/manual-clock.ts';

const outcome = async (call) => {
  const { status, body } = await call;
  return [status, body.code];
};

test('the first password opens nothing but its own change', async () => {
  const { admin, anonymous, appliance } = await startTestAppliance({ adminPassword: undefined });
  const first = appliance.firstPassword;
  expect((await admin.read('/login/userinfo')).user.mustChangePassword).toBe(true);
  for (const path of ['/sites', '/live']) {
    expect((await admin.send('GET', path)).body).toMatchObject({
      code: 4003,
      data: { reason: 'password-change-required' },
    });
  }
  for (const newPwd of [first, 'short']) {
    expect(
      (await admin.send('POST', '/login/editPwd', { pwd: first, newPwd })).body.data.errors,
    ).toMatchObject([{ field: 'newPwd' }]);
  }

  await admin.post('/login/editPwd', { pwd: first, newPwd: ' my 密码 ' });
  expect(await admin.list('/sites')).toEqual([]);
  const signIn = async (username, password) =>
    anonymous.outcome('POST', '/login', { username, password, ...(await anonymous.verified()) });
  expect(await signIn('admin', first)).toBe('401 bad-credentials');
  expect(await signIn('admin', 'my 密码')).toBe('401 bad-credentials');
  expect(await signIn(' Admin ', ' my 密码 ')).toBe('200');
});

test('only the forced change takes a confirmation in place of the current password', async () => {
  const { admin } = await startTestAppliance({ adminPassword: undefined });
  await admin.post('/login/editPwd', { pwd: 'second-one', newPwd: 'second-one' });
  const reply = await admin.send('POST', '/login/editPwd', {
    pwd: 'third-one',
    newPwd: 'third-one',
  });
  expect([reply.status, reply.body.data.errors[0].field]).toEqual([422, 'pwd']);
});

test('a wrong password and an unknown user get the same answer', async () => {
  const { anonymous } = await startTestAppliance();
  const attempt = (username) =>
    anonymous.send('POST', '/login', { username, password: 'not-this-one' });
  const [wrong, unknown] = [await attempt('admin'), await attempt('nobody')];
  expect([wrong.status, wrong.body.code]).toEqual([401, 4001]);
  expect([unknown.status, unknown.body]).toEqual([401, wrong.body]);
});

test('the token goes in X-token or token; none gives 401, and a false one -1', async () => {
  const { admin, anonymous } = await startTestAppliance();
  const sites = () => anonymous.send('GET', '/sites');
  expect(await outcome(sites().set('token', admin.token))).toEqual([200, 20000]);
  expect(await outcome(sites())).toEqual([401, 401]);
  expect(await outcome(sites().set('X-token', 'made-up'))).toEqual([401, -1]);
});

test('signing out revokes that token, and changing the password revokes all the others', async () => {
  const box = await startTestAppliance();
  const [leaver, other] = [await box.anonymous.signIn(), await box.anonymous.signIn()];
  await leaver.post('/login/logout');
  await box.restart();
  expect(await outcome(leaver.send('GET', '/sites'))).toEqual([401, -1]);
  expect(await outcome(other.send('GET', '/sites'))).toEqual([200, 20000]);

  await box.admin.post('/login/editPwd', { pwd: ADMIN_PASSWORD, newPwd: 'another-one' });
  expect(await outcome(other.send('GET', '/sites'))).toEqual([401, -1]);
  expect(await outcome(box.admin.send('GET', '/sites'))).toEqual([200, 20000]);
});

test('a session ends after 12 idle hours, and after 30 days however busy', async () => {
  const { admin, anonymous, clock } = await startTestAppliance();
  const idle = await anonymous.signIn();
  for (let hours = 11; hours < 30 * 24; hours += 11) {
    clock.jump(11 * HOUR);
    await admin.read('/login/userinfo');
    if (hours === 22) expect(await outcome(idle.send('GET', '/sites'))).toEqual([401, -1]);
  }
  clock.jump(11 * HOUR);
  expect(await outcome(admin.send('GET', '/sites'))).toEqual([401, -1]);
});

test('neither a password nor a token is stored or logged', async () => {
  const { admin, anonymous, folder, logs } = await startTestAppliance({ passwordCost: undefined });
  await anonymous.send('POST', '/login', { username: ADMIN_PASSWORD, password: ADMIN_PASSWORD });
  const stored = ['accounts', 'sessions', 'journal', 'operations'].map((table) =>
    runSql(folder, `select * from ${table}`),
  );
  expect(stored[0][0].passwordHash).toMatch(/^scrypt\$32768\$8\$1\$/);
  for (const secret of [ADMIN_PASSWORD, admin.token])
    expect(JSON.stringify([stored, logs])).not.toContain(secret);
});

test('a burst of sign-ins from many addresses is refused past the queue’s limit, but not for a known browser', async () => {
  const { anonymous } = await startTestAppliance({ passwordCost: undefined });
  const credentials = { username: 'admin', password: ADMIN_PASSWORD };
  const { device } = await anonymous.post('/login', credentials);
  const attempts = Array.from({ length: 100 }, (_, index) =>
    anonymous
      .from(index + 2)
      .outcome('POST', '/login', { username: `name${index}`, password: 'guess' }),
  );
  await Promise.any(attempts.map(async (attempt) => expect(await attempt).toBe('429 busy')));
  expect(await anonymous.outcome('POST', '/login', { ...credentials, device })).toBe('200');
  expect(new Set(await Promise.all(attempts))).toEqual(
    new Set(['401 bad-credentials', '429 busy']),
  );
});

test('a remembered session outlasts idleness, for 30 days', async () => {
  const { anonymous, clock } = await startTestAppliance();
  const remembered = await anonymous.signIn('admin', ADMIN_PASSWORD, { remember: true });
  clock.jump(30 * 24 * HOUR - 1);
  expect(await remembered.outcome('GET', '/sites')).toBe('200');
  clock.jump(1);
  expect(await remembered.outcome('GET', '/sites')).toBe('401 session-ended');
});

test('a user name signs in whatever its case, in any alphabet', async () => {
  const { addAccount, anonymous } = await startTestAppliance();
  await addAccount({ username: 'Émile.Иван', roleId: 'role-operator' });
  for (const username of ['Émile.Иван', 'éMILE.иВАН'])
    expect(await anonymous.outcome('POST', '/login', { username, password: USER_PASSWORD })).toBe(
      '200',
    );
});
