import { expect, test } from 'vitest';
import { senderOf } from '../../server/system/tally.ts';
import { ADMIN_PASSWORD, VERIFY_CODE } from '../support/api.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { journalOf } from '../support/folders.ts';
import { HOUR, MINUTE, SECOND } from '../support/manual-clock.ts';

/** One attempt, with the verification code answered. */
const attempt = async (client, fields = {}) =>
  client.send('POST', '/login', {
    username: 'admin',
    password: 'a guess',
    ...(await client.verified()),
    ...fields,
  });
const statuses = async (count, client, fields?) => {
  const replies = [];
  for (let made = 0; made < count; made++)
    replies.push((await attempt(client, fields?.(made))).status);
  return replies;
};
const RIGHT = { password: ADMIN_PASSWORD };

test('a verification code is due after a failure, and is good for one try within five minutes', async () => {
  const { anonymous, clock } = await startTestAppliance();
  const signIn = (more) =>
    anonymous.outcome('POST', '/login', { username: 'admin', ...RIGHT, ...more });
  const REFUSED = '422 verification-failed verifyCode';
  expect((await attempt(anonymous)).body.data.verificationDue).toBe(true);
  expect(await signIn()).toBe(REFUSED);

  const spoilt = await anonymous.verified();
  expect([await signIn({ ...spoilt, verifyCode: 'XXXX' }), await signIn(spoilt)]).toEqual([
    REFUSED,
    REFUSED,
  ]);
  const stale = await anonymous.verified();
  clock.advance(5 * MINUTE);
  expect(await signIn(stale)).toBe(REFUSED);
  expect(await signIn({ ...(await anonymous.verified()), verifyCode: ' ａｂ３４' })).toBe('200');
  expect(await signIn()).toBe('200');
});

test('with the setting "always" the first attempt needs a code too, which its picture does not spell out', async () => {
  const { admin, anonymous } = await startTestAppliance();
  await admin.post('/sys-config/modify', { verification: 'always' });
  expect(await anonymous.outcome('POST', '/login', { username: 'admin', ...RIGHT })).toBe(
    '422 verification-failed verifyCode',
  );
  expect((await attempt(anonymous, RIGHT)).status).toBe(200);
  const svg = await (await fetch((await anonymous.read('/login/getVerify')).image)).text();
  expect(svg).toMatch(/^<svg.*<path/);
  expect(svg).not.toContain(VERIFY_CODE);
});

test('after five failures each one doubles the wait, the right password included, and an hour forgets them', async () => {
  const { anonymous, clock } = await startTestAppliance();
  expect(await statuses(6, anonymous)).toEqual([401, 401, 401, 401, 401, 429]);
  const waits = [];
  for (let round = 0; round < 3; round++) {
    const { status, headers } = await attempt(anonymous, RIGHT);
    waits.push([status, Number(headers['retry-after'])]);
    clock.advance(waits.at(-1)[1] * SECOND);
    expect((await attempt(anonymous)).status).toBe(401);
  }
  expect(waits).toEqual([
    [429, 30],
    [429, 60],
    [429, 120],
  ]);
  clock.advance(HOUR);
  await expect(anonymous.signIn()).resolves.toBeDefined();
});

test('an unknown user name gets the same answers all the way, as does a disabled account', async () => {
  const { addAccount, anonymous } = await startTestAppliance();
  const disabled = await addAccount({ roleId: 'role-operator', status: 'disabled' });
  const answers = async (username, host) => {
    const client = anonymous.from(host);
    const replies = [];
    for (let made = 0; made < 7; made++)
      replies.push(await attempt(client, { username, ...(made === 1 && { verifyCode: null }) }));
    return replies.map(({ status, body }) => [status, body]);
  };
  const known = await answers('admin', 2);
  expect(known.map(([status]) => status)).toEqual([401, 422, 401, 401, 401, 401, 429]);
  expect(await answers('nobody', 3)).toEqual(known);
  expect(await answers(disabled.username, 4)).toEqual(known);
});

test('an attack from many addresses gets two guesses from each, and does not lock the administrator out', async () => {
  const { anonymous, clock } = await startTestAppliance();
  for (const host of [2, 3]) await statuses(5, anonymous.from(host));
  expect(await statuses(3, anonymous.from(4))).toEqual([401, 401, 429]);
  clock.advance(14 * MINUTE);
  expect(await statuses(1, anonymous.from(4))).toEqual([429]);
  expect((await attempt(anonymous.from(9), RIGHT)).status).toBe(200);
});

test('an address that tries many names is stopped, but not a browser behind it that has signed in before', async () => {
  const { addAccount, anonymous } = await startTestAppliance();
  const { device } = await anonymous.post('/login', { username: 'admin', ...RIGHT });
  const other = await addAccount({ roleId: 'role-operator' });
  const sprayed = await statuses(31, anonymous, (made) => ({
    username: made < 5 ? 'admin' : `name${made}`,
  }));
  expect(sprayed).toEqual([...Array(30).fill(401), 429]);

  expect((await attempt(anonymous, RIGHT)).status).toBe(429);
  expect((await attempt(anonymous, { username: other.username, device })).status).toBe(429);
  expect(await anonymous.outcome('POST', '/login', { username: 'admin', ...RIGHT, device })).toBe(
    '200',
  );
  expect(await statuses(6, anonymous, () => ({ device }))).toEqual([401, 401, 401, 401, 401, 429]);
});

test('a burst gets no more guesses than the same attempts in turn, and cannot fill the journal', async () => {
  const { anonymous, folder } = await startTestAppliance();
  const codes = await Promise.all(Array.from({ length: 50 }, anonymous.verified));
  const outcomes = await Promise.all(
    codes.map((code) =>
      anonymous.outcome('POST', '/login', { username: 'admin', password: 'a guess', ...code }),
    ),
  );
  expect(outcomes.filter((outcome) => !outcome.startsWith('429'))).toEqual(
    Array(5).fill('401 bad-credentials'),
  );
  expect(journalOf(folder, 'refused').map(({ body }) => body.cause)).toEqual([
    ...Array(5).fill('wrong-password'),
    'throttled',
  ]);
});

test('a signed-in screen cannot be used to guess its own password', async () => {
  const { admin } = await startTestAppliance();
  const change = (pwd) => admin.outcome('POST', '/login/editPwd', { pwd, newPwd: 'taken-over' });
  for (let made = 0; made < 5; made++)
    expect(await change('a guess')).toBe('422 invalid-fields pwd');
  expect(await change(ADMIN_PASSWORD)).toBe('429 throttled');
});

test('a browser’s proof ends with the password that it knew', async () => {
  const { admin, anonymous } = await startTestAppliance();
  const old = await anonymous.post('/login', { username: 'admin', ...RIGHT });
  const renewed = await admin.post('/login/editPwd', { pwd: ADMIN_PASSWORD, newPwd: 'another' });
  await statuses(5, anonymous);
  const signIn = ({ device }) =>
    anonymous.outcome('POST', '/login', { username: 'admin', password: 'another', device });
  expect([await signIn(old), await signIn(renewed)]).toEqual(['429 throttled', '200']);
});

test('an IPv6 subscriber counts as one sender', () => {
  const senders = [
    '2001:db8::1',
    '2001:db8:0:0:a:b:c:d',
    '2001:db8::5:6:7:8',
    '2001:db8:0:1::1',
    '192.0.2.1',
  ].map(senderOf);
  expect(senders).toEqual([
    '2001:db8:0:0',
    '2001:db8:0:0',
    '2001:db8:0:0',
    '2001:db8:0:1',
    '192.0.2.1',
  ]);
});
