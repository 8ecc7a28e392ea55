import { expect, test } from 'vitest';
import { RESOURCES } from '../../server/contract/resources/index.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { expectListedByEachField } from '../support/listing.ts';
import { HOUR, iso } from '../support/manual-clock.ts';
import { OF_SYNC, routeSamples } from '../support/route-samples.ts';

test('a list pages, sorts, filters and searches', async () => {
  const { admin, clock } = await startTestAppliance();
  const began = clock.now();
  for (const [name, type] of [
    ['Alpha', 'cross-box'],
    ['100% 朝阳', 'server-room'],
    ['Gamma_1', 'cross-box'],
  ]) {
    await admin.addSite({ name, type });
    clock.jump(HOUR);
  }
  const names = async (query) =>
    (await admin.list(`/sites?${new URLSearchParams(query)}`)).map(({ name }) => name);

  expect(await names({})).toEqual(['Gamma_1', '100% 朝阳', 'Alpha']);
  expect(await names({ sort: 'name', type: 'cross-box' })).toEqual(['Alpha', 'Gamma_1']);
  expect(await names({ sort: '-name', pageSize: 2, page: 2 })).toEqual(['100% 朝阳']);
  expect(
    await names({ createdAtFrom: iso(began + HOUR), createdAtTo: iso(began + 2 * HOUR) }),
  ).toEqual(['100% 朝阳']);
  expect(await admin.read('/sites?pageSize=2&page=9')).toEqual({
    items: [],
    total: 3,
    totalIsExact: true,
  });
  for (const [q, found] of [
    ['aLPH', ['Alpha']],
    ['朝阳', ['100% 朝阳']],
    ['%', ['100% 朝阳']],
    ['_', ['Gamma_1']],
    ['ＳＩＴＥ－１', ['Alpha']],
    ["' or 1=1 --", []],
  ]) {
    expect(await names({ q })).toEqual(found);
  }
});

test.each([
  ['page=0', 'page'],
  ['page=1.5', 'page'],
  ['pageSize=501', 'pageSize'],
  ['sort=secretHash', 'sort'],
  ['lockState=ajar', 'lockState'],
  ['online=maybe', 'online'],
  ['createdAtFrom=yesterday', 'createdAtFrom'],
  ['secretHash=abc', 'secretHash'],
  ['constructor=1', 'constructor'],
  ['type=A1901&type=A1865', 'type'],
])('?%s is refused by name', async (query, field) => {
  const { admin } = await startTestAppliance();
  const { status, body } = await admin.send('GET', `/locks?${query}`);
  expect([status, body.data.errors.map((error) => error.field)]).toEqual([422, [field]]);
});

test('every field of every resource can be sorted by, and filtered by its own value', async () => {
  const box = await startTestAppliance();
  const { admin } = box;
  const { prepare, device } = await routeSamples(box);
  await device.status({ battery: 50, flood: false, runningS: 5 });
  await device.event(3, 'locked');

  for (const resource of RESOURCES.filter(({ name }) => !OF_SYNC.test(`/${name}`))) {
    const read = await prepare({ method: 'GET', path: `/${resource.name}/:id` });
    await expectListedByEachField(admin, resource, (await read(admin)).body.data);
  }
});

test('a district’s filter and its count take in the districts below it', async () => {
  const { admin, plainLock } = await startTestAppliance();
  const city = await admin.post('/districts', { name: 'City' });
  const suburb = await admin.post('/districts', { name: 'Suburb', parentId: city.id });
  for (const districtId of [city.id, suburb.id, null]) {
    const lock = await admin.addLock({ siteId: (await admin.addSite({ districtId })).id });
    await (await plainLock(lock)).event(1, 'unlocked');
  }
  expect((await admin.list('/districts')).map(({ siteCount }) => siteCount)).toEqual([2, 1]);
  for (const resource of ['sites', 'locks', 'open-records']) {
    const total = async ({ id }) => (await admin.read(`/${resource}?districtId=${id}`)).total;
    expect([await total(city), await total(suburb)]).toEqual([2, 1]);
  }
});

test('above 10,000 the total is a floor and says so, and the rows beyond can still be reached', async () => {
  const { admin, clock, plainLock } = await startTestAppliance();
  const device = await plainLock(await admin.addLock());
  await Promise.all(
    Array.from({ length: 10_050 }, (_, index) =>
      device.event(index + 1, 'unlocked', { ts: clock.now() }),
    ),
  );
  expect(await admin.read('/open-records')).toMatchObject({ total: 10_000, totalIsExact: false });
  const last = await admin.read('/open-records?pageSize=500&page=21');
  expect([last.items.length, last.total, last.totalIsExact]).toEqual([50, 10_050, true]);
});

test('a history is paged newest first across old and recent rows, and counted unless that is declined', async () => {
  const { admin, clock, plainLock } = await startTestAppliance();
  const device = await plainLock(await admin.addLock());
  const hoursAgo = [0, 1, 5, 7, 50, 95, 97, 1000, 2000, 9000];
  for (const [place, hours] of hoursAgo.entries())
    await device.event(place + 1, 'unlocked', { ts: clock.now() - hours * 3_600_000 });
  const agesIn = async (query) =>
    (await admin.list(`/open-records?pageSize=3&${query}`)).map(
      ({ openedAt }) => (clock.now() - Date.parse(openedAt)) / 3_600_000,
    );
  expect((await Promise.all([1, 2, 3, 4].map((page) => agesIn(`page=${page}`)))).flat()).toEqual(
    hoursAgo,
  );
  const before = (hours) => new Date(clock.now() - hours * 3_600_000).toISOString();
  expect(await agesIn(`openedAtTo=${before(50)}&openedAtFrom=${before(99)}`)).toEqual([95, 97]);
  expect(await admin.read('/open-records?pageSize=3')).toMatchObject({
    total: 10,
    totalIsExact: true,
  });
  expect(await admin.read('/open-records?pageSize=3&counted=false')).toMatchObject({
    total: 3,
    totalIsExact: false,
  });
});
