import { expect, test } from 'vitest';
import { equipmentOf } from '../support/equipment.ts';
import { seededChance, startInsights } from '../support/insights.ts';
import { DAY, HOUR, iso, MINUTE, SECOND } from '../support/manual-clock.ts';

/** 09:00 on a Monday in Shanghai. */
const START = '2030-06-03T01:00:00Z';

/** A server room, a box 2 km from it, and a box 60 km away in another district. */
async function startFindings() {
  const box = await startInsights(START, 'Asia/Shanghai');
  const { admin } = box;
  const district = await admin.post('/districts', { name: 'Far' });
  const sites = [
    await admin.addSite({ name: 'Room', latitude: 30 }),
    await admin.addSite({ name: 'Near box', type: 'cross-box', latitude: 30.018 }),
    await admin.addSite({
      name: 'Far box',
      type: 'cross-box',
      latitude: 30.54,
      districtId: district.id,
    }),
  ];
  await box.entitle(sites);
  const [room, near, far] = [
    await box.addDoor(sites[0].id),
    await box.addDoor(sites[1].id),
    await box.addDoor(sites[2].id),
  ];
  const findings = async (query = '') => {
    await box.catchUp();
    return admin.list(`/findings?sort=at&${query}`);
  };
  return Object.assign(box, {
    ...{ room, near, far, district, findings },
    lead: await box.addUser({ roleId: 'role-maintenance', districtId: district.id }),
    pass: (spanMs) => box.goTo(box.clock.now() + spanMs),
    found: async () =>
      (await findings()).map(({ rule, status, evidence }) => `${rule} ${status}: ${evidence}`),
  });
}

test('no rule finds anything in a normal month', async () => {
  const box = await startFindings();
  const { admin, clock, room, near, far, lead, pass } = box;
  const { next } = seededChance(7);
  const installing = await box.addDoor(room.siteId, { installState: 'not-installed' });
  for (let day = 0; day < 30; day++) {
    box.goTo(Date.parse(START) + day * DAY);
    // A battery that lasts two years and follows the weather, one that is changed, and clocks a few seconds out.
    await room.status({
      battery: Math.round(60 - day / 7 + 4 * next()),
      ts: clock.now() + 8 * SECOND,
    });
    await near.status({
      battery: day < 15 ? 31 - Math.floor(day / 7) : 100,
      ts: clock.now() - 20 * SECOND,
    });
    await far.status({ battery: 25 + Math.round(8 * next()) });
    await installing.open({ method: 'mechanical' });
    await box.dispatch(room.siteId, lead, { hours: 1 });
    await room.open();
    pass(2 * MINUTE);
    await near.open();
    pass(45 * MINUTE);
    await far.open();
    for (let cuts = day % 4; cuts > 0; cuts--) {
      await far.cut();
      pass(5 * MINUTE);
      await far.connect();
    }
    // An event that is overtaken, and comes ten minutes later.
    const held = ++near.seq;
    await near.event('alarm', { alarm: 'tilt', active: day % 2 === 0 });
    pass(10 * MINUTE);
    await box.catchUp();
    await near.device.event(held, 'alarm', {
      alarm: 'vibration',
      active: false,
      ts: clock.now() - 10 * MINUTE,
    });
    pass(15 * HOUR);
    // At night: somebody who leaves, and now and then a repair under an order.
    await room.open({ method: 'exit' });
    if (day % 6 === 0) await box.dispatch(near.siteId, lead, { hours: 1 }).then(() => near.open());
    await box.catchUp();
  }
  expect((await admin.read('/open-records')).total).toBe(155);
  expect(await box.found()).toEqual([]);
}, 60_000);

