import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { MARKS } from '../../server/contract/marks.ts';
import { SITE } from '../support/api.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { runSql } from '../support/folders.ts';
import { listenLive } from '../support/live.ts';

/** A row of every resource at one site, and a valid body for any route. */
async function populate({ admin, plainLock }) {
  const district = await admin.post('/districts', { name: 'North' });
  const site = await admin.addSite({ districtId: district.id });
  const lock = await admin.addLock({ siteId: site.id });
  const device = await plainLock(lock);
  await admin.post(`/locks/${lock.id}/unlock`, { reason: 'Check' });
  await device.event(2, 'unlocked');
  await device.publish('junk');

  const idFor = async ({ path }) => {
    const resource = path.split('/')[1].replace('devices', 'locks');
    return /:id|bulk-delete/.test(path) ? (await admin.list(`/${resource}`))[0].id : undefined;
  };
  const call = async (user, route) => {
    const id = await idFor(route);
    const body = {
      ...SITE,
      districtId: district.id,
      parentId: district.id,
      reason: 'Check',
      ids: [id],
    };
    const lockFields = route.path.startsWith('/locks') && {
      deviceNo: route.method === 'POST' ? 'NEWLOCK1' : undefined,
      type: 'A1901',
      siteId: site.id,
    };
    return user.send(
      route.method,
      route.path.replace(':id', id),
      route.body && { ...body, ...lockFields },
    );
  };
  return { device, call };
}

const journalLength = (folder) =>
  runSql(folder, 'select count(*) as length from journal')[0].length;
const guarded = (routes) => routes.filter(({ access }) => Array.isArray(access));

test('only the listed routes need no permission mark', async () => {
  const { appliance } = await startTestAppliance();
  const open = appliance.routes.filter(
    ({ access }) => !Array.isArray(access) || access.length === 0,
  );
  expect(open.map(({ access, method, path }) => `${access} ${method} ${path}`).sort()).toEqual([
    'own-session GET /login/userinfo',
    'own-session POST /login/editPwd',
    'own-session POST /login/logout',
    'public GET /health',
    'public GET /openapi.json',
    'public POST /login',
  ]);
});

test('every guarded route refuses a stranger and a user with every mark but its own, changing nothing', async () => {
  const box = await startTestAppliance();
  const { call, device } = await populate(box);
  const routes = guarded(box.appliance.routes);
  const lacking = new Map();
  for (const { access } of routes) {
    const marks = MARKS.filter((mark) => !access.includes(mark));
    if (!lacking.has(String(access))) lacking.set(String(access), await box.addUser({ marks }));
  }
  const before = journalLength(box.folder);

  for (const route of routes) {
    const [stranger, user] = [
      await call(box.anonymous, route),
      await call(lacking.get(String(route.access)), route),
    ];
    expect([route.path, stranger.status, stranger.body.code]).toEqual([route.path, 401, 401]);
    expect([route.path, user.status, user.body.code]).toEqual([route.path, 403, 4003]);
  }
  expect(journalLength(box.folder)).toBe(before);
  expect(await device.drained()).toHaveLength(1);
});

test('every guarded route keeps a user from rows out of scope, changing nothing', async () => {
  const box = await startTestAppliance();
  const { call, device } = await populate(box);
  const outsider = await box.addUser({ dataScope: 'sites', siteIds: [] });
  const before = journalLength(box.folder);

  for (const route of guarded(box.appliance.routes).filter(
    ({ path }) => !['/live', '/locks/setup'].includes(path),
  )) {
    const { status, body } = await call(outsider, route);
    if (route.method === 'GET' && !route.path.includes(':id')) {
      expect([route.path, body.data.total, (await call(box.admin, route)).body.data.total]).toEqual(
        [route.path, 0, 1],
      );
    } else {
      // Creating is refused for the district or the site that it names.
      const creates = route.method === 'POST' && route.returns && !route.path.includes(':id');
      expect([route.method, route.path, status]).toEqual([
        route.method,
        route.path,
        creates ? 422 : 404,
      ]);
    }
  }
  expect(journalLength(box.folder)).toBe(before);
  expect(await device.drained()).toHaveLength(1);
});

test('each of a route’s marks is enough on its own', async () => {
  const box = await startTestAppliance();
  const { call } = await populate(box);
  const holders = new Map();
  for (const mark of MARKS) holders.set(mark, await box.addUser({ marks: [mark] }));
  // Deletions go last, and the lock before its site before its district.
  const deletes = ({ method, path }) => method === 'DELETE' || path.endsWith('bulk-delete');
  const routes = guarded(box.appliance.routes).filter(({ path }) => path !== '/live');

  for (const route of [
    ...routes.filter((route) => !deletes(route)),
    ...routes.filter(deletes).reverse(),
  ]) {
    for (const mark of route.access) {
      const { status } = await call(holders.get(mark), route);
      // A conflict or a bad field is the route's own answer: the caller got through.
      expect([200, 202, 409, 422], `${route.method} ${route.path} with ${mark}`).toContain(status);
    }
  }
});

