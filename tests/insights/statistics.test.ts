import { expect, test } from 'vitest';
import { SECTION_NAMES, SECTIONS, SUMMED } from '../../server/contract/statistics.ts';
import { runSql } from '../support/folders.ts';
import { seededChance, startInsights } from '../support/insights.ts';
import { DAY, HOUR, MINUTE } from '../support/manual-clock.ts';
import { asRecounted, recount } from './recount.ts';

const BERLIN = 'Europe/Berlin';
const DIMENSIONS = {
  openings: ['method', 'hour'],
  availability: ['cause'],
  alarms: ['type', 'level'],
  orders: ['type', 'status'],
  energy: [],
};

/** Twelve busy days at five sites, lived through the appliance's own ports. The clocks change on the ninth. */
async function livedEstate(changeAt) {
  const start = Date.parse(changeAt) - 8 * DAY - 5 * HOUR;
  const box = await startInsights(new Date(start).toISOString(), BERLIN);
  const { admin, clock } = box;
  const { next, pick } = seededChance(2030);
  const north = await admin.post('/districts', { name: 'North' });
  const coast = await admin.post('/districts', { name: 'Coast', parentId: north.id });
  const south = await admin.post('/districts', { name: 'South' });
  const customer = await admin.post('/customers', { name: 'Tenant' });
  const sites = [];
  for (const [place, district] of [north, coast, coast, south, undefined].entries())
    sites.push(
      await admin.addSite({
        name: `Site ${place}`,
        districtId: district?.id,
        customerId: place % 2 ? customer.id : null,
      }),
    );
  await box.entitle(sites);
  const technician = await box.addUser({ roleId: 'role-maintenance', districtId: north.id });
  const doors = [];
  for (const { id } of sites) doors.push(await box.addDoor(id));

  const orders = [];
  const openWith = [
    {},
    {},
    { keyNo: 'UNKNOWN1' },
    { method: 'exit' },
    { method: 'bluetooth' },
    { method: 'scan' },
  ];
  const deeds = [
    ...Array(4).fill((door) => door.open(pick(openWith))),
    ...Array(3).fill((door) =>
      door.event('alarm', { alarm: pick(['flood', 'tilt', 'low-battery']), active: next() < 0.55 }),
    ),
    (door) => door.cut(),
    async () => {
      const [alarm] = await admin.list('/alarms?status=pending&sort=raisedAt');
      if (alarm)
        await admin.post(`/alarms/${pick(['acknowledge', 'process'])}`, {
          ids: [alarm.id],
          opinion: 'Seen',
        });
    },
    async ({ siteId }) =>
      orders.push(
        await box.dispatch(siteId, technician, {
          hours: pick([2, 90]),
          type: pick(['repair', 'inspection']),
        }),
      ),
    async () => {
      const order = orders.shift();
      const step = (user, name, body) =>
        user.outcome('POST', `/work-orders/${order.id}/${name}`, body);
      if (!order) return;
      if (next() < 0.2) return step(admin, 'cancel', { opinion: 'No need' });
      await step(technician, 'sign-in');
      box.goTo(
        Math.max(clock.now(), Math.min(clock.now() + 3 * HOUR, Date.parse(order.endsAt) + MINUTE)),
      );
      await step(technician, 'complete', { result: 'Done', leftOpen: true });
    },
  ];
  for (let step = 0; clock.now() < start + 12 * DAY; step++) {
    box.goTo(clock.now() + Math.round(next() * 2 * HOUR));
    const door = pick(doors);
    await (door.device ? pick(deeds)(door) : door.connect());
    if (step % 12 > 0) continue;
    for (const one of doors.filter(({ device }) => device))
      await one.status({ meter: 100 + (clock.now() - start) / HOUR });
    await box.appliance.insights.energy.sample();
  }
  for (const door of doors.slice(0, 4)) if (!door.device) await door.connect();
  // Either side of the change of the clocks, and of the midnights around it.
  for (const hours of [-3, -2, -1, 0, 1, 21, 22, 23])
    for (const ms of [-1, 0]) await doors[1].open({ ts: Date.parse(changeAt) + hours * HOUR + ms });

  const inNorth = ({ districtId }) => [north.id, coast.id].includes(districtId);
  const viewers = [
    { user: admin, counts: () => true },
    {
      user: technician,
      counts: ({ crew }, site) => inNorth(site) || crew?.includes(technician.id),
      sections: SECTION_NAMES.slice(0, 4),
    },
    {
      user: await box.addUser({ roleId: 'role-auditor', customerId: customer.id }),
      counts: (_, site) => site.customerId === customer.id,
    },
    { user: admin, query: `&districtId=${north.id}`, counts: (_, site) => inNorth(site) },
  ];
  return Object.assign(box, { doors, sites, south, viewers });
}