test('an opening with no order is found where one is expected, once for each person, site and day', async () => {
  const box = await startFindings();
  const { admin, room, near, lead, pass } = box;
  const order = await box.dispatch(room.siteId, lead);
  await room.open();
  await admin.post(`/work-orders/${order.id}/cancel`, { opinion: 'No need' });
  await admin.post('/work-orders', { siteId: room.siteId, endsAt: iso(box.clock.now() + DAY) });
  for (const door of [room, near, room]) {
    pass(20 * MINUTE);
    await door.open();
  }
  expect(await box.found()).toEqual([
    'no-order open: Opened 2 times on 2030-06-03, 09:20–10:00 site time. No work order or approved visit covered the site then.',
  ]);
  const [{ recordId, keyNo, siteName }] = await box.findings();
  expect([keyNo, siteName, (await admin.read(`/open-records/${recordId}`)).openedAt]).toEqual([
    'K0000001',
    'Room',
    '2030-06-03T01:20:00.000Z',
  ]);

  await admin.post('/sys-config/modify', { ordersExpected: 'all' });
  await near.open();
  expect(await box.findings('rule=no-order')).toHaveLength(2);
  await admin.post('/sys-config/modify', { ordersExpected: 'none' });
  pass(DAY);
  await room.open();
  expect(await box.findings('rule=no-order')).toHaveLength(2);
});

test('an opening at an unusual hour is judged by its site’s clock and its own time, however late it comes', async () => {
  const box = await startFindings();
  const { admin, near, far } = box;
  await admin.patch(`/sites/${far.siteId}`, { timeZone: 'Europe/London' });
  box.goTo('2030-06-05T04:00:00Z');
  for (const time of ['03T13:59:59', '03T14:00:00', '04T22:00:00'])
    await near.open({ ts: Date.parse(`2030-06-${time}Z`) });
  await far.open({ ts: Date.parse('2030-06-04T18:00:00Z') });
  // It waits through a restart, since it was noted with its record.
  await box.restart();
  expect(await box.found()).toEqual([
    'unusual-hour open: Opened on 2030-06-03 at 22:00 site time, with no work order. The usual hours are Mon-Sun 06:00-22:00.',
  ]);
});

test('one key at two distant sites too quickly is found when the first opening comes last, and names the other site only within scope', async () => {
  const box = await startFindings();
  const { clock, near, far, pass } = box;
  pass(HOUR);
  await far.open();
  expect(await box.found()).toEqual([]);
  await near.open({ ts: clock.now() - 10 * MINUTE });
  expect(await box.found()).toEqual([
    'travel open: The same key opened Near box, 58 km away, 10 min earlier. That is at least 316 km/h.',
  ]);

  const menuIds = ['menu-three_data_statistics'];
  const role = await box.admin.post('/roles', {
    name: 'Local',
    identifier: 'local',
    dataScope: 'district',
    menuIds,
  });
  const local = await box.addUser({ roleId: role.id, districtId: box.district.id });
  const { body } = await local.send('GET', '/findings').set('language', 'zh-CN');
  expect(body.data.items).toMatchObject([
    {
      otherSiteId: null,
      otherSiteName: null,
      otherRecordId: null,
      evidence: '同一把钥匙在 10 分前开启过 58 公里外的另一站点，时速至少 316 公里。',
    },
  ]);
});

test('a gap is found once it is an hour old or lost, and is over when it fills', async () => {
  const box = await startFindings();
  const { near, far, pass } = box;
  const tilt = { alarm: 'tilt', active: false };
  for (const door of [near, far])
    for (const seq of [1, 4]) await door.device.event(seq, 'alarm', tilt);
  await far.status({ epoch: 1, firstSeq: 4, lastSeq: 4 });
  const lost = 'gap open: Missing events: 2 (no. 2–3). The lock no longer holds 2 of them.';
  expect(await box.found()).toEqual([lost]);
  pass(HOUR);
  const waiting = 'Missing events: 2 (no. 2–3). The lock may still send them.';
  expect((await box.found()).sort()).toEqual([`gap open: ${waiting}`, lost]);
  for (const seq of [2, 3]) await near.device.event(seq, 'alarm', tilt);
  expect((await box.found()).sort()).toEqual([lost, `gap over: ${waiting}`]);
});

test('a clock that drifts is found although it has been set since, and one that never had the time is not', async () => {
  const box = await startFindings();
  const { clock, near, far, pass } = box;
  await far.status({ ts: 0, timeTrusted: false });
  await near.status({ ts: clock.now() - 2 * HOUR });
  expect(await box.found()).toEqual(['clock open: Its clock was 2 h slow. It is still 2 h slow.']);
  pass(MINUTE);
  await near.status();
  expect(await box.found()).toEqual(['clock open: Its clock was 2 h slow. It has since been set.']);
  pass(8 * DAY);
  expect(await box.findings()).toMatchObject([{ status: 'over', device: near.deviceNo }]);
});

