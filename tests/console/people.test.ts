import { expect, test } from 'vitest';
import { USER_PASSWORD } from '../support/api.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { useConsole } from '../support/browser.ts';

const openConsole = useConsole();

async function setUp() {
  const box = await startTestAppliance();
  const open = () => openConsole(box.appliance.port);
  return { ...box, open, page: await open() };
}

const navigationOf = (page) => page.getByRole('navigation').getByRole('link').allInnerTexts();

test('a role and an account are made, the newcomer gets just that, and loses it while they watch', async () => {
  const { admin, open, page, plainLock } = await setUp();
  const site = await admin.addSite({ name: 'Theirs' });
  await admin.addLock({ siteId: (await admin.addSite({ name: 'Not theirs' })).id });
  await plainLock(await admin.addLock({ siteId: site.id }));

  await page.enter('/role_management');
  await page.button('Add role').click();
  await page.input('Name').fill('Night operator');
  await page.input('Identifier').fill('night');
  await page.choose(page.input('Data scope'), 'Custom, by site');
  const tick = (name) => page.dialog().getByRole('checkbox', { name, exact: true });
  await tick('Remote unlock').check();
  expect([
    await tick('Real-time status').first().isChecked(),
    await tick('Add accounts').isDisabled(),
  ]).toEqual([true, true]);
  const managing = page.getByLabel('Managing role');
  await managing.check();
  await tick('Add accounts').check();
  await managing.uncheck();
  await managing.check();
  await expect.poll(() => tick('Add accounts').isChecked()).toBe(true);
  await managing.uncheck();
  await tick('Accounts').uncheck();
  await managing.check();
  expect(await tick('Add accounts').isChecked()).toBe(false);
  await page.button('Save').click();
  await page.see('Night operator');

  await page.menuLink('Accounts').click();
  await page.button('Add account').click();
  await page.input('Name').fill('Night Owl');
  await page.input('User name').fill('owl');
  await page.choose(page.input('Role'), 'Night operator');
  await page.input('Authorised sites').click();
  await page.keyboard.type(site.code);
  await expect.poll(() => page.getByRole('option').count()).toBe(1);
  await page.keyboard.press('Enter');
  await page.keyboard.press('Control+k');
  expect(await page.getByRole('dialog').count()).toBe(1);
  await page.input('Remark').click();
  await page.button('Save').click();
  const password = await page.locator('.secret').innerText();
  await page.button('I have saved it').click();

  const owl = await open();
  await owl.enter('/real_time_status', 'owl', password);
  for (const label of ['New password', 'Confirm new password'])
    await owl.input(label).fill('their-own');
  await owl.button('Change password').click();
  await owl.button('Unlock').waitFor();
  expect([await navigationOf(owl), await owl.locator('article').count()]).toEqual([
    ['Real-time status'],
    1,
  ]);

  await page.menuLink('Roles').click();
  await page.button('Edit', page.row('Night operator')).click();
  await tick('Remote unlock').uncheck();
  await tick('Open records').check();
  await page.button('Save').click();
  await owl.button('Unlock').waitFor({ state: 'detached' });
  expect(await navigationOf(owl)).toEqual(['Real-time status', 'Open records']);

  await page.menuLink('Accounts').click();
  await page.button('Disable', page.row('Night Owl')).click();
  await page.button('Disable', page.dialog()).click();
  await owl.see(/^Your login information has expired/);
  await owl.button('Sign in').waitFor();

  await page.menuLink('Operation log').click();
  await page.see('Status: Normal → Disabled');
});

