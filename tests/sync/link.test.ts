import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { runSql, temporaryFolder } from '../support/folders.ts';
import { MINUTE, SECOND } from '../support/manual-clock.ts';
import { copiesDiffering, startCentre, startPair, visits } from '../support/sync.ts';

const faultOf = (edge, fault) =>
  edge.until('/sync-link', { state: 'failing', lastError: { fault } });

/** Ends TLS with a self-signed certificate in front of a centre, as a reverse proxy would. */
async function behindTls(port) {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(temporaryFolder(), name));
  const openssl = (line) =>
    execFileSync('openssl', line.split(' '), { encoding: 'utf8', stdio: 'pipe' });
  openssl(
    `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -keyout ${key} -out ${cert}`,
  );
  const front = { bytes: 0, url: '', pin: openssl(`x509 -in ${cert} -noout -fingerprint -sha256`) };
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (near) => {
    const far = connect(port, '127.0.0.1');
    near.on('data', ({ length }) => Object.assign(front, { bytes: front.bytes + length }));
    near.on('error', () => {}).on('close', () => far.destroy());
    near.pipe(far.on('error', () => near.destroy())).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return Object.assign(front, { url: `https://127.0.0.1:${server.address().port}` });
}

test('an edge’s token is shown once and stored by neither side as it is, and the edges list follows the link', async () => {
  const { centre, edge, clock } = await startPair();
  expect(edge.token).toMatch(/^swe_.{40,}/);
  const row = await centre.admin.read(`/edges/${edge.id}`);
  expect(row).toMatchObject({
    state: 'connected',
    online: true,
    backlog: 0,
    clockOffsetS: 0,
    siteCount: 1,
  });
  expect(row.version).toMatch(/^\d+\.\d+/);
  const stored = [
    row,
    await edge.status(),
    runSql(centre.folder, 'select * from edges'),
    runSql(centre.folder, 'select * from journal'),
    runSql(edge.folder, 'select * from settings'),
    ...[centre, edge].map(({ logs }) => logs),
  ];
  expect(JSON.stringify(stored)).not.toContain(edge.token.slice(4));

  edge.link.rewrite = ({ path, message }) =>
    path === '/poll' && Object.assign(message, { now: clock.now() - 95 * SECOND });
  await edge.restart();
  await edge.reconnect();
  expect(await centre.admin.read(`/edges/${edge.id}`)).toMatchObject({
    clockOffsetS: -95,
    restoredAt: null,
  });
  expect(await centre.admin.outcome('DELETE', `/edges/${edge.id}`)).toBe('409 in-use');
});

test('a revoked token stops at once, the edge keeps all that it has, and a new token takes up where it was', async () => {
  const { centre, edge } = await startPair();
  const device = await edge.plainLock(await edge.addLock());
  await centre.admin.post(`/edges/${edge.id}/revoke`);
  await faultOf(edge, 'edge-token');
  await visits(device, 5);
  await edge.admin.post('/sync-link/retry');
  expect((await edge.status()).backlog.entries).toBeGreaterThanOrEqual(10);
  expect(await centre.admin.read(`/edges/${edge.id}`)).toMatchObject({
    state: 'revoked',
    online: false,
  });
  expect(await centre.admin.list('/open-records')).toEqual([]);

  await edge.enter((await centre.admin.post('/edges', { name: 'The same again' })).token);
  await faultOf(edge, 'known-appliance');
  await edge.enter((await centre.admin.post(`/edges/${edge.id}/token`)).token);
  await edge.synced();
  expect(copiesDiffering(centre, edge)).toEqual([]);
  expect((await centre.admin.read('/open-records')).total).toBe(5);

  const stranger = await centre.newEdge();
  await stranger.enter(edge.token);
  await faultOf(stranger, 'edge-token');
});