test('a link or an alarm that flaps is found, and restarts of the appliance are not', async () => {
  const box = await startFindings();
  const { near, far, room, pass } = box;
  for (let time = 0; time < 6; time++) {
    await near.cut();
    pass(HOUR);
    await near.connect();
  }
  for (let time = 0; time < 10; time++)
    await far.event('alarm', { alarm: 'tilt', active: time % 2 === 0 });
  expect(await box.found()).toEqual([
    'flapping open: It lost its link 6 times within 24 hours.',
    'flapping open: Its alarm “Tilt” keeps clearing and returning: 5 times so far.',
  ]);
  for (let time = 0; time < 6; time++) {
    await box.restart();
    await room.connect();
  }
  expect(await box.findings(`deviceId=${room.id}`)).toEqual([]);
  pass(DAY);
  expect(await box.findings(`deviceId=${near.id}`)).toMatchObject([{ status: 'over' }]);
}, 30_000);

test('a lock’s battery is forecast to run out, until it is changed', async () => {
  const box = await startFindings();
  const { near, pass } = box;
  const days = [];
  for (const battery of [70, 68, 66, 64, 62, 60, 58, 56]) {
    await near.status({ battery });
    days.push((await box.findings()).length);
    pass(DAY);
  }
  // At two points a day, 60% lasts 30 days.
  expect(days.slice(0, 5)).toEqual([0, 0, 0, 0, 0]);
  expect(await box.found()).toEqual([
    'battery open: It fell from 70% to 56% in 7 d. At that rate it is empty around 2030-07-08.',
  ]);
  await near.status({ battery: 100 });
  expect(await box.findings()).toMatchObject([{ status: 'over' }]);
});

test('a site’s battery is forecast to run out while it carries the load', async () => {
  const box = await startInsights(START, 'UTC');
  const { addDevice, poll } = equipmentOf(box, (await box.admin.addSite()).id);
  const battery = await addDevice('seplos-bms', { pollS: 300 });
  for (const stateOfCharge of [90, 90, 88, 86, 84, 82]) {
    battery.unit.set({ stateOfCharge, batteryCurrent: stateOfCharge < 90 ? -30 : 1 });
    await poll(battery);
  }
  await box.catchUp();
  expect(await box.admin.list('/findings')).toMatchObject([
    {
      device: battery.deviceNo,
      evidence:
        'It fell from 90% to 82% in 20 min. At that rate it is empty about 3 h 25 min after its last report.',
    },
  ]);
});

test('a finding is checked with a note by someone other than its opener, and a further opening reopens it', async () => {
  const box = await startFindings();
  const { admin, room } = box;
  const opener = await box.addUser({ roleId: 'role-operator' });
  await admin.post('/keys', { deviceNo: 'K0000002', holderId: opener.id });
  await room.open({ keyNo: 'K0000002' });
  const [{ id }] = await box.findings();
  const check = (user, note) => user.outcome('POST', '/findings/check', { ids: [id], note });
  expect([
    await check(opener, 'Fine'),
    await check(admin, ''),
    await check(admin, 'Phoned in'),
    await check(admin, 'Again'),
  ]).toEqual(['409 wrong-state', '422 invalid-fields note', '200', '409 wrong-state']);
  expect(await box.findings()).toMatchObject([
    { status: 'checked', note: 'Phoned in', reviewerName: 'admin' },
  ]);
  expect(await admin.list('/operations?action=finding-checked&outcome=done')).toHaveLength(1);
  await room.open({ keyNo: 'K0000002' });
  expect(await box.findings()).toMatchObject([{ id, status: 'open' }]);
});

test('the rules run by themselves: openings within seconds, and devices every five minutes', async () => {
  const box = await startFindings();
  const { admin, clock, room } = box;
  await box.catchUp();
  await room.open();
  await room.status({ ts: clock.now() + HOUR });
  const rules = async () => (await admin.list('/findings?sort=rule')).map(({ rule }) => rule);
  clock.advance(10 * SECOND);
  await expect.poll(rules).toEqual(['no-order']);
  clock.jump(4 * MINUTE);
  clock.advance(50 * SECOND);
  await expect.poll(rules).toEqual(['clock', 'no-order']);
});