test('a manager is told in the form what is beyond them, and keeps what they typed', async () => {
  const { addAccount, addRole, admin, page } = await setUp();
  const { id: districtId } = await admin.post('/districts', { name: 'North' });
  await addRole({ name: 'Everywhere', marks: [] });
  const { username } = await addAccount({
    marks: ['accounts:view', 'accounts:create', 'accounts:edit'],
    dataScope: 'district',
    districtId,
  });
  await addAccount({ name: 'Superior', roleId: 'role-operator', districtId });
  await page.enter('/account_management', username, USER_PASSWORD);
  await page.see('Superior');
  expect([
    await page.button('Edit').count(),
    await page.button('Edit', page.row('Superior')).count(),
  ]).toEqual([1, 0]);
  await page.button('Add account').click();
  await page.input('Name').fill('Helper');
  await page.input('User name').fill('helper');
  await page.choose(page.input('District'), 'North');
  await page.input('Role').click();
  expect(
    await page
      .getByRole('option', { name: /^Administrator/ })
      .getAttribute('data-combobox-disabled'),
  ).toBe('true');
  await page.getByRole('option', { name: /^Everywhere/ }).click();
  await page.see('Sees: All data');
  await page.button('Save').click();
  await page.see(/^This would reach sites beyond your own/);
  expect([page.path(), await page.input('Name').inputValue()]).toEqual([
    '/account_management',
    'Helper',
  ]);
});

test('menus are edited in their tree, and the navigation, titles and guard follow', async () => {
  const { addAccount, admin, open, page } = await setUp();
  await page.enter('/menu_management');
  await page.button('Add below', page.row('Operations').first()).click();
  await page.input('Name').fill('Break-ins');
  await page.input('Route').fill('/records_query?illegal=true');
  await page.button('Save').click();
  await page.menuLink('Break-ins').click();
  await page.waitForURL('/records_query?illegal=true');
  await expect.poll(() => page.title()).toBe('Break-ins - Sitewarden');

  const { username } = await addAccount({ roleId: 'role-operator' });
  const operator = await open();
  await operator.enter('/Limit_set', username, USER_PASSWORD);
  await operator.see('No districts yet');
  await admin.patch('/menus/menu-Limit_set', { visible: false, nameEn: 'Regions' });
  await operator.getByRole('heading', { name: 'Regions' }).waitFor();
  expect(await navigationOf(operator)).toEqual([
    'Dashboard',
    'Monitoring center',
    'Statistics center',
    'Anomaly center',
    'Real-time status',
    'Site map',
    'Open records',
    'Offline records',
    'Favourite sites',
    'Alarms',
    'Work orders',
    'Sign-ins on site',
    'Reports',
    'Notifications',
    'Alarm settings',
    'Authorizations',
    'Electronic keys',
    'Temporary applications',
    'Sites',
    'Locks',
    'Commissioning',
    'Cabinets',
    'Gateways',
    'Customers',
    'Equipment',
    'Air conditioners',
    'Relays',
    'Video surveillance',
    'Cameras',
    'Firmware upgrade',
    'Device diagnostics',
  ]);
  await admin.patch('/roles/role-operator', { menuIds: ['menu-records_query'] });
  await operator.waitForURL('/403');
  await operator.goto('/data_dictionary');
  await operator.see('Fault repair');
});

test('districts fold as a tree, and none is offered its own branch as a parent', async () => {
  const { admin, page } = await setUp();
  const province = await admin.post('/districts', { name: 'Province' });
  await admin.post('/districts', { name: 'City', parentId: province.id });
  await page.enter('/Limit_set');
  const names = () => page.column(2);
  await page.button('Add below', page.row('City')).click();
  await page.input('District name').fill('County');
  await page.button('Save').click();
  await expect.poll(names).toEqual(['Province', 'City', 'County']);

  await page.button('Edit', page.row('City').first()).click();
  await page.input('Parent district').click();
  await expect
    .poll(async () => (await page.getByRole('option').allInnerTexts()).map((text) => text.trim()))
    .toEqual(['Province']);
  await page.input('District name').click();
  await page.button('Cancel').click();
  await page.button('Show or hide what is below Province').click();
  expect(await names()).toEqual(['Province']);
});

