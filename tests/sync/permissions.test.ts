import { expect, test } from 'vitest';
import { MARKS, unmetNeed } from '../../server/contract/marks.ts';
import { RESOURCES } from '../../server/contract/resources/index.ts';
import { USER_PASSWORD } from '../support/api.ts';
import { expectListedByEachField } from '../support/listing.ts';
import { OF_SYNC } from '../support/route-samples.ts';
import { pick, startCentre, startPair } from '../support/sync.ts';

const STAFF = { manages: true, wholeEstate: true, administrator: false };
const GRANTABLE = MARKS.filter((mark) => !unmetNeed(mark, STAFF));

/** A centre with a row in each of its lists. */
async function startBusy() {
  const centre = await startCentre();
  await centre.admin.post('/customers', { name: 'Twice' });
  const edge = await centre.newEdge();
  await edge.admin.post('/customers', { name: 'Twice' });
  edge.link.rewrite = ({ message }) =>
    message?.tables?.push({ table: 'nonsense', columns: ['id'], rows: [['x']] });
  await edge.join();
  await edge.unplug();
  await centre.admin.send('PATCH', `/sites/${edge.site.id}`, { remark: 'Later' });
  return { centre, edge };
}

test('every field of sync’s lists can be sorted by, and filtered by its own value', async () => {
  const { admin } = (await startBusy()).centre;
  for (const resource of RESOURCES.filter(({ name }) => OF_SYNC.test(`/${name}`)))
    await expectListedByEachField(admin, resource, (await admin.list(`/${resource.name}`))[0]);
});

test('sync’s routes refuse strangers, those without the mark and those with part of the estate, and only administrators change anything', async () => {
  const { centre, edge } = await startBusy();
  let tried = 0;
  for (const box of [centre, edge]) {
    const { id: districtId } = await box.admin.post('/districts', { name: `Of ${tried}` });
    const lacking = await box.addUser({ marks: GRANTABLE.filter((mark) => mark !== 'sync:view') });
    const local = await box.addUser({ dataScope: 'district', districtId });
    const staff = await box.addUser();
    const marked = box.appliance.routes.filter(
      ({ path, access }) => OF_SYNC.test(path) && Array.isArray(access),
    );
    for (const { method, path, access } of marked) {
      const list = path.split('/')[1];
      if ((list === 'sync-link') !== (box === edge)) continue;
      const [{ id } = {}] = box === edge ? [] : await box.admin.list(`/${list}`);
      const address = path.replace(':id', id) + (path.endsWith('export') ? '?all=true' : '');
      const statusFor = async (user) => (await user.send(method, address)).status;
      const statuses = [];
      for (const user of [box.anonymous, lacking, local, staff])
        statuses.push(await statusFor(user));
      const isForStaff = access.includes('sync:view');
      expect(statuses, `${method} ${path}`).toEqual([401, 403, 403, isForStaff ? 200 : 403]);
      tried++;
    }
  }
  expect(tried).toBeGreaterThan(25);
  expect(await centre.admin.list('/edges')).toMatchObject([
    { state: 'reconnecting', pendingCount: 1 },
  ]);
});

test('a request is its author’s to see and withdraw, and the edge filter offers only edges in scope', async () => {
  const { centre, edge } = await startBusy();
  const { id: districtId } = await centre.admin.post('/districts', { name: 'Elsewhere' });
  const [other, local] = [
    await centre.addUser(),
    await centre.addUser({ dataScope: 'district', districtId }),
  ];
  const [{ id }] = await centre.admin.list('/own-requests');
  expect(await other.list('/own-requests')).toEqual([]);
  expect(await other.outcome('POST', `/own-requests/${id}/withdraw`)).toBe('404 not-found');
  expect(await other.list('/edges/choices')).toMatchObject([{ id: edge.id }]);
  expect(await local.list('/edges/choices')).toEqual([]);
  expect(await local.outcome('PATCH', `/sites/${edge.site.id}`, { remark: 'Mine' })).toBe(
    '404 not-found',
  );

  expect(await centre.admin.post(`/own-requests/${id}/withdraw`)).toMatchObject({
    status: 'withdrawn',
  });
  await edge.plugIn();
  expect(await edge.admin.read(`/sites/${edge.site.id}`)).toMatchObject({ remark: null });
});

test('an account’s token opens no call of the link, and an edge’s token nothing else', async () => {
  const { centre, edge } = await startPair();
  const ofLink = centre.appliance.routes.filter(({ path }) => path.startsWith('/sync/'));
  expect(ofLink).toHaveLength(7);
  for (const { method, path } of ofLink) {
    const call = centre.admin
      .send(method, path)
      .set('Authorization', `Bearer ${centre.admin.token}`);
    expect(pick((await call).body.data, 'reason'), path).toEqual({ reason: 'edge-token' });
  }
  expect((await centre.admin.withToken(edge.token).send('GET', '/sites')).status).toBe(401);
  expect(await edge.admin.outcome('POST', '/edges', { name: 'Below' })).toBe('409 wrong-state');
});

test('an account that was made at an edge signs in at the centre, and stays within that edge', async () => {
  const { centre, edge } = await startPair();
  const other = await centre.addEdge();
  const { username } = await edge.addAccount({ roleId: 'role-administrator' });
  await edge.synced();
  const guest = await centre.anonymous.signIn(username, USER_PASSWORD);

  expect(await guest.list('/sites')).toMatchObject([{ id: edge.site.id }]);
  expect(await guest.list(`/sites?edge=${other.id}`)).toMatchObject([{ id: edge.site.id }]);
  expect((await guest.list('/accounts')).map(({ keptBy }) => keptBy?.name)).not.toContain(
    other.name,
  );
  expect(await guest.outcome('PATCH', `/sites/${other.site.id}`, { remark: 'Mine' })).toBe(
    '404 not-found',
  );
  const [{ id: adminId }] = await centre.admin.list('/accounts?username=admin');
  for (const [method, path, body] of [
    ['GET', '/edges'],
    ['POST', '/edges', { name: 'Mine' }],
    ['PATCH', '/roles/role-operator', { remark: 'Mine' }],
    ['PATCH', `/accounts/${adminId}`, { status: 'disabled' }],
    ['POST', '/sys-config/modify', { remark: 'Mine' }],
  ])
    expect([403, 404], `${method} ${path}`).toContain(
      (await guest.send(method, path, body)).status,
    );
  // What they make is made at their edge.
  const made = await guest.post('/customers', { name: 'Theirs' });
  expect(await edge.admin.read(`/customers/${made.id}`)).not.toHaveProperty('keptBy');

  await centre.admin.post(`/edges/${edge.id}/revoke`);
  expect((await guest.send('GET', '/sites')).status).toBe(401);
  expect(
    await centre.anonymous.outcome('POST', '/login', { username, password: USER_PASSWORD }),
  ).toMatch(/^40/);
});