test('a self-signed certificate is accepted only when it is pinned, and no token is sent before', async () => {
  const centre = await startCentre();
  const [edge, front] = [await centre.newEdge(), await behindTls(centre.appliance.port)];
  const { token } = await centre.admin.post('/edges', { name: 'Pinned' });
  const enter = (pin) => edge.admin.outcome('POST', '/sync-link', { url: front.url, token, pin });

  await enter(null);
  await faultOf(edge, 'certificate');
  expect(front.pin).toContain((await edge.status()).lastError.detail.split(' ').at(-1));
  await enter('ab'.repeat(32));
  await faultOf(edge, 'pin');
  expect(front.bytes).toBe(0);
  expect(await enter('ab:cd')).toBe('422 invalid-fields pin');

  await enter(front.pin);
  await edge.until('/sync-link', { state: 'connected', name: 'Pinned' });
  // The token is not given to another address.
  expect(await edge.admin.outcome('POST', '/sync-link', { url: edge.link.url })).toBe(
    '422 invalid-fields token',
  );
  await edge.admin.post('/sync-link', {
    url: `http://127.0.0.1:${(await centre.newEdge()).appliance.port}`,
    token,
  });
  await faultOf(edge, 'not-a-centre');
});

test.each([
  [{ format: 9999 }, 'upgrade-centre'],
  [{ protocol: 2 }, 'upgrade-centre'],
  [{ protocol: 0 }, 'upgrade-edge'],
])('an edge that says %j is told “%s”, which both sides show', async (said, fault) => {
  const centre = await startCentre();
  const edge = await centre.newEdge();
  edge.link.rewrite = ({ message }) => Object.assign(message, said, { version: '9.9.9' });
  const { id, token } = await centre.admin.post('/edges', { name: 'Other' });
  await edge.enter(token);
  await faultOf(edge, fault);
  expect(await centre.admin.read(`/edges/${id}`)).toMatchObject({
    refusal: fault,
    version: '9.9.9',
    online: false,
  });
});

test('an older edge, whose rows lack a column, works', async () => {
  const centre = await startCentre();
  const edge = await centre.newEdge({ remark: 'Not sent' });
  edge.link.rewrite = ({ path, message }) => {
    if (path === '/hello') message.format--;
    for (const { columns, rows } of message?.tables?.filter(({ table }) => table === 'sites') ?? [])
      for (const values of [...rows, columns]) values.splice(columns.indexOf('remark'), 1);
    return true;
  };
  await edge.join();
  expect(await centre.admin.list('/sites')).toMatchObject([{ id: edge.site.id, remark: null }]);
});

test('an edge can write no row of another’s or the centre’s, and gets nothing of another’s', async () => {
  const { centre, edge } = await startPair();
  const other = await centre.addEdge();
  const theirLock = await other.addLock();
  const theirKey = await centre.keyFor(other);
  const [{ id: adminId }] = await centre.admin.list('/accounts?username=admin');
  const rowOf = (table, id) => runSql(centre.folder, `select * from ${table} where id = ?`, id)[0];
  const sent = (table, { nodeId, totpStep, listedElsewhere, erasedHere, ...row }) => ({
    ...{ table, columns: Object.keys(row), rows: [Object.values(row)] },
  });
  const newId = '01900000-0000-7000-8000-000000000001';
  const forged = [
    sent('sites', { ...rowOf('sites', other.site.id), name: 'Taken' }),
    sent('locks', { ...rowOf('locks', theirLock.id), id: newId, deviceNo: 'PLANTED1' }),
    sent('accounts', { ...rowOf('accounts', adminId), passwordHash: 'mine' }),
    sent('roles', { ...rowOf('roles', 'role-visitor'), manages: 1 }),
    sent('task_people', { taskId: theirKey.task.id, userId: edge.worker.id }),
  ];
  edge.link.rewrite = ({ path, message }) => {
    if (path === '/push') message.tables.push(...forged.splice(0));
    const plea = { id: 'a', resource: 'keys', rowId: theirKey.id, accountId: null, address: '' };
    if (path === '/share') message.pleas.push({ ...plea, changes: { status: 'lost' } });
    return true;
  };
  await edge.addLock();
  await centre.admin.post('/districts', { name: 'For all' });
  await edge.synced();
  await other.synced();

  expect(await centre.admin.list('/set-aside-rows')).toMatchObject(
    Array(5).fill({ cause: 'foreign' }),
  );
  expect(copiesDiffering(centre, other)).toEqual([]);
  expect(await centre.admin.read(`/keys/${theirKey.id}`)).toMatchObject({ status: 'activated' });
  await centre.anonymous.signIn();
  const tables = runSql(edge.folder, "select name from sqlite_master where type = 'table'");
  const held = JSON.stringify(
    tables.map(({ name }) => runSql(edge.folder, `select * from ${name}`)),
  );
  for (const id of [other.site.id, theirLock.id, other.worker.id, theirKey.task.id])
    expect(held).not.toContain(id);
});

