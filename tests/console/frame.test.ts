import { expect, test } from 'vitest';
import { USER_PASSWORD } from '../support/api.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { useConsole } from '../support/browser.ts';

const openConsole = useConsole();

async function setUp() {
  const box = await startTestAppliance();
  return { ...box, page: await openConsole(box.appliance.port) };
}

test('tabs keep each screen’s filters, and close singly, all but one, or all', async () => {
  const { page } = await setUp();
  const bar = page.getByRole('region', { name: 'Open screens' });
  const expectTabs = (...titles) =>
    expect.poll(() => bar.getByRole('link').allInnerTexts()).toEqual(titles);
  const option = async (name) => {
    await page.button('Tab options').click();
    await page.getByRole('menuitem', { name }).click();
  };
  await page.enter('/site_administration?type=cross-box');
  for (const name of ['Locks', 'Roles', 'Menus']) await page.menuLink(name).click();
  await expectTabs('Sites', 'Locks', 'Roles', 'Menus');
  await page.reload();
  await page.button('Close Menus').click();
  await page.waitForURL('/role_management');
  await expectTabs('Sites', 'Locks', 'Roles');

  await bar.getByRole('link', { name: 'Sites' }).click();
  await page.waitForURL('/site_administration?type=cross-box');
  await option('Close others');
  await expectTabs('Sites');
  for (let round = 0; round < 2; round++) {
    await option('Close all');
    await page.waitForURL('/dashboard');
    await expectTabs('Dashboard');
  }
});

test('Ctrl+K finds screens, sites, locks and people, by keyboard alone', async () => {
  const { addAccount, admin, page } = await setUp();
  const site = await admin.addSite({ name: '朝阳 Harbour' });
  const lock = await admin.addLock({ siteId: site.id, deviceNo: 'FINDME01' });
  const person = await addAccount({ name: 'Night Owl', roleId: 'role-operator' });
  await page.enter('/real_time_status');
  await page.see('朝阳 Harbour');
  for (const [words, address] of [
    ['operation l', '/operation_log'],
    ['朝阳', `/View_details?id=${site.id}`],
    ['findme', `/Electronic_lock_management?open=${lock.id}`],
    ['owl', `/account_management?open=${person.id}`],
  ]) {
    await page.keyboard.press('Control+k');
    const box = page.getByRole('textbox', { name: 'Search everything' });
    await page.keyboard.type(words);
    await box.press('Enter');
    await page.waitForURL(address);
    await box.waitFor({ state: 'detached' });
    // The shortcut does nothing over a dialog, and details that open late would take the keys.
    if (address.includes('open=')) {
      await page.dialog().locator('dl').first().waitFor();
      await page.keyboard.press('Escape');
      await page.dialog().waitFor({ state: 'detached' });
    }
  }
});

test('what is typed after Ctrl+K while the search is still loading goes into it, and nowhere else', async () => {
  const { admin, page } = await setUp();
  const site = await admin.addSite({ name: '朝阳 Harbour' });
  await admin.addLock({ siteId: site.id });
  await page.enter('/real_time_status');
  await page.see('朝阳 Harbour');
  const filter = page.getByRole('main').locator('input:not([readonly])').first();
  await filter.focus();
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route('**/*.js', (route) => released.then(() => route.continue()));

  await page.keyboard.press('Control+k');
  await page.keyboard.type('朝阳 Har');
  const box = page.getByRole('textbox', { name: 'Search everything' });
  expect([await box.count(), await filter.inputValue()]).toEqual([0, '']);
  release();
  await box.and(page.locator(':focus')).waitFor();
  await page.keyboard.type('bour');
  expect(await box.inputValue()).toBe('朝阳 Harbour');

  await page.keyboard.press('Escape');
  await filter.and(page.locator(':focus')).waitFor();
  await page.keyboard.press('Control+k');
  expect(await box.inputValue()).toBe('');
  await page.keyboard.type('harbour');
  await box.press('Enter');
  await page.waitForURL(`/View_details?id=${site.id}`);
});

test('size, full screen, usage instructions and the profile work from the header', async () => {
  const { addAccount, admin, page } = await setUp();
  const { id, username } = await addAccount({ roleId: 'role-operator' });
  await page.enter('/records_query', username, USER_PASSWORD);
  const headingHeight = async () =>
    (await page.getByRole('heading', { level: 1 }).boundingBox()).height;
  const medium = await headingHeight();
  await page.button('Size').click();
  await page.getByRole('menuitem', { name: 'Large' }).click();
  await page.reload();
  expect(await headingHeight()).toBeGreaterThan(medium);

  await page.button('Full screen').click();
  await page.button('Leave full screen').waitFor();
  expect(await page.evaluate(() => document.fullscreenElement !== null)).toBe(true);

  await page.button('Usage instructions').click();
  await page.see(/^Each opening has one record/);
  expect(await page.button('Accounts', page.dialog()).count()).toBe(0);
  await page.button('Close', page.dialog()).click();

  await page.button(username).click();
  await page.getByRole('menuitem', { name: 'Profile' }).click();
  await page.input('Email address').fill('me@example.test');
  await page.input('Current password').fill(USER_PASSWORD);
  await page.button('Save').click();
  await page.see('Saved');
  expect((await admin.read(`/accounts/${id}`)).email).toBe('me@example.test');
});

test('the API reference lists every route, asks nothing of the internet, and can make a call', async () => {
  const { admin, appliance, page } = await setUp();
  await admin.addSite({ name: 'Called for' });
  // Swagger UI takes many seconds over a document of this size.
  page.setDefaultTimeout(90_000);
  await page.goto('/api/docs');
  await page.locator('.opblock-tag').first().waitFor();
  expect(await page.locator('.opblock-tag').count()).toBe(
    new Set(appliance.routes.map(({ path }) => path.split('/')[1])).size,
  );

  await page.getByRole('button', { name: 'Authorize' }).click();
  await page.locator('.auth-container input').fill(admin.token);
  await page.getByRole('button', { name: 'Apply credentials' }).click();
  await page.locator('.btn-done').click();
  await page.locator('.opblock-tag[data-tag=sites]').click();
  await page.locator('.opblock-get [data-path="/api/sites"]').click();
  await page.getByRole('button', { name: 'Try it out' }).click();
  await page.getByRole('button', { name: 'Execute' }).click();
  await page.see(/Called for/);
}, 180_000);
