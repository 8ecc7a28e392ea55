import { expect, test } from 'vitest';
import { useConsole } from '../support/browser.ts';
import { HOUR } from '../support/manual-clock.ts';
import { startUnattended } from '../support/upkeep.ts';

const openConsole = useConsole();

test('an administrator backs up and downloads, sets retention, replaces the key and confirms a clock that has jumped', async () => {
  const box = await startUnattended({ mqttsPort: 0 });
  const lock = await box.onlineLock();
  const page = await openConsole(box.appliance.port);
  await page.enter('/system_health?tab=backups');
  const tab = (name) => page.getByRole('tab', { name, exact: true }).click();
  await page.button('Back up now').click();
  const download = page.waitForEvent('download');
  await page.button('Download').click();
  expect((await download).suggestedFilename()).toMatch(/^sitewarden-.*\.tar\.gz$/);
  await page.see('Downloaded');
  await page.button('Restore').click();
  await page.see(/^sitewarden restore --data /, page.dialog());
  await page.keyboard.press('Escape');
  expect(await page.seriousAccessibilityFindings()).toEqual([]);

  await tab('Retention');
  await page.getByLabel('Days to keep door records').fill('7');
  await page.button('Save').click();
  await page.see(/30/);
  await page.getByLabel('Days to keep door records').fill('1095');
  await page.button('Save').click();
  await page.see(/removed for good/, page.dialog());
  await box.until('/upkeep', { recordDays: null });
  await page.button('Shorten').click();
  await box.until('/upkeep', { recordDays: 1095, journalDays: null });

  await tab('Signing key');
  await page.button('Replace the key').click();
  await page.button('Replace the key', page.dialog()).click();
  await lock.until(({ keys }) => keys.kid !== box.appliance.trustedKey.kid);
  await page.see(lock.firmware.keys.kid);

  await tab('Checks');
  box.clock.jump(-2 * HOUR);
  await box.rounds(box.alarms).toContain('clock-wrong');
  const banner = page.getByText(/^The appliance’s clock may be wrong/);
  await banner.waitFor();
  await page.button('It is right').click();
  await page.button('Confirm the clock').click();
  await banner.waitFor({ state: 'detached' });
});