test('devices behind a silent edge are unknown under one alarm, which lifts when it returns', async () => {
  const { centre, edge, clock } = await startPair();
  const locks = [await edge.addLock(), await edge.addLock()];
  for (const lock of locks) await (await edge.plainLock(lock)).status();
  await edge.synced();
  const seen = async () => ({
    locks: (await centre.admin.list('/locks')).map(
      ({ presence, doorState }) => `${presence} ${doorState}`,
    ),
    sites: (await centre.admin.list('/sites')).map(({ health }) => health),
    alarms: (await centre.admin.list('/alarms?deviceKind=edge')).map(
      ({ type, status }) => `${type} ${status}`,
    ),
    edges: (await centre.admin.list('/edges')).map(({ state }) => state),
  });
  await edge.unplug();
  expect((await seen()).locks).toEqual(['online closed', 'online closed']);

  const began = clock.now();
  const soon = () => {
    clock.advance(10 * SECOND);
    return seen();
  };
  await expect.poll(soon).toEqual({
    ...{ locks: ['unknown unknown', 'unknown unknown'], sites: ['unknown'] },
    ...{ alarms: ['edge-silent pending'], edges: ['silent'] },
  });
  expect(clock.now() - began).toBeGreaterThanOrEqual(3 * MINUTE);
  expect(await centre.admin.read('/locks/summary')).toMatchObject({
    online: 0,
    offline: 0,
    availability: null,
  });

  for (const lock of locks) await (await edge.plainLock(lock)).status();
  await edge.plugIn();
  expect(await seen()).toEqual({
    ...{ locks: ['online closed', 'online closed'], sites: ['normal'] },
    ...{ alarms: ['edge-silent lifted'], edges: ['connected'] },
  });
});

test('the edge filter narrows lists, figures and exports', async () => {
  const { centre, edge } = await startPair();
  const other = await centre.addEdge();
  for (const [place, box] of [edge, other].entries()) {
    await visits(await box.plainLock(await box.addLock()), place + 2);
    await box.synced();
  }
  const { admin } = centre;
  const totals = async (query) => [
    ...(
      await Promise.all(
        ['sites', 'locks', 'open-records'].map((list) => admin.read(`/${list}?${query}`)),
      )
    ).map(({ total }) => total),
    (await admin.read(`/sites/map?${query}`)).items.length,
    String((await admin.send('GET', `/open-records/export?all=true&format=csv&${query}`)).body)
      .trim()
      .split('\n').length - 1,
  ];
  expect(await totals('')).toEqual([2, 2, 5, 2, 5]);
  expect(await totals(`edge=${other.id}`)).toEqual([1, 1, 3, 1, 3]);
  const openings = async (id) =>
    (await admin.send('GET', '/statistics/openings?from=2030-06-01&to=2030-06-04').set('edge', id))
      .body.data.total.openings;
  expect([await openings(''), await openings(edge.id)]).toEqual([5, 2]);
});
