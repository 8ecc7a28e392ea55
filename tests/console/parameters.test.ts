import { expect, test } from 'vitest';
import { useConsole } from '../support/browser.ts';
import { closedCentre, startParameters } from '../support/parameters.ts';

const openConsole = useConsole();

test('a configuration is added, synced, edited to a wrong centre, seen to fall back, and cancelled', async () => {
  const { appliance, letFallBack, onlineLock } = await startParameters();
  const lock = await onlineLock({ type: 'A1865' });
  const page = await openConsole(appliance.port);
  const press = (name) => page.button(name, page.dialog()).click();
  await page.enter('/Alarm_setting');
  await page.button('Add parameter configuration').click();
  await page.input('Name').fill('Street');
  await page.input('Heartbeat interval').fill('600');
  await press('Save');
  await page.see(/must be longer than the heartbeat interval \(600 s\)/);
  await page.input('Heartbeat timeout').fill('30');
  await press('Save');
  await page.row('Street').waitFor();

  await page.getByRole('tab', { name: 'Device parameters' }).click();
  await page.see('Not configured', page.row(lock.deviceNo));
  await page.row(lock.deviceNo).getByRole('checkbox').check();
  await page.button('Sync', page.locator('.selection-bar')).click();
  await page.choose(page.input('Configuration'), 'Street');
  await press('Sync');
  await page.see('Synchronized', page.row(lock.deviceNo));

  await page.getByRole('link', { name: 'Street' }).click();
  await press('Edit');
  const { centreHost, centrePort } = await closedCentre();
  await page.input('Centre address').fill(centreHost);
  await page.input('Centre port').fill(String(centrePort));
  await press('Save');
  await page.see(/synced before the last edit, and lack it: 1/);
  await press('Sync its devices');
  await press('Sync');
  await letFallBack(lock);

  await page.goto(`/Electronic_lock_management?open=${lock.id}`);
  await page.getByRole('link', { name: 'Fell back' }).click();
  await page.see('New centre unreachable', page.dialog());
  await page.see(String(centrePort), page.row('Centre port'));
  expect(await page.seriousAccessibilityFindings()).toEqual([]);
  await press('Cancel configuration');
  await press('Restore factory values');
  await page.see('Not configured', page.row(lock.deviceNo));
  expect(lock.firmware.parameters.values).toBeUndefined();
});

test('in Chinese, a setting’s time is given in Chinese units, in the list and beside its note', async () => {
  const { appliance, admin } = await startParameters();
  await admin.post('/parameter-configurations', { name: '街边', heartbeatS: 45 });
  const page = await openConsole(appliance.port, { language: 'zh-CN' });
  await page.enter('/Alarm_setting');
  await page.see('45 秒', page.row('街边'));
  await page.see('3 分钟', page.row('街边'));
  await page.locator('.toolbar button').last().click();
  await page.see('60 至 99999 秒，电池和电表的采集间隔', page.dialog());
});
