import { expect, test } from 'vitest';
import { ADMIN_PASSWORD, USER_PASSWORD } from '../support/api.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { authenticatorCode } from '../support/authenticator.ts';
import { useConsole } from '../support/browser.ts';
import { configureMail, startMailServer } from '../support/mail.ts';
import { MINUTE } from '../support/manual-clock.ts';

const openConsole = useConsole();

async function setUp() {
  const box = await startTestAppliance();
  const open = (options?) => openConsole(box.appliance.port, options);
  return { ...box, open, page: await open() };
}

test('someone registers, is approved, signs in for the first time and activates their address', async () => {
  const { admin, open, page: reviewer } = await setUp();
  const mail = await configureMail(admin);
  const north = await admin.post('/districts', { name: 'North' });
  await admin.addSite({ name: 'In the north', districtId: north.id });
  await admin.addSite({ name: 'Elsewhere' });
  await admin.post('/companies', { name: 'Mast Care' });

  const page = await open();
  await page.goto('/login');
  await page.getByRole('link', { name: 'Register for free' }).click();
  const typed = {
    'User name': 'newcomer',
    Name: 'New Comer',
    Password: 'my-choice',
    'Confirm password': 'my-choicf',
    Company: 'mast care',
    'Mobile number': '1380013',
    'Email address': 'new@example.test',
  };
  await page.answerVerification();
  for (const [label, value] of Object.entries(typed)) await page.input(label, page).fill(value);
  const send = () => page.button('Send for review').click();
  await send();
  await page.see('The two passwords differ, try again');
  await page.input('Confirm password', page).fill('my-choice');
  await send();
  await page.see(/not a valid phone number/);
  await page.input('Mobile number', page).fill('138 0013 8000');
  await send();
  await page.see('Your registration is waiting for review');

  await reviewer.enter('/User_Audit');
  await reviewer.button('Approve', reviewer.row('New Comer')).click();
  await expect.poll(() => reviewer.input('Company').inputValue()).toBe('Mast Care');
  await reviewer.choose(reviewer.input('Role'), 'Maintenance');
  await reviewer.button('Approve', reviewer.dialog()).click();
  await reviewer.see('This role’s scope is a district. Please select one');
  await reviewer.choose(reviewer.input('District'), 'North');
  await reviewer.button('Approve', reviewer.dialog()).click();
  await reviewer.see('Approved', reviewer.row('New Comer'));

  await page.clock.install();
  await page.goto((await mail.next()).link);
  await page.submitSignIn('newcomer', 'my-choice');
  await page.button('Activated').click();
  await page.see(/^The address is not activated yet/);
  await page.button('Send email').click();
  expect(await page.getByRole('button', { name: /^Send email \(\d\d s\)$/ }).isDisabled()).toBe(
    true,
  );
  await page.clock.fastForward(45_000);
  await page.getByRole('button', { name: /^Send email \(1?\d s\)$/ }).waitFor();
  await page.clock.fastForward(15_000);
  await page.button('Send email').waitFor();

  const phone = await open();
  await phone.goto((await mail.next()).link);
  await phone.see('Your email address is activated');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.menuLink('Sites').click();
  await page.see('In the north');
  expect(await page.locator('tbody tr').count()).toBe(1);
});

