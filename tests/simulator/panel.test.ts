import request from 'supertest';
import { expect, test } from 'vitest';
import { writeSetting } from '../../server/system/settings.ts';
import { useConsole } from '../support/browser.ts';
import { SECOND } from '../support/manual-clock.ts';
import { startSimulated } from '../support/simulator.ts';

const open = useConsole();

const card = (panel, deviceNo) => panel.getByRole('article', { name: deviceNo });

test('a door that is forced in the panel raises its alarm in the console', async () => {
  const { admin, appliance, startPanel } = await startSimulated({ mqttsPort: 0 });
  const { port, url } = await startPanel();
  await appliance.core.writes.run((tx) => writeSetting(tx, 'demo', url));
  const [screen, panel] = [await open(appliance.port), await open(port)];
  await screen.enter('/alarm_record');
  const link = await screen.getByRole('link', { name: 'Simulator' }).getAttribute('href');
  await panel.goto(link);

  const door = card(panel, 'SIM0001L2');
  await panel.button('Force door', door).click();
  await panel.see('Forced open', door);
  await panel.see('Forced open', panel.getByRole('link', { name: /SIM-0001/ }));
  await screen.see('Active', screen.row('Forced door').filter({ hasText: 'SIM0001L2' }));
  await panel.getByRole('button', { name: /Door opened.*SIM0001L2/ }).click();
  await panel.see(/"type": "door-opened"/);
  expect(await panel.seriousAccessibilityFindings()).toEqual([]);
  await panel.button('Close door', door).click();
  await screen.see('Cleared', screen.row('Forced door'));

  const [site] = await admin.list('/sites?q=SIM-0001');
  await screen.goto('/Electronic_lock_management');
  await screen.button('Add lock').click();
  await screen.input('Device number').fill('LOCK0001');
  await screen.choose(screen.input('Site'), site.name);
  await screen.choose(screen.input('Lock type'), 'A1901');
  await screen.button('Save', screen.dialog()).click();
  await screen.see(`127.0.0.1:${appliance.mqttsPort}`);
  await screen.see(appliance.tls.certificate.fingerprint);
});

test('in Chinese, a site is found, and keys, water, mains, battery, network and clock are worked', async () => {
  const { admin, clock, startPanel, until, world } = await startSimulated();
  world.site('SIM-0002').name = '<b>Cabinet</b> 2';
  const served = await startPanel();
  const panel = await open(served.port, { language: 'zh-CN' });
  await panel.goto('/');
  await panel.getByRole('searchbox').fill('ｓim0002gw');
  await expect.poll(() => panel.getByRole('navigation').getByRole('link').count()).toBe(1);
  await panel.getByRole('navigation').getByRole('link').click();
  await panel.getByRole('heading', { name: '<b>Cabinet</b> 2' }).waitFor();
  const door = card(panel, 'SIM0002L1');
  const [{ id }] = await admin.list('/locks?q=SIM0002L1');

  await panel.button('出示钥匙', door).click();
  await panel.see('SIMKEY001 验证通过', door);
  clock.advance(SECOND);
  await panel.see('已开锁', door);
  await panel.locator('.door[data-bolt=back]').waitFor();
  await panel.getByRole('combobox', { name: '手中的钥匙' }).selectOption('SIMKEY002');
  await panel.button('出示钥匙', door).click();
  await panel.see('SIMKEY002 被拒绝：没有该门的凭证', door);

  for (const name of ['模拟水浸', '切断市电']) await panel.button(name).click();
  await panel.button('耗尽电池', door).click();
  await until(`/locks/${id}`, { flood: true, power: 'off', battery: 5 });
  await panel.locator('.water[data-on]').waitFor();

  await panel.button('切断网络').click();
  await until(`/locks/${id}`, { online: false });
  await door.getByRole('combobox', { name: '拨偏时钟' }).selectOption('120');
  await panel.see('+2小时', door);
  await panel.button('解除水浸').click();
  await panel.see('1 条事件待上传', door);
  clock.advance(10 * SECOND);
  await panel.button('恢复网络').click();
  await until(`/locks/${id}`, { online: true, flood: false });
  await panel.see('时钟准确', door);

  await panel.button('English').click();
  await panel.button('Restore the mains').waitFor();
  await served.stop();
  await panel.see(/does not answer/);
});

test('no other web page can work the panel, and on a network it needs its secret path', async () => {
  const { startPanel, world } = await startSimulated({ sites: 1 });
  const { url } = await startPanel();
  const post = (base = url) => request(base).post('sites/SIM-0001');
  const flood = { do: 'flood' };
  await post().set('Origin', 'https://example.com').send(flood).expect(403);
  await post().set('Origin', 'null').send(flood).expect(403);
  await post()
    .set('Host', 'example.com')
    .set('Origin', 'http://example.com')
    .send(flood)
    .expect(403);
  await request(url).get('live').set('Host', 'example.com').expect(403);
  await post().type('text').send(JSON.stringify(flood)).expect(415);
  await post()
    .send({ ...flood, padding: 'x'.repeat(5000) })
    .expect(413);
  await post().type('json').send('{').expect(422);
  await post()
    .send({ do: 'open-door' })
    .expect(422, /SIM0001L1 is bolted/);
  await post()
    .send({ do: 'force-door', door: 'REAL0001' })
    .expect(422, /no door REAL0001/);
  await request(url).get('..%2Findex.js').expect(404);
  await request(url)
    .get('')
    .expect('Content-Security-Policy', /default-src 'none'.*frame-ancestors 'none'/);

  // Still 127.0.0.1, in a short form that the panel does not take for loopback.
  const shared = await startPanel({ host: '127.1' });
  const [root, path] = [`http://127.0.0.1:${shared.port}/`, new URL(shared.url).pathname.slice(1)];
  await request(root).get('').expect(404);
  await post(root).send(flood).expect(404);
  expect(world.site('SIM-0001').has('flood')).toBe(false);
  await request(root + path)
    .get('')
    .expect(200);
  await post(root + path)
    .send(flood)
    .expect(200);
  expect(world.site('SIM-0001').has('flood')).toBe(true);
});
