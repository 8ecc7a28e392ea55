import { expect, test } from 'vitest';
import { USER_PASSWORD } from '../support/api.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { listenLive } from '../support/live.ts';

async function setUp() {
  const box = await startTestAppliance();
  const company = await box.admin.post('/companies', { name: 'Contractor' });
  const user = await box.addUser({ roleId: 'role-operator', companyId: company.id });
  const lock = await box.admin.addLock();
  const device = await box.plainLock(lock);
  await box.until(`/locks/${lock.id}`, { online: true });
  const live = await listenLive(box.appliance.port, user.token);
  const unlock = (caller = user) =>
    caller.outcome('POST', `/locks/${lock.id}/unlock`, { reason: 'Check' });
  return { ...box, company, user, device, live, unlock };
}

test.each([
  [
    'disabling it',
    ({ admin, user }) => admin.patch(`/accounts/${user.id}`, { status: 'disabled' }),
  ],
  ['deleting it', ({ admin, user }) => admin.remove(`/accounts/${user.id}`)],
  ['erasing it', ({ admin, user }) => admin.post(`/accounts/${user.id}/erase`)],
  ['resetting its password', ({ admin, user }) => admin.post(`/user/reset/${user.id}`)],
  [
    'suspending its company',
    ({ admin, company }) => admin.patch(`/companies/${company.id}`, { status: 'suspended' }),
  ],
  ['signing out', ({ user }) => user.post('/login/logout')],
  [
    'changing its password elsewhere',
    async ({ anonymous, user }) =>
      (await anonymous.signIn(user.username, USER_PASSWORD)).post('/login/editPwd', {
        pwd: USER_PASSWORD,
        newPwd: 'another',
      }),
  ],
])('%s ends an account’s session and its open stream at once', async (_title, act) => {
  const scene = await setUp();
  await act(scene);
  expect(await scene.unlock()).toBe('401 session-ended');
  await expect.poll(() => scene.live.ended).toBe(true);
  expect(await scene.device.drained()).toEqual([]);
});

test.each([
  [
    'another role',
    ({ admin, user }) => admin.patch(`/accounts/${user.id}`, { roleId: 'role-auditor' }),
  ],
  [
    'a change to its role',
    ({ admin }) => admin.patch('/roles/role-operator', { menuIds: ['menu-real_time_status'] }),
  ],
])('%s takes a right away from an open session, and its stream says so', async (_title, act) => {
  const scene = await setUp();
  await act(scene);
  expect(await scene.unlock()).toBe('403 forbidden');
  await expect.poll(() => scene.live.sessionEvents).toBe(1);
  expect((await scene.user.read('/login/userinfo')).marks).not.toContain('locks:unlock');
});

test('an open stream stops naming what has left the account’s scope', async () => {
  const { admin, live, user } = await setUp();
  const [kept, lost] = [await admin.addSite(), await admin.addSite()];
  await admin.patch(`/accounts/${user.id}`, { siteIds: [kept.id] });
  await admin.addLock({ siteId: lost.id });
  const { id } = await admin.addLock({ siteId: kept.id });
  await expect.poll(() => live.idsOf('locks')).toContain(id);
  expect(live.idsOf('locks')).toEqual([id]);
});

test('a suspended company’s people and tokens are all stopped, and resuming it revives no session', async () => {
  const { addAccount, admin, anonymous, company, unlock, user } = await setUp();
  const grant = { roleId: 'role-operator', companyId: company.id };
  const disabled = await addAccount({ ...grant, status: 'disabled' });
  const program = anonymous.withToken(
    (await admin.post('/api-tokens', { name: 'Theirs', ...grant })).token,
  );
  const signIn = ({ username }) =>
    anonymous.outcome('POST', '/login', { username, password: USER_PASSWORD });

  await admin.patch(`/companies/${company.id}`, { status: 'suspended' });
  expect([await signIn(user), await unlock(program), await unlock(admin)]).toEqual([
    '401 company-suspended',
    '401 session-ended',
    '202',
  ]);
  expect((await admin.read(`/accounts/${user.id}`)).state).toBe('suspended');

  await admin.patch(`/companies/${company.id}`, { status: 'normal' });
  expect([await unlock(user), await unlock(program)]).toEqual(['401 session-ended', '202']);
  expect([await signIn(user), await signIn(disabled)]).toEqual(['200', '401 account-disabled']);
});

test('enabling a disabled account revives none of its tokens', async () => {
  const { admin, unlock, user } = await setUp();
  for (const status of ['disabled', 'normal'])
    await admin.patch(`/accounts/${user.id}`, { status });
  expect(await unlock()).toBe('401 session-ended');
});
