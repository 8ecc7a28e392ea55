import ExcelJS from 'exceljs';
import { expect, test } from 'vitest';
import { startInsights } from '../support/insights.ts';
import { DAY, HOUR } from '../support/manual-clock.ts';

test('each period is compared with the like one before it, and one that cannot be is refused with its cause', async () => {
  // Still 30 March in New York.
  const { admin } = await startInsights('2031-03-31T02:00:00Z', 'America/New_York');
  const dates = async (query) => {
    const { period, previous } = await admin.read(`/statistics/openings?${query}`);
    return [period.firstDay, period.lastDay, previous.period.firstDay, previous.period.to].join(
      ' ',
    );
  };
  const expected = {
    '': '2031-03-01 2031-03-30 2031-01-30 2031-03-01T03:00:00.000Z',
    'period=today': '2031-03-30 2031-03-30 2031-03-29 2031-03-30T02:00:00.000Z',
    'period=yesterday': '2031-03-29 2031-03-29 2031-03-28 2031-03-29T04:00:00.000Z',
    // February has no 30th, so all of it counts.
    'period=month': '2031-03-01 2031-03-30 2031-02-01 2031-03-01T05:00:00.000Z',
    'period=last-month': '2031-02-01 2031-02-28 2031-01-01 2031-02-01T05:00:00.000Z',
    'period=year': '2031-01-01 2031-03-30 2030-01-01 2030-03-31T02:00:00.000Z',
    'from=2030-07-01&to=2030-09-30': '2030-07-01 2030-09-30 2030-04-01 2030-07-01T04:00:00.000Z',
    'from=2031-03-29&to=2040-01-01': '2031-03-29 2031-03-30 2031-03-27 2031-03-29T02:00:00.000Z',
  };
  for (const [query, answer] of Object.entries(expected))
    expect(await dates(query), query).toBe(answer);

  const refused = {
    'from=2031-02-30': 'from',
    'from=2031-03-31': 'from',
    'from=2010-01-01': 'from',
    'from=0001-01-01&to=0001-01-02': 'from',
    'to=2031-03-01': 'from',
    'from=2031-03-02&to=2031-03-01': 'to',
    'period=7d&from=2031-03-01': 'period',
    'period=fortnight': 'period',
    'district=1': 'district',
  };
  for (const [query, field] of Object.entries(refused))
    expect(await admin.outcome('GET', `/statistics/openings?${query}`), query).toBe(
      `422 invalid-fields ${field}`,
    );
});

test('a device counts for availability only while it is in service, from when it is first heard', async () => {
  const box = await startInsights('2030-06-10T00:00:00Z', 'UTC');
  const { admin, clock } = box;
  const [site, other] = [await admin.addSite(), await admin.addSite({ name: 'Other' })];
  const door = await box.addDoor(site.id);
  await box.addDoor(site.id, { installState: 'not-installed' });
  await admin.addLock({ siteId: site.id, installState: 'in-service' });
  const after = (hours, deed) => {
    box.goTo(clock.now() + hours * HOUR);
    return deed();
  };
  await after(2, () => door.cut());
  await after(1, () => door.connect());
  await after(3, () => admin.patch(`/locks/${door.id}`, { siteId: other.id }));
  await after(4, () => door.cut());
  await after(2, () => admin.patch(`/locks/${door.id}`, { status: 'disabled' }));
  await after(30, box.catchUp);
  const { by } = await admin.read('/statistics/availability');
  expect(
    by.site.map(({ key, watchedMs, downMs }) => [key, watchedMs / HOUR, downMs / HOUR]),
  ).toEqual([
    [other.id, 6, 2],
    [site.id, 6, 1],
  ]);
});

test('energy survives a meter that is replaced, that starts up at zero or that falls silent', async () => {
  const box = await startInsights('2030-06-10T12:00:00Z', 'UTC');
  const door = await box.addDoor((await box.admin.addSite()).id);
  for (const [hours, meter] of [
    [0, 500],
    [1, 502],
    [1, 0],
    [1, 505],
    [1, 20],
    [1, 21],
    [1, 90_000],
    [6, 90_006],
    [48, 90_102],
  ]) {
    box.goTo(box.clock.now() + hours * HOUR);
    await door.status({ meter });
    await box.catchUp();
  }
  expect(await box.admin.list('/energy-days?sort=day')).toMatchObject([
    { day: '2030-06-10', kWh: 12, estimated: false, device: door.deviceNo },
    { day: '2030-06-11', kWh: 48, estimated: true },
    { day: '2030-06-12', kWh: 48, estimated: true },
  ]);
  for (const [page, day] of ['2030-06-12', '2030-06-11', '2030-06-10'].entries())
    expect(await box.admin.list(`/energy-days?pageSize=1&page=${page + 1}`)).toMatchObject([
      { day },
    ]);
});

test('energy is counted again once a clock that ran years ahead has been put back', async () => {
  const box = await startInsights('2030-06-10T12:00:00Z', 'UTC');
  const door = await box.addDoor((await box.admin.addSite()).id);
  for (const [time, meter] of [
    ['2030-06-10T12', 10],
    ['2040-01-01T00', 11],
    ['2030-06-10T14', 12],
    ['2030-06-10T15', 15],
  ]) {
    box.goTo(`${time}:00:00Z`);
    await door.status({ meter });
    await box.appliance.insights.energy.sample();
  }
  expect(await box.admin.list('/energy-days')).toMatchObject([{ day: '2030-06-10', kWh: 3 }]);
});

test('the export has the figures that its reader may see, as numbers, and a name stays text', async () => {
  const box = await startInsights('2030-06-10T12:00:00Z', 'UTC');
  const { admin, clock } = box;
  const customer = await admin.post('/customers', { name: 'Tenant' });
  const door = await box.addDoor(
    (await admin.addSite({ name: '=1+1', customerId: customer.id })).id,
  );
  await (await box.addDoor((await admin.addSite({ name: 'Not theirs' })).id)).open();
  for (const days of [0, 0, 8]) await door.open({ ts: clock.now() - days * DAY, method: 'exit' });
  const tenant = await box.addUser({ roleId: 'role-customer', customerId: customer.id });

  const book = new ExcelJS.Workbook();
  await book.xlsx.load((await tenant.send('GET', '/statistics/export?period=7d')).body);
  expect(book.worksheets.map(({ name }) => name)).toEqual([
    'Summary',
    'Openings',
    'Availability',
    'Alarms',
    'Energy',
  ]);
  const rowsOf = (name) =>
    book
      .getWorksheet(name)
      .getSheetValues()
      .filter(Boolean)
      .map((row) => row.slice(1));
  expect(rowsOf('Summary').slice(0, 2)).toEqual([
    ['Figure', '2030-06-04 – 2030-06-10', '2030-05-28 – 2030-06-03'],
    ['Openings', 2, 1],
  ]);
  expect(rowsOf('Openings').filter(([breakdown]) => breakdown === 'Site')).toEqual([
    ['Site', '=1+1', 2, 0],
  ]);

  const csv = await tenant
    .send('GET', '/statistics/export?period=7d&format=csv')
    .set('language', 'zh-CN');
  expect(String(csv.body)).toContain("\r\n开门,站点,'=1+1,开门次数,2\r\n");
  expect(await admin.list('/operations?action=statistics-exported')).toHaveLength(2);
});
