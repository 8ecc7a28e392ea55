import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { USER_PASSWORD } from '../support/api.ts';
import { useConsole } from '../support/browser.ts';
import { startInsights } from '../support/insights.ts';
import { DAY, HOUR } from '../support/manual-clock.ts';

const openConsole = useConsole();

/** Two sites, of which the first is a customer's, with openings in May and June. */
async function setUp(options = {}) {
  const box = await startInsights('2030-05-20T12:00:00Z', 'Asia/Shanghai');
  const { admin, clock } = box;
  const customer = await admin.post('/customers', { name: '甲方 Tenant' });
  const sites = [
    await admin.addSite({ name: '朝阳机房', customerId: customer.id }),
    await admin.addSite({ name: 'Harbour' }),
  ];
  await box.entitle(sites);
  const [ours, other] = [await box.addDoor(sites[0].id), await box.addDoor(sites[1].id)];
  box.goTo('2030-06-10T12:00:00Z');
  for (const days of [20, 20, 12, 0]) await ours.open({ ts: clock.now() - days * DAY - 2 * HOUR });
  await other.open({ method: 'exit' });
  for (const door of [ours, other]) await door.event('alarm', { alarm: 'tilt', active: true });
  const page = await openConsole(box.appliance.port, options);
  const figure = (label) => page.locator('.stat', { hasText: label }).first();
  const shows = (label, value) =>
    expect.poll(() => figure(label).locator('> strong').innerText()).toBe(value);
  const expectRows = (count) => expect.poll(() => page.locator('tbody tr').count()).toBe(count);
  return { ...box, customer, sites, ours, other, page, figure, shows, expectRows };
}

test('an empty installation gets a checklist, which gives way to a dashboard that follows the estate', async () => {
  const box = await startInsights('2030-06-10T12:00:00Z', 'UTC');
  const page = await openConsole(box.appliance.port);
  await page.enter('/login');
  await page.see(/^1 of 7 steps done/);
  expect(await page.locator('.stat').count()).toBe(0);
  const door = await box.addDoor((await box.admin.addSite()).id);
  await page.see(/^4 of 7 steps done/);
  await page.button('Hide').click();
  await door.status({ door: 'open', lock: 'unlocked' });
  await page.getByRole('link', { name: 'Doors open 1' }).click();
  await page.row(door.deviceNo).waitFor();
  await page.goBack();
  await page.see('Fleet health');
  expect(await page.locator('.setup').count()).toBe(0);
});

test('a figure, a row of a breakdown and a bar each open the list that adds up to them', async () => {
  const { admin, clock, page, figure, shows, expectRows } = await setUp();
  await page.enter('/two_data_statistics');
  await shows('Openings', '5');
  await page.choose(page.getByLabel('Period', { exact: true }).first(), 'Last 7 days');
  await shows('Openings', '2');
  expect(await figure('Openings').innerText()).toMatch(/\+100%\s+before: 1/);
  await figure('Openings').click();
  await expectRows(2);
  await page.goBack();
  await page
    .getByRole('region', { name: 'Openings by method' })
    .getByRole('link', { name: 'Other' })
    .click();
  await page.row('Harbour').waitFor();
  await expectRows(1);

  await page.goBack();
  await page.getByRole('region', { name: 'Openings by hour' }).getByRole('button').focus();
  for (let press = 0; press < 6; press++) await page.keyboard.press('ArrowLeft');
  await page.see(/^18:00–19:00/);
  await page.keyboard.press('Enter');
  await page.row('朝阳机房').waitFor();
  await expectRows(1);

  clock.jump(HOUR);
  await admin.post('/alarms/acknowledge?status=pending', { all: true });
  await page.goto('/two_data_statistics?period=90d');
  await page.see(/only if its records go back that far/);
  await shows('Time to acknowledge', '1 h');
  await figure('Time to acknowledge').click();
  await page.see('Time to acknowledge: 2 h in all, 1 h on average');

  await page.goto('/two_data_statistics?from=2030-06-09&to=2030-06-01');
  await page.see('The last day is before the first');
});

