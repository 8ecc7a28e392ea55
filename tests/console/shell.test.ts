import { expect, test } from 'vitest';
import { USER_PASSWORD } from '../support/api.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { useConsole } from '../support/browser.ts';

const openConsole = useConsole();
const EXPIRED = 'Your login information has expired. Please sign in again';

async function setUp(options?) {
  const box = await startTestAppliance();
  return { ...box, box, page: await openConsole(box.appliance.port, options) };
}

test('without a token a screen says that the login has expired, then sign-in leads back to it', async () => {
  const { page } = await setUp();
  await page.goto('/records_query?method=key');
  await page.see(EXPIRED);
  await page.submitSignIn('admin', 'not-this-one');
  await page.see('Wrong user name or password');
  await page.answerVerification();
  await page.submitSignIn();
  await page.waitForURL('/records_query?method=key');
});

test('a link cannot send someone to another site after sign-in', async () => {
  const { page } = await setUp();
  await page.goto('/auth-redirect?redirect=//127.0.0.1:1/');
  await page.submitSignIn();
  await page.waitForURL('/dashboard');
  await page.goto('/auth-redirect?redirect=/records_query');
  await page.waitForURL('/records_query');
});

test('what a user may not do is not there, and its address leads to 403', async () => {
  const { addUser, admin, page } = await setUp();
  await admin.addLock();
  const { username } = await addUser({ marks: ['locks:view'] });
  await page.enter('/Electronic_lock_management', username, 'user-password');
  await page.see('Test site');
  expect(await page.getByRole('navigation').getByRole('link').allInnerTexts()).toEqual([
    'Real-time status',
    'Locks',
    'Commissioning',
  ]);
  expect(await page.getByRole('button', { name: /^(Add lock|Edit|Delete|Unlock)$/ }).count()).toBe(
    0,
  );
  expect(await page.getByRole('table').getByRole('link').count()).toBe(0);

  await page.goto('/site_administration');
  await page.see('You have no permission for this page');
  expect(page.path()).toBe('/403');
  await page.goto('/no_such_screen');
  await page.see('There is no such page');
});

test('a revoked session is put out at once, and signing out revokes the token', async () => {
  const { admin, anonymous, page } = await setUp();
  await page.enter('/site_administration');
  await page.see('No sites yet');
  await admin.post('/login/editPwd', { pwd: 'admin-password', newPwd: 'changed-one' });
  await page.see(EXPIRED);
  await page.submitSignIn('admin', 'changed-one');
  await page.waitForURL('/site_administration');

  const token = await page.evaluate(() => localStorage.getItem('sitewarden.token'));
  await page.button('admin').click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await page.waitForURL('/login');
  await expect
    .poll(async () => (await anonymous.send('GET', '/sites').set('X-token', token)).body.code)
    .toBe(-1);
});

test('a lost connection shows a banner, and the console catches up unaided', async () => {
  const { admin, box, page } = await setUp();
  await page.enter('/site_administration');
  await page.see('No sites yet');
  const banner = page.getByText(/^The connection to the appliance is lost/);
  await box.restart(() => banner.waitFor());
  await admin.addSite({ name: 'Added meanwhile' });
  await page.see('Added meanwhile');
  await banner.waitFor({ state: 'detached' });
});

test('a screen that was first opened during an outage comes back unaided', async () => {
  const { box, page } = await setUp();
  await page.enter('/site_administration');
  await page.see('No sites yet');
  page.expectErrors(/Failed to fetch dynamically imported module/);
  await box.restart(async () => {
    await page.menuLink('Districts').click();
    await page.see('This screen could not be shown');
  });
  await page.see('No districts yet');
});

/** Answers the list of districts as a server, or something in front of it, might. */
async function whenDistrictsAnswer(page, handler) {
  await page.enter('/site_administration');
  await page.see('No sites yet');
  await page.route('/api/districts?*', handler);
  await page.menuLink('Districts').click();
}

const toastOf = (page) => page.locator('.mantine-Notification-root');

