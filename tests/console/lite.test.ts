import { expect, test } from 'vitest';
import { useConsole } from '../support/browser.ts';
import { buildLiteConsole, signInToDashboard, startWithConsole } from '../support/builds.ts';

const openConsole = useConsole();

// `npm run test:lite` runs every browser test on this build.
test('the lite console has no React, and its dashboard, forms, pickers and map work in both languages', async () => {
  const { appliance, admin, row } = await startWithConsole(await buildLiteConsole());
  const page = await openConsole(appliance.port);
  await signInToDashboard(page);
  const marks = await page.evaluate(() => Object.keys(document.getElementById('root')).join());
  expect(marks).not.toContain('__react');

  await page.menuLink('Sites').click();
  await page.button('Add site').click();
  await page.input('Site name').fill('朝阳机房');
  await page.input('Site code').fill('BJ-001');
  await page.choose(page.input('Site type'), 'Server room');
  await page.input('Longitude').fill('100');
  await page.input('Latitude').fill('399');
  await page.button('Save').click();
  await page.see('The latitude must be between -90 and 90');
  await page.input('Latitude').fill('30');
  await page.button('Save').click();
  await page.row('朝阳机房').waitFor();
  expect(await admin.list('/sites?code=BJ-001')).toMatchObject([{ latitude: 30 }]);

  await page.button('中文').click();
  await page.menuLink('开门记录').click();
  await page.row(row.deviceNo).waitFor();
  await page.locator('.mantine-DatePickerInput-input').first().click();
  await page.locator('.mantine-DatePickerInput-day:not([data-outside])').first().click();
  await page.row(row.deviceNo).waitFor({ state: 'detached' });

  await page.goto('/base_station');
  await page.locator('path.land').waitFor();
  await page.getByTitle(/^朝阳机房/).waitFor();
});
