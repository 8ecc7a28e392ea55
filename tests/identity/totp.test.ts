import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { USER_PASSWORD } from '../support/api.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { authenticatorCode, enrol } from '../support/authenticator.ts';
import { runSql } from '../support/folders.ts';
import { listenLive } from '../support/live.ts';
import { MINUTE, SECOND } from '../support/manual-clock.ts';

async function setUp() {
  const box = await startTestAppliance();
  const { anonymous, clock } = box;
  const user = await box.addUser({ roleId: 'role-operator' });
  const enrolled = await enrol(user, clock, USER_PASSWORD);
  const firstStep = async () =>
    (await anonymous.send('POST', '/login', { username: user.username, password: USER_PASSWORD }))
      .body.data;
  const signIn = async (otp) =>
    anonymous.outcome('POST', '/login/otp', { ticket: (await firstStep()).ticket, otp });
  const code = (aheadMs = 0) => authenticatorCode(enrolled.secret, clock.now() + aheadMs);
  clock.advance(2 * MINUTE);
  return { ...box, box, user, ...enrolled, firstStep, signIn, code };
}

test('the test’s authenticator gives the codes of RFC 6238, appendix B', () => {
  const key = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';
  expect(
    [59, 1_111_111_109, 20_000_000_000].map((seconds) => authenticatorCode(key, seconds * SECOND)),
  ).toEqual(['287082', '081804', '353130']);
});

test('the password alone gives no token, and each code works once, within a step of its time', async () => {
  const { code, firstStep, folder, secret, signIn } = await setUp();
  expect(await firstStep()).toEqual({ reason: 'otp-required', ticket: expect.any(String) });
  expect([await signIn(code(-60 * SECOND)), await signIn(code(60 * SECOND))]).toEqual([
    '401 bad-otp',
    '401 bad-otp',
  ]);
  expect(await signIn(code(-30 * SECOND))).toBe('200');
  expect([await signIn(code().replace(/^.../, '$& ')), await signIn(code())]).toEqual([
    '200',
    '401 bad-otp',
  ]);
  expect(
    JSON.stringify(
      ['accounts', 'journal'].map((table) => runSql(folder, `select * from ${table}`)),
    ),
  ).not.toContain(secret);
});

test('a recovery code works once, and new ones void the old', async () => {
  const { recoveryCodes, signIn, user } = await setUp();
  const [first, second] = recoveryCodes;
  expect([await signIn(first.toUpperCase()), await signIn(first)]).toEqual(['200', '401 bad-otp']);
  expect((await user.read('/login/userinfo')).user.recoveryCodesLeft).toBe(9);
  const renewed = await user.post('/login/totp/recovery-codes', { pwd: USER_PASSWORD });
  expect([await signIn(second), await signIn(renewed.recoveryCodes[0])]).toEqual([
    '401 bad-otp',
    '200',
  ]);
});

test('codes cannot be guessed, however often the password is given again', async () => {
  const { clock, code, signIn } = await setUp();
  for (let made = 0; made < 5; made++) expect(await signIn('12345x')).toBe('401 bad-otp');
  expect(await signIn(code())).toBe('429 throttled');
  clock.advance(30 * SECOND);
  expect(await signIn(code())).toBe('200');
});

test('a ticket ends after five minutes, and when the account is disabled', async () => {
  const { admin, anonymous, clock, code, firstStep, user } = await setUp();
  const finish = ({ ticket }) => anonymous.outcome('POST', '/login/otp', { ticket, otp: code() });
  const slow = await firstStep();
  clock.advance(5 * MINUTE);
  expect(await finish(slow)).toBe('401 sign-in-expired');
  const overtaken = await firstStep();
  await admin.patch(`/accounts/${user.id}`, { status: 'disabled' });
  expect(await finish(overtaken)).toBe('401 bad-credentials');
});

test('a role that requires it closes everything, open streams too, until it is set up', async () => {
  const { addUser, admin, anonymous, appliance, clock } = await startTestAppliance();
  const user = await addUser({ roleId: 'role-operator' });
  const program = anonymous.withToken(
    (await admin.post('/api-tokens', { name: 'Program', roleId: 'role-operator' })).token,
  );
  const live = await listenLive(appliance.port, user.token);
  expect(await user.outcome('POST', '/login/totp/begin', {})).toBe('422 invalid-fields pwd');

  await admin.patch('/roles/role-operator', { requireTotp: true });
  await expect.poll(() => live.ended).toBe(true);
  expect([await user.outcome('GET', '/sites'), await program.outcome('GET', '/sites')]).toEqual([
    '403 totp-setup-required',
    '200',
  ]);
  await user.post('/login/totp/begin', {});
  expect(await user.outcome('POST', '/login/totp/confirm', { otp: '12345' })).toBe(
    '422 invalid-fields otp',
  );
  await enrol(user, clock, undefined);
  expect(await user.outcome('GET', '/sites')).toBe('200');

  await user.post('/login/totp/disable', { pwd: USER_PASSWORD });
  expect(await user.outcome('GET', '/sites')).toBe('403 totp-setup-required');
});

test('a manager turns it off for a lost phone, which ends the sessions on that phone', async () => {
  const { admin, firstStep, user } = await setUp();
  await admin.remove(`/accounts/${user.id}/totp`);
  expect(await user.outcome('GET', '/sites')).toBe('401 session-ended');
  expect(await firstStep()).toMatchObject({
    token: expect.any(String),
    user: { totp: false, recoveryCodesLeft: 0 },
  });
});

test('without its key file the second step stays shut, and recovery codes still open it', async () => {
  const { box, code, folder, recoveryCodes, signIn } = await setUp();
  await box.restart(() => rmSync(join(folder, 'secrets.key')));
  expect([await signIn(code()), await signIn(recoveryCodes[0])]).toEqual(['401 bad-otp', '200']);
});