test.each([
  ['all', ['City', 'Suburb', 'Far', 'Own']],
  ['district', ['City']],
  ['district-and-below', ['City', 'Suburb']],
  ['sites', ['Far']],
  ['self', ['Own']],
])(
  'the scope "%s" reaches %j in lists, counts, search and the live stream',
  async (dataScope, reached) => {
    const { addUser, admin, appliance, plainLock } = await startTestAppliance();
    const city = await admin.post('/districts', { name: 'City' });
    const suburb = await admin.post('/districts', { name: 'Suburb', parentId: city.id });
    const sites = [
      await admin.addSite({ name: 'City', districtId: city.id }),
      await admin.addSite({ name: 'Suburb', districtId: suburb.id }),
      await admin.addSite({ name: 'Far' }),
    ];
    const user = await addUser({ dataScope, districtId: city.id, siteIds: [sites[2].id] });
    sites.push(await (dataScope === 'self' ? user : admin).addSite({ name: 'Own', code: 'OWN' }));

    const live = await listenLive(appliance.port, user.token);
    const locks = [];
    // The lock in scope goes last, so that hearing of it proves that the others were passed over.
    for (const site of sites.toSorted(
      (a, b) => reached.includes(a.name) - reached.includes(b.name),
    )) {
      locks.push(await admin.addLock({ siteId: site.id }));
      await (await plainLock(locks.at(-1))).event(1, 'unlocked');
    }

    const names = async (path, property) =>
      (await user.list(path)).map((row) => row[property]).sort();
    expect(await names('/sites', 'name')).toEqual(reached.toSorted());
    expect(await names('/locks?q=LOCK', 'siteName')).toEqual(reached.toSorted());
    expect(await names('/open-records', 'siteName')).toEqual(reached.toSorted());
    expect((await user.read('/locks/summary')).total).toBe(reached.length);

    const records = await user.list('/open-records');
    await expect
      .poll(() => new Set(live.idsOf('open-records')))
      .toEqual(new Set(records.map(({ id }) => id)));
    expect(new Set(live.idsOf('locks'))).toEqual(new Set(records.map(({ lockId }) => lockId)));
  },
);

test('a user cannot move a site out of their own scope, and a district counts only the sites that they see', async () => {
  const { addUser, admin } = await startTestAppliance();
  const district = await admin.post('/districts', { name: 'City' });
  const [site] = [
    await admin.addSite({ districtId: district.id }),
    await admin.addSite({ districtId: district.id }),
  ];
  const manager = await addUser({ dataScope: 'district', districtId: district.id });
  expect((await manager.send('PATCH', `/sites/${site.id}`, { districtId: null })).status).toBe(403);
  expect((await admin.read(`/sites/${site.id}`)).districtId).toBe(district.id);

  const tenant = await addUser({ dataScope: 'sites', siteIds: [site.id] });
  expect(await tenant.list('/districts')).toMatchObject([{ name: 'City', siteCount: 1 }]);
});

test('an unlock whose body is held back until after sign-out opens nothing', async () => {
  const { admin, anonymous, appliance, plainLock } = await startTestAppliance();
  const lock = await admin.addLock();
  const device = await plainLock(lock);
  const leaver = await anonymous.signIn();
  const headers = { 'X-token': leaver.token, Expect: '100-continue' };
  const held = request({
    host: '127.0.0.1',
    port: appliance.port,
    method: 'POST',
    path: `/api/locks/${lock.id}/unlock`,
    headers,
  });
  await once(held, 'continue');
  await leaver.post('/login/logout');

  const [response] = await once(held.end('reason=Late'), 'response');
  expect(response.resume().statusCode).toBe(401);
  expect(await device.drained()).toEqual([]);
});

test('the live stream names only resources that the user may view, and ends when the session does', async () => {
  const { addUser, admin, appliance } = await startTestAppliance();
  const user = await addUser({ marks: ['districts:view'] });
  const live = await listenLive(appliance.port, user.token);
  await admin.addLock();
  const { id } = await admin.post('/districts', { name: 'City' });
  await expect.poll(() => live.changes).toEqual([{ resource: 'districts', ids: [id] }]);
  await user.post('/login/logout');
  await expect.poll(() => live.ended).toBe(true);
});
