import { expect, test } from 'vitest';
import { USER_PASSWORD } from '../support/api.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { enrol } from '../support/authenticator.ts';
import { runSql } from '../support/folders.ts';
import { configureMail } from '../support/mail.ts';
import { MINUTE, SECOND } from '../support/manual-clock.ts';

const EMAIL = 'worker@example.test';

async function setUp() {
  const box = await startTestAppliance();
  const { anonymous } = box;
  const mail = await configureMail(box.admin);
  const user = await box.addUser({ roleId: 'role-operator', email: EMAIL });
  const forgot = async (account) =>
    anonymous
      .send('POST', '/login/forgot', { account, ...(await anonymous.verified()) })
      .set('Host', 'forged.example.test');
  const reset = (token) =>
    anonymous.outcome('POST', '/login/reset', { token, newPwd: 'brand-new' });
  return { ...box, mail, user, forgot, reset };
}

test('a reset link leads to the configured address, works once, and ends the account’s sessions', async () => {
  const { admin, anonymous, folder, forgot, logs, mail, reset, user } = await setUp();
  await admin.post('/sys-config/modify', { publicAddress: 'https://doors.example.test/' });
  await forgot('Worker@Example.test');
  const { to, link, token, secure } = await mail.next();
  expect([to, link, secure]).toEqual([
    [EMAIL],
    `https://doors.example.test/auth-redirect#reset=${token}`,
    true,
  ]);
  expect(
    JSON.stringify([
      logs,
      runSql(folder, 'select * from mail_links'),
      runSql(folder, 'select * from journal'),
    ]),
  ).not.toContain(token);

  expect(await anonymous.post('/login/reset/check', { token })).toEqual({
    username: user.username,
  });
  expect(await anonymous.outcome('POST', '/user/activate-email', { token })).toBe(
    '409 link-expired',
  );
  expect((await Promise.all([reset(token), reset(token)])).sort()).toEqual([
    '200',
    '409 link-expired',
  ]);
  expect(await user.outcome('GET', '/sites')).toBe('401 session-ended');
  const signedIn = await anonymous.post('/login', {
    username: user.username,
    password: 'brand-new',
  });
  expect(signedIn.user).toMatchObject({ mustChangePassword: false, emailChk: true });
});

test.each([
  ['30 minutes', ({ clock }) => clock.advance(30 * MINUTE)],
  [
    'a change of address',
    ({ admin, user }) => admin.patch(`/accounts/${user.id}`, { email: 'other@example.test' }),
  ],
  [
    'a change of password',
    ({ user }) => user.post('/login/editPwd', { pwd: USER_PASSWORD, newPwd: 'remembered' }),
  ],
  [
    'disabling the account',
    ({ admin, user }) => admin.patch(`/accounts/${user.id}`, { status: 'disabled' }),
  ],
  ['deleting the account', ({ admin, user }) => admin.remove(`/accounts/${user.id}`)],
])('a reset link is void after %s', async (_title, act) => {
  const scene = await setUp();
  await scene.forgot(scene.user.username);
  const { token } = await scene.mail.next();
  await act(scene);
  expect(await scene.reset(token)).toBe('409 link-expired');
});

test('asking gets the same answer for any name, needs a verification code, and cannot flood a mailbox', async () => {
  const { addAccount, anonymous, forgot, mail, user } = await setUp();
  const last = await addAccount({ roleId: 'role-operator', email: 'last@example.test' });
  expect(await anonymous.outcome('POST', '/login/forgot', { account: EMAIL })).toBe(
    '422 verification-failed verifyCode',
  );
  const replies = [];
  for (const name of [user.username, 'nobody', 'admin', EMAIL, EMAIL, last.username])
    replies.push((await forgot(name)).text);
  expect(new Set(replies).size).toBe(1);
  await expect
    .poll(() => mail.inbox.flatMap(({ to }) => to).sort())
    .toEqual(['last@example.test', EMAIL]);
});

test('a reset link does not get past two-step sign-in', async () => {
  const { anonymous, clock, forgot, mail, reset, user } = await setUp();
  await enrol(user, clock, USER_PASSWORD);
  await forgot(EMAIL);
  await reset((await mail.next()).token);
  expect(
    await anonymous.outcome('POST', '/login', { username: user.username, password: 'brand-new' }),
  ).toBe('401 otp-required');
});

test('activation is asked only of an account with an address, once mail is configured', async () => {
  const { addUser, admin, anonymous } = await startTestAppliance();
  const user = await addUser({ roleId: 'role-operator', email: EMAIL });
  const checked = async (caller) => (await caller.read('/login/userinfo')).user.emailChk;
  expect(await checked(user)).toBe(true);
  expect(await user.outcome('POST', '/user/resend-email', {})).toBe('409 mail-not-configured');
  const { body } = await anonymous.send('POST', '/login/forgot', { account: EMAIL });
  expect(body.message).toMatch(/cannot send mail\. An administrator can/);

  await configureMail(admin);
  expect([await checked(user), await checked(admin)]).toEqual([false, true]);
  await admin.post(`/accounts/${user.id}/activate-email`);
  expect(await checked(user)).toBe(true);
});

test('an activation mail can be sent once a minute, in the caller’s language, and a new address needs its own', async () => {
  const { admin, anonymous, clock, mail, user } = await setUp();
  const info = async () => (await user.read('/login/userinfo')).user;
  await user.send('POST', '/user/resend-email', {}).set('language', 'zh-CN');
  const first = await mail.next();
  expect(first.subject).toBe('[站卫] 激活邮箱');
  clock.advance(59 * SECOND);
  expect([await user.outcome('POST', '/user/resend-email'), (await info()).resendInS]).toEqual([
    '429 throttled',
    1,
  ]);

  await admin.patch(`/accounts/${user.id}`, { email: 'moved@example.test' });
  expect(await anonymous.outcome('POST', '/user/activate-email', { token: first.token })).toBe(
    '409 link-expired',
  );
  clock.advance(SECOND);
  await user.post('/user/resend-email');
  await anonymous.post('/user/activate-email', { token: (await mail.next()).token });
  expect(await info()).toMatchObject({ emailChk: true, emailActivated: true });
  await admin.patch(`/accounts/${user.id}`, { email: EMAIL });
  expect((await info()).emailChk).toBe(false);
});

test('a mail that cannot be sent is in the operation log', async () => {
  const { admin, forgot, mail, user } = await setUp();
  await mail.close();
  expect((await forgot(EMAIL)).status).toBe(200);
  await expect
    .poll(() => admin.list('/operations?cause=mail-failed'))
    .toMatchObject([{ targetName: user.username }]);
  expect(await user.outcome('POST', '/user/resend-email')).toBe('502 mail-failed');
});