const dateOf = (time, timeZone) => new Date(time).toLocaleDateString('sv-SE', { timeZone });

async function expectRecounted(box, timeZone = BERLIN, sections = SECTION_NAMES) {
  const today = dateOf(box.clock.now(), timeZone);
  const back = (days) => dateOf(Date.parse(today) - days * DAY, 'UTC');
  const wallTime = (time) => new Date(time).toLocaleTimeString('sv-SE', { timeZone });
  const cut = [-1, 0, 1]
    .map((hours) => box.clock.now() - 7 * DAY + hours * HOUR)
    .find((time) => wallTime(time) === wallTime(box.clock.now()));
  for (const { user, counts, query = '', sections: theirs = sections } of box.viewers) {
    for (const section of sections.filter((name) => theirs.includes(name))) {
      const reply = await user.read(`/statistics/${section}?period=7d${query}`);
      const dimensions = [...DIMENSIONS[section], 'district', 'site'];
      const now = recount(box, section, {
        timeZone,
        counts,
        dimensions,
        firstDay: back(6),
        lastDay: today,
      });
      const before = recount(box, section, {
        timeZone,
        counts,
        cut,
        firstDay: back(13),
        lastDay: back(7),
      });
      expect([now.total, before.total], `${section} has something to count`).not.toContainEqual({});
      expect(asRecounted(reply), section).toEqual(now);
      expect(asRecounted(reply.previous), `${section} before`).toEqual(before);
    }
  }
}

test.each([
  ['ends', '2030-10-27T01:00:00Z', 25],
  ['begins', '2031-03-30T01:00:00Z', 23],
])(
  'when summer time %s, every figure is what the raw rows add up to in each scope, with rollups and without',
  async (_, changeAt, hours) => {
    const box = await livedEstate(changeAt);
    const { admin, doors, folder, clock } = box;
    expect(runSql(folder, 'select * from rollups')).toEqual([]);
    await expectRecounted(box);
    await box.catchUp();
    await expectRecounted(box);

    const day = `from=${changeAt.slice(0, 10)}&to=${changeAt.slice(0, 10)}`;
    expect((await admin.read(`/statistics/availability?${day}`)).total.watchedMs).toBe(
      5 * hours * HOUR,
    );
    // Each meter counts a kWh an hour, and each day's share is rounded to the Wh.
    expect(
      (await admin.read(`/statistics/energy?${day}&siteId=${doors[0].siteId}`)).total.wh / 1000,
    ).toBeCloseTo(hours, 1);

    // Each of these changes a day that has been rolled up.
    await doors[0].open({ ts: clock.now() - 3 * DAY });
    await doors[1].event('alarm', { alarm: 'smoke', active: true, ts: clock.now() - 9 * DAY });
    await admin.post('/alarms/process?status=pending', {
      all: true,
      opinion: 'At last',
      lift: true,
    });
    for (const { id } of await admin.list('/work-orders?status=completed'))
      await admin.post(`/work-orders/${id}/archive`);
    await admin.patch(`/sites/${box.sites[1].id}`, { districtId: box.south.id });
    await expectRecounted(box);
    await box.catchUp();

    // A zone whose days begin on the half hour. Energy stays in the days that it was cut into.
    await admin.post('/sys-config/modify', { timeZone: 'Asia/Kolkata' });
    await expectRecounted(box, 'Asia/Kolkata', ['openings']);
    await box.catchUp();
    await expectRecounted(box, 'Asia/Kolkata');
  },
  90_000,
);