test('a customer’s dashboard and monthly report have their own sites alone', async () => {
  const { addUser, customer, page, shows } = await setUp({ language: 'zh-CN' });
  const { username } = await addUser({ roleId: 'role-customer', customerId: customer.id });
  await page.enter('/dashboard', username, USER_PASSWORD);
  await shows('当前告警', '1');
  await page.getByRole('link', { name: '开启中的门 0' }).waitFor();
  expect(await page.locator('main').innerText()).not.toMatch(/Harbour|工单|待审批/);

  await page.menuLink('统计中心').click();
  await page.button('月度报告').click();
  const words = execFileSync('pdftotext', ['-layout', await page.downloadBy('下载 PDF'), '-'], {
    encoding: 'utf8',
  });
  expect(words).toMatch(/2030\s*年\s*5\s*月[\s\S]*甲方 Tenant\s+2030-05-01 至 2030-05-31/);
  expect(words).toMatch(/朝阳机房 +100% +3 +0 +-/);
  expect(words).not.toContain('Harbour');
});

test('the anomaly center turns pending alarms into orders together, and has a finding checked', async () => {
  const { admin, catchUp, page, figure, shows, expectRows } = await setUp();
  await catchUp();
  await page.enter('/three_data_statistics');
  await shows('Pending', '2');
  await figure('Pending').click();
  await expectRows(2);
  await page.locator('thead input[type=checkbox]').click();
  await page.button('Transfer to work order').click();
  await page.input('Estimated end').fill('2030-06-11T12:00');
  await page.button('Transfer to work order', page.dialog()).click();
  await page.dialog().getByRole('link').first().waitFor();
  await page.keyboard.press('Escape');
  expect((await admin.read('/work-orders')).total).toBe(2);
  await page.goBack();
  await shows('Transferred to work order', '2');

  await page.getByRole('link', { name: /^Opening with no order At a site .* 3$/ }).click();
  await page
    .row('Opened 2 times on 2030-05-21')
    .getByRole('button', { name: 'Mark as checked' })
    .click();
  await page.input('What was found').fill('Phoned in');
  await page.button('Mark as checked', page.dialog()).click();
  await expectRows(2);
});

test('the wall fills a 4K screen in the dark, follows its frequency, and says when it is stale until the appliance is back', async () => {
  const { admin, ours, page, restart, shows } = await setUp({
    viewport: { width: 3840, height: 2160 },
  });
  await admin.post('/sys-config/modify', { refreshS: 600 });
  await page.clock.install();
  await page.enter('/data_statistics');
  await shows('Openings today', '2');
  await page.locator('.pin[data-name=Harbour]').waitFor();
  const look = () =>
    page.evaluate(() => {
      const root = document.documentElement;
      return [
        root.dataset.mantineColorScheme,
        getComputedStyle(root).fontSize,
        root.scrollWidth,
        root.scrollHeight,
      ];
    });
  expect(await look()).toEqual(['dark', '32px', 3840, 2160]);

  await ours.open();
  await page.clock.fastForward('09:00');
  await page.see(/^20:09:/);
  await shows('Openings today', '2');
  await page.clock.fastForward('01:00');
  await shows('Openings today', '3');

  await restart(async () => {
    await page.clock.fastForward('10:00');
    await page
      .getByRole('alert')
      .getByText(/^Stale: no update since 20:00:\d\d \(10 min/)
      .waitFor();
  });
  await page.clock.fastForward('00:05');
  await page.getByRole('alert').waitFor({ state: 'detached' });

  await page.getByRole('link', { name: 'Back to the console' }).click();
  await page.see('Fleet health');
  expect((await look()).slice(0, 2)).toEqual(['light', '16px']);
});
