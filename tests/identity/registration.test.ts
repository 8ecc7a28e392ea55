import { expect, test } from 'vitest';
import { startTestAppliance } from '../support/appliance.ts';
import { runSql } from '../support/folders.ts';
import { configureMail } from '../support/mail.ts';

const APPLICANT = {
  username: 'newcomer',
  name: 'Newcomer',
  password: 'my-choice',
  phone: '13800138000',
  email: 'new@example.test',
};

async function setUp() {
  const box = await startTestAppliance();
  const { admin, anonymous } = box;
  const register = async (fields = {}) =>
    anonymous.send('POST', '/login/register', {
      ...APPLICANT,
      ...(await anonymous.verified()),
      ...fields,
    });
  const apply = async (fields?) => {
    await register(fields);
    return (await admin.list('/registrations?status=pending'))[0];
  };
  const signIn = async (username = APPLICANT.username) =>
    anonymous.outcome('POST', '/login', {
      username,
      password: APPLICANT.password,
      ...(await anonymous.verified()),
    });
  return { ...box, register, apply, signIn };
}

test('an applicant gets no account, and no say in its rights, until a reviewer approves', async () => {
  const { admin, apply, signIn } = await setUp();
  const { id, status } = await apply({ status: 'approved', roleId: 'role-administrator' });
  expect([status, await signIn()]).toEqual(['pending', '401 registration-pending']);
  const approve = (grant) => admin.outcome('POST', `/registrations/${id}/approve`, grant);
  expect(await approve({ roleId: 'role-maintenance' })).toBe('422 invalid-fields districtId');

  const both = await Promise.all([
    approve({ roleId: 'role-operator' }),
    approve({ roleId: 'role-operator' }),
  ]);
  expect(both.sort()).toEqual(['200', '409 wrong-state']);
  expect(await signIn()).toBe('200');
  expect(await admin.list('/accounts?username=newcomer')).toMatchObject([
    { roleName: 'Operator', phone: APPLICANT.phone, mustChangePassword: false },
  ]);
  expect(await admin.read(`/registrations/${id}`)).toMatchObject({
    status: 'approved',
    reviewerName: 'admin',
  });
});

test('a taken user name is told to the reviewer and not to the applicant', async () => {
  const { admin, register, signIn } = await setUp();
  expect((await register({ username: 'Admin' })).text).toBe((await register()).text);
  expect([await signIn('admin'), await signIn()]).toEqual(
    Array(2).fill('401 registration-pending'),
  );
  const [{ id }] = await admin.list('/registrations?usernameTaken=true');
  expect(
    await admin.outcome('POST', `/registrations/${id}/approve`, { roleId: 'role-auditor' }),
  ).toBe('409 duplicate username');
  const approved = await admin.post(`/registrations/${id}/approve`, {
    roleId: 'role-auditor',
    username: 'admin2',
  });
  expect([approved.notice, await signIn('admin2'), await signIn('admin')]).toEqual([
    'no-mail',
    '200',
    '401 bad-credentials',
  ]);
});

test('the answer is mailed as plain text, and the reviewer learns when it was not', async () => {
  const { admin, apply, signIn } = await setUp();
  const mail = await configureMail(admin);
  const note = '<b>Unknown</b> to us\n.\nBcc: other@example.test';
  const reject = async (fields) =>
    (await admin.post(`/registrations/${(await apply(fields)).id}/reject`, { note })).notice;
  expect([
    await reject({}),
    await reject({ email: '' }),
    await reject({ email: 'nobody@example.test' }),
  ]).toEqual(['sent', 'no-address', 'failed']);
  expect(mail.inbox).toMatchObject([
    { to: [APPLICANT.email], html: undefined, text: expect.stringContaining(note) },
  ]);
  expect(await signIn()).toBe('401 bad-credentials');
});

test('a reviewer cannot approve into a role above their own', async () => {
  const { addUser, apply } = await setUp();
  const reviewer = await addUser({ marks: ['registrations:review'] });
  const { id } = await apply();
  expect(
    await reviewer.outcome('POST', `/registrations/${id}/approve`, { roleId: 'role-operator' }),
  ).toBe('403 beyond-own-rights roleId');
  expect((await reviewer.read(`/registrations/${id}`)).status).toBe('pending');
});

test('registration needs a verification code, is limited for each address, and can be closed', async () => {
  const { admin, register } = await setUp();
  const reason = async (fields?) => (await register(fields)).body.data?.reason;
  expect(await reason({ verifyCode: 'XXXX' })).toBe('verification-failed');
  expect(await reason({ email: 'a@example.test, b@example.test' })).toBe('invalid-fields');
  for (let made = 0; made < 10; made++) expect(await reason()).toBeUndefined();
  expect(await reason()).toBe('throttled');
  await admin.post('/sys-config/modify', { registration: false });
  expect(await reason()).toBe('registration-closed');
});

test('deleting a registration erases what the applicant typed', async () => {
  const { admin, apply, folder } = await setUp();
  await admin.remove(`/registrations/${(await apply()).id}`);
  const stored = JSON.stringify(
    ['registrations', 'journal', 'operations'].map((table) =>
      runSql(folder, `select * from ${table}`),
    ),
  );
  expect(stored).not.toMatch(/newcomer|13800138000|new@example|scrypt/i);
});