test('an administrator sets mail up and tests it, and a forgotten password is reset by its link', async () => {
  const { addAccount, open, page: setter } = await setUp();
  const { username } = await addAccount({ roleId: 'role-operator', email: 'worker@example.test' });
  const page = await open();
  await page.goto('/login');
  await page.getByRole('link', { name: 'Forgot password?' }).click();
  await page.see(/cannot send mail.*Ask an administrator to reset your password/);

  const mail = await startMailServer();
  const { host, port, username: login, password, fromAddress } = mail.settings;
  await setter.enter('/Email_configuration');
  const typed = {
    'SMTP server': host,
    Port: String(port),
    'SMTP user name': login,
    'SMTP password': password,
    'Sender address': fromAddress,
  };
  for (const [label, value] of Object.entries(typed)) await setter.input(label, setter).fill(value);
  // What is saved counts at once, however long reading it again takes.
  await setter.route('**/email-config/info', () => {});
  const saveAndTest = async () => {
    await setter.button('Save').click();
    await setter.getByText('Not saved yet').waitFor({ state: 'detached' });
    await setter.button('Send a test').click();
    await setter.input('Recipient').fill('admin@example.test');
    await setter.button('Send').click();
  };
  await saveAndTest();
  await setter.see(/^An encrypted connection could not be made/);
  await setter.button('Cancel').click();
  await setter.getByLabel('Accept a self-signed certificate').check();
  await saveAndTest();
  expect((await mail.next()).to).toEqual(['admin@example.test']);

  await page.reload();
  await page.answerVerification();
  await page.input('User name or email address', page).fill('worker@example.test');
  await page.button('Send the link').click();
  await page.see('Check your mail');
  const { link } = await mail.next();
  await page.goto(link);
  await page.input('New password', page).fill('remembered');
  await page.input('Confirm new password', page).fill('remembered');
  await page.button('Change password').click();
  await page.getByRole('link', { name: 'Sign in' }).click();
  await page.submitSignIn(username, 'remembered');
  await page.waitForURL('/dashboard');

  await page.goto(link);
  await page.see(/^This link has expired or has already been used/);
});

test('a role that requires two-step sign-in has it set up from a QR code, then asks for a code', async () => {
  const { addAccount, admin, clock, page } = await setUp();
  const { username } = await addAccount({ roleId: 'role-operator' });
  await admin.patch('/roles/role-operator', { requireTotp: true });
  await page.enter('/site_administration', username, USER_PASSWORD);
  const secret = new URL(await page.readQrCode(page.locator('img.qr'))).searchParams.get('secret');
  await page.keyboard.press('Escape');
  await page.input('Authenticator code').fill(authenticatorCode(secret, clock.now()));
  await page.button('Turn on').click();
  const [recoveryCode] = (await page.locator('.secret').innerText()).split('\n');
  await page.button('I have saved it').click();
  await page.see('No sites yet');

  clock.advance(MINUTE);
  for (const code of [authenticatorCode(secret, clock.now()), recoveryCode]) {
    await page.button(username).click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await page.submitSignIn(username, USER_PASSWORD);
    await page.input('Authenticator code', page).fill(code);
    await page.keyboard.press('Enter');
    await page.waitForURL('/dashboard');
  }
});

test('only a remembered sign-in outlasts the browser, and the password is never stored', async () => {
  const { open } = await setUp();
  const afterClosing = async (remember) => {
    const first = await open();
    await first.goto('/login');
    await first.getByLabel('Keep me signed in for 30 days').setChecked(remember);
    await first.submitSignIn();
    await first.waitForURL('/dashboard');
    const tab = await first.context().newPage();
    await tab.goto('/site_administration');
    await tab.getByText('No sites yet').waitFor();

    const { cookies, origins } = await first.context().storageState();
    expect(JSON.stringify([cookies, origins])).not.toContain(ADMIN_PASSWORD);
    const second = await open({
      storageState: { origins, cookies: cookies.filter(({ expires }) => expires > 0) },
    });
    await second.goto('/');
    return second.getByRole('heading', { level: 1 }).innerText();
  };
  expect([await afterClosing(true), await afterClosing(false)]).toEqual(['Dashboard', 'Sign in']);
});

test('a browser that has signed in before gets in while its address is throttled', async () => {
  const { anonymous, page } = await setUp();
  await page.goto('/login');
  await page.submitSignIn();
  await page.button('admin').click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  const guess = async () =>
    anonymous.outcome('POST', '/login', {
      username: 'admin',
      password: 'a guess',
      ...(await anonymous.verified()),
    });
  for (let made = 0; made < 5; made++) await guess();
  expect(await guess()).toBe('429 throttled');
  await page.submitSignIn();
  await page.waitForURL('/dashboard');
});