test('the list behind each figure adds up to it', async () => {
  const box = await livedEstate('2030-10-27T01:00:00Z');
  await box.catchUp();
  const within = (span, { startedAt, endedAt }) =>
    Math.min(Date.parse(endedAt ?? span.to), Date.parse(span.to), box.clock.now()) -
    Math.max(Date.parse(startedAt), Date.parse(span.from));
  const VALUES = {
    downMs: (row, span) => within(span, row) / 1000,
    acknowledgeMs: (row) => row.acknowledgeS,
    repairMs: (row) => row.repairS,
    completionMs: (row) => row.completionS,
    wh: (row) => row.kWh,
  };
  let checked = 0;
  for (const { user, query = '', sections = SECTION_NAMES } of box.viewers.slice(1)) {
    for (const section of sections) {
      const { resource, measures } = SECTIONS[section];
      const { period, total, days, by, filter } = await user.read(
        `/statistics/${section}?period=7d${query}`,
      );
      const [lead, ...others] = Object.keys(measures).filter((name) => name !== 'watchedMs');
      const figures = [
        ...[lead, ...others].map((measure) => [measure, total, period]),
        ...days.map((day) => [lead, day, day]),
        ...Object.values(by)
          .flat()
          .filter((share) => share[lead])
          .map((share) => [lead, share, period]),
      ];
      for (const [measure, amounts, span] of figures) {
        const filters = new URLSearchParams({
          ...filter,
          ...measures[measure](span),
          ...amounts.filter,
          pageSize: 500,
        });
        const rows = await user.list(`/${resource.name}?${filters}`);
        const sum = rows.reduce((sofar, row) => sofar + (VALUES[measure]?.(row, span) ?? 1), 0);
        // A list gives durations to the second.
        const slack = measure.endsWith('Ms') ? rows.length / 2 : 1e-6;
        expect(
          Math.abs(sum - amounts[measure] / (VALUES[measure] ? 1000 : 1)),
          `${measure} ${filters}`,
        ).toBeLessThanOrEqual(slack);
        checked += rows.length;
        const of = SUMMED[measure];
        if (of) {
          const { sum: told } = await user.read(`/${resource.name}/sum?of=${of}&${filters}`);
          expect(Math.abs(told - sum), `${of} ${filters}`).toBeLessThan(1e-3);
        }
      }
    }
  }
  expect(checked).toBeGreaterThan(1000);
}, 90_000);

test('whoever sees only their own doings has their openings counted wherever they were', async () => {
  const box = await startInsights('2030-06-10T10:00:00Z', 'UTC');
  const site = await box.admin.addSite();
  const door = await box.addDoor(site.id);
  const menuIds = ['menu-records_query'];
  const role = await box.admin.post('/roles', {
    name: 'Own',
    identifier: 'own',
    dataScope: 'self',
    menuIds,
  });
  const holder = await box.addUser({ roleId: role.id });
  await box.admin.post('/keys', { deviceNo: 'K0000001', holderId: holder.id });
  await door.open();
  await door.open({ keyNo: 'UNKNOWN1' });
  box.goTo('2030-06-12T10:00:00Z');
  await box.catchUp();
  const { total, days } = await holder.read('/statistics/openings?from=2030-06-10');
  expect([total.openings, days.map(({ openings }) => openings)]).toEqual([1, [1, 0, 0]]);
  expect((await holder.read('/open-records')).total).toBe(1);
});

test('a past day is read from its rollup, which an event that arrives while it is being made does not outdate', async () => {
  const box = await startInsights('2030-06-10T10:00:00Z', 'UTC');
  const { admin, folder, appliance } = box;
  const door = await box.addDoor((await admin.addSite()).id);
  const late = { ts: box.clock.now() };
  await door.open();
  box.goTo('2030-06-11T00:30:00Z');
  const counted = async () =>
    (await admin.read('/statistics/openings?period=yesterday')).total.openings;

  // The rollup gives way to the doors between reading its rows and storing their sums.
  const { rightOfWay } = appliance.core;
  const { give } = rightOfWay;
  rightOfWay.give = async () => {
    if (
      runSql(folder, "select 1 from rollups where series = 'openings' and claim is not null")
        .length === 0
    )
      return;
    rightOfWay.give = give;
    await door.open(late);
  };
  await box.catchUp();
  expect(await counted()).toBe(2);
  await box.catchUp();
  runSql(folder, 'update open_records set "deletedAt" = 1');
  expect(await counted()).toBe(2);
});