test('a dictionary entry is offered at once as a door-open reason, and reads in each language', async () => {
  const { admin, page, plainLock } = await setUp();
  await plainLock(await admin.addLock());
  await page.enter('/dictionary_management');
  await page.row('Door-open reason').getByRole('link', { name: 'Entries' }).click();
  await page.button('Add entry').click();
  for (const [label, value] of Object.entries({
    'Key value': 'meter',
    Label: '抄表',
    'English label': 'Meter reading',
  }))
    await page.input(label).fill(value);
  await page.button('Save').click();
  await page.see('Meter reading');

  await page.menuLink('Real-time status').click();
  await page.button('Unlock').click();
  await page.choose(page.input('Reason'), 'Meter reading');
  await page.button('Unlock now').click();
  await expect.poll(() => admin.list('/commands')).toMatchObject([{ reason: 'meter' }]);
  await page.goto('/records_query?tab=commands');
  await page.see('Meter reading');
  await page.button('中文').click();
  await page.see('抄表');
});

test('a photo or logo of the wrong size is refused with its cause, and can be fitted', async () => {
  const { addAccount, admin, open, page } = await setUp();
  const { id } = await addAccount({ roleId: 'role-operator' });
  const upload = async (label) => {
    await page
      .locator(`input[type=file][aria-label=${label}]`)
      .setInputFiles('tests/fixtures/300x400.jpg');
    await page.see(/^Upload failed: the picture is 300 × 400 px/);
    await page.button('Make it fit and upload').click();
    const picture = page.getByRole('img', { name: label });
    await expect.poll(() => picture.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
    return picture.evaluate((image) => [image.naturalWidth, image.naturalHeight]);
  };
  await page.enter(`/account_management?open=${id}`);
  expect(await upload('Photo')).toEqual([700, 700]);
  await page.goto('/system_configuration');
  expect(await upload('Logo')).toEqual([200, 200]);

  await page.input('System title in English', page).fill('<b>Tower</b> doors');
  await page.menuLink('Roles').click();
  await page.see('Auditor');
  await page.menuLink('System configuration').click();
  await page.input('Camera recording', page).fill('121');
  await page.button('Save').click();
  await page.see('The camera recording must be between 5 and 120');
  await page.input('Camera recording', page).fill('120');
  await page.button('Save').click();
  await expect.poll(() => page.title()).toBe('System configuration - <b>Tower</b> doors');

  const visitor = await open();
  await visitor.goto('/login');
  await visitor.see('<b>Tower</b> doors');
  expect(await visitor.locator('main img').getAttribute('src')).toBe(
    (await admin.read('/sys-config')).logo,
  );
});

test('a company is suspended, a token issued and revoked, and a leaver erased', async () => {
  const { addUser, admin, anonymous, page } = await setUp();
  const { id: companyId } = await admin.post('/companies', { name: 'Mast Care' });
  const hand = await addUser({ name: 'Old Hand', roleId: 'role-operator', companyId });
  const confirm = async (label, within) => {
    await page.button(label, within).click();
    await page.button(label, page.locator('.mantine-Modal-content')).click();
    await page.locator('.mantine-Modal-content').waitFor({ state: 'detached' });
  };
  await page.enter('/account_management?tab=companies');
  await confirm('Suspend', page.row('Mast Care'));
  expect(await hand.outcome('GET', '/sites')).toBe('401 session-ended');

  await page.getByRole('tab', { name: 'API tokens' }).click();
  await page.button('Add API token').click();
  await page.input('Token name').fill('Dispatch');
  await page.choose(page.input('Role'), 'Auditor');
  await page.button('Save').click();
  const program = anonymous.withToken(await page.locator('.secret').innerText());
  await page.button('I have saved it').click();
  expect(await program.outcome('GET', '/sites')).toBe('200');
  await page.button('Details', page.row('Dispatch')).click();
  await confirm('Revoke', page.locator('.details-actions'));
  expect(await program.outcome('GET', '/sites')).toBe('401 session-ended');

  await page.getByRole('tab', { name: 'People' }).click();
  await page.see('Suspended', page.row('Old Hand'));
  await page.button('Details', page.row('Old Hand')).click();
  await page.button('Erase personal data').click();
  await page.getByLabel('I understand that this cannot be undone').check();
  await page.button('Erase personal data', page.dialog()).click();
  await page.getByRole('tab', { name: 'Deleted accounts' }).click();
  await page.see(/^Erased account #/);
});
