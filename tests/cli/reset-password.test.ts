import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ADMIN_PASSWORD } from '../support/api.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { enrol } from '../support/authenticator.ts';
import { sitewarden } from '../support/cli.ts';
import { listenLive } from '../support/live.ts';
import { SECOND } from '../support/manual-clock.ts';

const runCli = (args) => sitewarden(args).finished;

test('reset-password lets a locked-out administrator in while the appliance runs, and is on record', async () => {
  const { admin, anonymous, appliance, clock, folder } = await startTestAppliance();
  await enrol(admin, clock, ADMIN_PASSWORD);
  const live = await listenLive(appliance.port, admin.token);
  // A stranger at the administrator's own address has used up all its attempts.
  const guess = async (username) =>
    anonymous.outcome('POST', '/login', {
      username,
      password: 'a guess',
      ...(await anonymous.verified()),
    });
  for (let made = 0; made < 30; made++) await guess(`name${made}`);
  expect(await guess('admin')).toBe('429 throttled');

  const { code, stdout } = await runCli(['reset-password', '--data', folder]);
  expect([code, stdout]).toEqual([0, expect.stringContaining('two-step sign-in is off')]);
  expect(await admin.outcome('GET', '/sites')).toBe('401 session-ended');
  clock.advance(15 * SECOND);
  await expect.poll(() => live.ended).toBe(true);

  const password = /Password {2}(\S+)/.exec(stdout)[1];
  const { token, user } = await anonymous.post('/login', { username: 'admin', password });
  expect(user).toMatchObject({ mustChangePassword: true, totp: false });
  const recovered = anonymous.withToken(token);
  await recovered.post('/login/editPwd', { pwd: 'new-one', newPwd: 'new-one' });
  expect(await anonymous.outcome('POST', '/login', { username: 'admin', password })).toBe(
    '429 throttled',
  );
  expect(await recovered.list('/operations?action=password-reset')).toMatchObject([
    { targetName: 'admin', call: 'sitewarden reset-password' },
  ]);
  expect((await runCli(['verify', '--data', folder])).code).toBe(0);
});

test('reset-password names the administrators for an unknown user, and makes no database', async () => {
  const { folder } = await startTestAppliance();
  expect(await runCli(['reset-password', '--data', folder, '--user', 'root'])).toMatchObject({
    code: 1,
    stderr: 'sitewarden: there is no account called root; the administrators are: admin\n',
  });
  expect(
    await runCli(['reset-password', 'admin', '--data', join(folder, 'mistyped')]),
  ).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('there is no database at'),
  });
});
