import { expect, test } from 'vitest';
import { letBoltMove, startTestAppliance } from '../support/appliance.ts';
import { useConsole } from '../support/browser.ts';
import { SECOND } from '../support/manual-clock.ts';

const openConsole = useConsole();

const ENGLISH = {
  language: 'English',
  password: {
    title: 'Choose your own password',
    fresh: 'New password',
    again: 'Confirm new password',
    submit: 'Change password',
    differ: 'The two passwords differ, try again',
  },
  menu: { sites: 'Sites', locks: 'Locks', status: 'Real-time status', records: 'Open records' },
  site: {
    add: 'Add site',
    name: 'Site name',
    code: 'Site code',
    type: 'Site type',
    room: 'Server room',
    longitude: 'Longitude',
    latitude: 'Latitude',
    outOfRange: 'The latitude must be between -90 and 90',
  },
  lock: {
    add: 'Add lock',
    number: 'Device number',
    site: 'Site',
    type: 'Lock type',
    saved: 'I have saved it',
  },
  unlock: {
    action: 'Unlock',
    reason: 'Reason',
    submit: 'Unlock now',
    noReason: 'Please enter the reason',
    sent: 'Sent',
    confirmed: 'Confirmed',
  },
  state: {
    unknown: 'State unknown',
    locked: 'Locked',
    unlocked: 'Unlocked',
    open: 'Door open',
    closed: 'Door closed',
  },
  record: { remote: 'Remote', open: 'Still open', closed: 'Closed', duration: '1 min 3 s' },
  save: 'Save',
  title: 'Real-time status - Sitewarden',
};

const CHINESE = {
  language: 'Chinese',
  password: {
    title: '设置您自己的密码',
    fresh: '新密码',
    again: '确认新密码',
    submit: '修改密码',
    differ: '两次输入的密码不一致，请重新输入',
  },
  menu: { sites: '站点管理', locks: '电子锁管理', status: '实时状态', records: '开门记录' },
  site: {
    add: '新增站点',
    name: '站点名称',
    code: '站点编码',
    type: '站点类型',
    room: '机房',
    longitude: '经度',
    latitude: '纬度',
    outOfRange: '纬度必须在 -90 到 90 之间',
  },
  lock: { add: '新增电子锁', number: '设备编号', site: '站点', type: '锁类型', saved: '我已保存' },
  unlock: {
    action: '开锁',
    reason: '开门原因',
    submit: '确认开锁',
    noReason: '请输入开门原因',
    sent: '已下发',
    confirmed: '已确认',
  },
  state: {
    unknown: '状态未知',
    locked: '已上锁',
    unlocked: '已开锁',
    open: '门已开',
    closed: '门已关',
  },
  record: { remote: '远程', open: '开启中', closed: '已关闭', duration: '1 分 3 秒' },
  save: '保存',
  title: '实时状态 - 站卫',
};

const SITE_NAME = '朝阳 <b>Hill</b> & Co';

test.each([ENGLISH, CHINESE])(
  'in $language: sign in, change the first password, add a site and a lock, unlock it, and watch door and record change',
  async (words) => {
    const { appliance, clock, simulate } = await startTestAppliance({ adminPassword: undefined });
    const page = await openConsole(appliance.port);
    const { button, dialog, input, see } = page;
    const goTo = (name) =>
      page.getByRole('navigation').getByRole('link', { name, exact: true }).click();
    await page.goto('/');
    let loads = 0;
    page.on('request', (request) => request.isNavigationRequest() && loads++);
    if (words === CHINESE) await button('中文').click();

    await page.submitSignIn('admin', appliance.firstPassword);
    await see(words.password.title);
    await page.keyboard.press('Escape');
    await input(words.password.fresh).fill('my-own-one');
    await input(words.password.again).fill('my-own-two');
    await button(words.password.submit).click();
    await see(words.password.differ);
    await input(words.password.again).fill('my-own-one');
    await button(words.password.submit).click();

    await goTo(words.menu.sites);
    await button(words.site.add).click();
    await input(words.site.name).fill(SITE_NAME);
    await input(words.site.code).fill('BJ-001');
    await page.choose(input(words.site.type), words.site.room);
    await input(words.site.longitude).fill('116.4');
    await input(words.site.latitude).fill('399');
    await button(words.save).click();
    await see(words.site.outOfRange);
    await input(words.site.latitude).fill('39.9');
    await button(words.save).click();
    await see(SITE_NAME, page.getByRole('table'));

    await goTo(words.menu.locks);
    await button(words.lock.add).click();
    await input(words.lock.number).fill('LOCK0001');
    await page.choose(input(words.lock.site), SITE_NAME);
    await page.choose(input(words.lock.type), 'A1901');
    await button(words.save).click();
    const secret = await dialog().locator('.secret').innerText();
    await see(appliance.trustedKey.publicKey);
    await button(words.lock.saved).click();

    await goTo(words.menu.status);
    const card = page.getByRole('article', { name: 'LOCK0001' });
    await see(words.state.unknown, card);
    expect(await page.title()).toBe(words.title);
    const lock = simulate({ deviceNo: 'LOCK0001', type: 'A1901', secret });
    await lock.connect();
    await see(words.state.locked, card);

    await button(words.unlock.action, card).click();
    await button(words.unlock.submit).click();
    await see(words.unlock.noReason);
    await input(words.unlock.reason).fill('Battery swap');
    await button(words.unlock.submit).dblclick();
    await see(words.unlock.sent, dialog());
    await letBoltMove(lock, clock);
    await see(words.unlock.confirmed, dialog());
    await page.keyboard.press('Escape');
    await see(words.state.unlocked, card);
    lock.act((firmware) => firmware.senseDoor(true));
    await see(words.state.open, card);

    await goTo(words.menu.records);
    const record = page.locator('tbody tr');
    for (const text of [
      SITE_NAME,
      'LOCK0001',
      words.record.remote,
      'admin',
      'Battery swap',
      words.record.open,
    ])
      await see(text, record);
    clock.advance(60 * SECOND);
    lock.act((firmware) => firmware.senseDoor(false));
    clock.advance(3 * SECOND);
    for (const text of [words.record.closed, words.record.duration]) await see(text, record);
    expect(await record.count()).toBe(1);

    await goTo(words.menu.status);
    for (const text of [words.state.locked, words.state.closed]) await see(text, card);
    expect(loads).toBe(0);
    expect(lock.firmware.log.lastSeq).toBe(4);
  },
  120_000,
);