test('code 4003 says "no permission" and goes back', async () => {
  const { page } = await setUp();
  await whenDistrictsAnswer(page, (route) => route.fulfill({ status: 403, json: { code: 4003 } }));
  await page.see('You have no permission', toastOf(page));
  await page.waitForURL('/site_administration');
});

test('code 4003 on a screen that was opened by its address does not leave the console', async () => {
  const { page } = await setUp();
  await page.route('/api/districts?*', (route) =>
    route.fulfill({ status: 403, json: { code: 4003 } }),
  );
  await page.enter('/Limit_set');
  await page.waitForURL('/403');
});

test('rights that were taken away while the console was shut turn nobody from a screen that is still theirs', async () => {
  const { addAccount, admin, page } = await setUp();
  const { username, roleId } = await addAccount();
  await page.enter('/site_administration', username, USER_PASSWORD);
  await page.see('No sites yet');
  await page.goto('/api/health');
  await admin.patch(`/roles/${roleId}`, { menuIds: ['menu-site_administration'] });

  // Until the live stream opens, the frame asks with the rights that it has stored.
  const asked = ['alarms', 'commands', 'sync-link'].map((name) =>
    page.waitForResponse(new RegExp(`/api/${name}\\b`)),
  );
  await page.route('/api/live', (route) => Promise.all(asked).then(() => route.continue()));
  await page.goto('/site_administration');
  expect((await Promise.all(asked)).map((reply) => reply.status())).toEqual([403, 403, 403]);
  await page.see('No sites yet');
  await page.menuLink('Alarms').waitFor({ state: 'detached' });
  expect([page.path(), await toastOf(page).count()]).toEqual(['/site_administration', 0]);
});

test('code 401 clears the login without a message of its own', async () => {
  const { page } = await setUp();
  await whenDistrictsAnswer(page, (route) => route.fulfill({ status: 401, json: { code: 401 } }));
  await page.waitForEvent('load');
  await page.waitForURL(/\/login/);
  expect(await page.evaluate(() => localStorage.getItem('sitewarden.token'))).toBeNull();
});

test('result_code -101 gives a notice, then clears all storage and goes to the root', async () => {
  const { page } = await setUp();
  await whenDistrictsAnswer(page, (route) => route.fulfill({ json: { result_code: -101 } }));
  await page.see(
    'Authorization expired, please log in again',
    page.getByRole('dialog', { name: 'Notice' }),
  );
  await page.evaluate(() =>
    [localStorage, sessionStorage].map((storage) => storage.setItem('other', 'x')),
  );
  await page.button('OK').click();
  await page.waitForURL('/login');
  expect(await page.evaluate(() => [localStorage.getItem('other'), sessionStorage.length])).toEqual(
    [null, 0],
  );
});

test.each([
  [{ result_code: 9, err_msg: 'Tree is locked' }, 'Tree is locked'],
  [{ result_code: 9 }, 'Service error'],
])('%j is shown at the bottom as "%s"', async (json, text) => {
  const { page } = await setUp();
  await whenDistrictsAnswer(page, (route) => route.fulfill({ json }));
  await page.see(text, page.locator('[data-position=bottom-center]'));
});

test('a call with no answer times out after 50 s', async () => {
  const { page } = await setUp();
  await page.clock.install();
  const asked = page.waitForRequest('/api/districts?*');
  await whenDistrictsAnswer(page, () => {});
  await asked;
  await page.clock.fastForward(50_000);
  await page.see('Network abnormal: the connection timed out', toastOf(page));
});

test('a list that cannot be loaded says why, and can be tried again', async () => {
  const { page } = await setUp();
  await whenDistrictsAnswer(page, (route) =>
    route.fulfill({ status: 502, body: '<h1>Bad gateway</h1>' }),
  );
  await page.see('The appliance cannot be reached (HTTP 502)');
  await page.unrouteAll();
  await page.button('Try again').click();
  await page.see('No districts yet');
});
