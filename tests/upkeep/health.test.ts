import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { ADMIN_PASSWORD } from '../support/api.ts';
import { makeCertificate } from '../support/certificates.ts';
import { serve, sitewarden } from '../support/cli.ts';
import { temporaryFolder } from '../support/folders.ts';
import { DAY, iso, ManualClock } from '../support/manual-clock.ts';
import { startReceiver } from '../support/notifications.ts';
import { startUnattended } from '../support/upkeep.ts';

test('the heartbeat calls its address at its interval, keeps it secret, and says when it fails', async () => {
  const box = await startUnattended();
  const { admin, clock } = box;
  const receiver = await startReceiver();
  expect(await admin.outcome('POST', '/upkeep/modify', { heartbeatUrl: 'example.test/ping' })).toBe(
    '422 invalid-fields heartbeatUrl',
  );
  const saved = await admin.post('/upkeep/modify', {
    heartbeatUrl: `${receiver.origin}/ping/hush`,
    heartbeatMin: 10,
  });
  const own = `http://127.0.0.1:${box.appliance.port}/api/health`;
  expect(await admin.outcome('POST', '/upkeep/modify', { heartbeatUrl: own })).toBe(
    '422 invalid-fields heartbeatUrl',
  );
  expect(receiver.requests).toMatchObject([{ method: 'GET', url: { pathname: '/ping/hush' } }]);
  expect(JSON.stringify([saved, await admin.list('/operations')])).not.toContain('hush');

  const began = clock.elapsed();
  receiver.answer = () => [500, '/ping/hush is gone'];
  await box
    .rounds(() => box.check('heartbeat'))
    .toMatchObject({ state: 'warning', detail: expect.stringMatching(/HTTP 500$/) });
  expect([receiver.requests.length, clock.elapsed() - began >= 9.5 * 60_000]).toEqual([2, true]);
  await admin.post('/upkeep/modify', { removeHeartbeat: true });
  expect(await box.check('heartbeat')).toMatchObject({ state: 'off' });
});

test('a certificate that is about to expire is an alarm, which is no site’s and is notified like any other', async () => {
  const clock = new ManualClock();
  clock.jump(Date.now() - clock.now());
  const certificate = makeCertificate('expiring', '-nodes -days 30');
  const box = await startUnattended({ clock, certificate, mqttsPort: 0 });
  const { admin } = box;
  const receiver = await startReceiver();
  const { id: channelId } = await admin.post('/notification-channels', {
    name: 'Hook',
    kind: 'webhook',
    url: receiver.origin,
    secret: 'x'.repeat(16),
  });
  await admin.post('/notification-rules', { name: 'All', channelId });
  await admin.post('/upkeep/modify', { backupsOn: false });
  expect(await box.check('certificate')).toMatchObject({ state: 'ok' });
  await box.later(10 * DAY);
  await box.rounds(() => receiver.requests.map(({ body }) => body).join()).toContain('certificate');
  const [alarm] = await admin.list('/alarms?type=certificate');
  expect(alarm).toMatchObject({ siteId: null, active: true });
  const local = await box.addUser({ siteIds: [box.site.id] });
  expect(await local.list('/alarms')).toEqual([]);
  expect(
    (
      await admin.send('POST', '/alarms/transfer', {
        ids: [alarm.id],
        endsAt: iso(clock.now() + DAY),
      })
    ).status,
  ).toBe(409);
});

test('Prometheus reads the metrics with an API token as its bearer token', async () => {
  const box = await startUnattended();
  await box.onlineLock();
  const role = await box.addRole({ marks: ['health:view'] });
  const { token } = await box.admin.post('/api-tokens', { name: 'Prometheus', roleId: role.id });
  const scrape = (headers) =>
    fetch(`http://127.0.0.1:${box.appliance.port}/api/metrics`, { headers });
  expect((await scrape({})).status).toBe(401);
  const reply = await scrape({ Authorization: `Bearer ${token}` });
  expect(reply.headers.get('content-type')).toContain('version=0.0.4');
  expect((await reply.text()).split('\n')).toEqual(
    expect.arrayContaining([
      'sitewarden_locks{presence="online"} 1',
      'sitewarden_alarms{level="critical"} 0',
      'sitewarden_check_state{check="clock"} 0',
      'sitewarden_backup_timestamp_seconds 0',
      expect.stringMatching(/^process_resident_memory_bytes \d+/),
    ]),
  );
});

test('neither support bundle holds a secret or a name, and doctor misses no lost key', async () => {
  const folder = temporaryFolder();
  const server = await serve(folder);
  const admin = await server.anonymous.signIn();
  const lock = await admin.addLock({ siteId: (await admin.addSite({ name: 'Hush Hill' })).id });
  await admin.post('/sys-config/modify', {
    contact: 'Hush Person',
    tileAddress: 'https://tiles.example.test/{z}/{x}/{y}?key=hush',
  });
  await admin.post('/upkeep/modify', { passphrase: 'hush hush hush' });
  await server.anonymous.send('POST', '/login', { username: 'admin', password: 'hush' });
  const out = join(temporaryFolder(), 'support.zip');
  expect(
    await sitewarden(['support-bundle', '--data', folder, '--out', out]).finished,
  ).toMatchObject({ code: 0 });
  const fetched = await fetch(`http://127.0.0.1:${server.port}/api/support-bundle`, {
    headers: { 'X-token': admin.token },
  });
  const [live, offline] = [new Uint8Array(await fetched.arrayBuffer()), readFileSync(out)].map(
    (zip) => unzipSync(zip),
  );
  expect(strFromU8(live['log.jsonl'])).toContain('sign-in refused');
  const keys = ['signing-key.pem', 'secrets.key'].map((name) =>
    readFileSync(join(folder, name), 'utf8')
      .split('\n')
      .at(name.endsWith('pem') ? 1 : 0),
  );
  for (const files of [live, offline]) {
    expect(JSON.parse(strFromU8(files['database.json']))).toMatchObject({
      rows: { locks: 1 },
      settings: { backupHour: 2 },
    });
    const all = Object.values(files)
      .map((bytes) => strFromU8(bytes))
      .join();
    for (const secret of [
      'hush',
      'Hush',
      '127.0.0.1',
      lock.secret,
      admin.token,
      ADMIN_PASSWORD,
      ...keys,
    ])
      expect(all).not.toContain(secret);
  }

  const doctor = () => sitewarden(['doctor', '--data', folder]).finished;
  expect(await doctor()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/ok +database: sound/),
  });
  rmSync(join(folder, 'signing-key.pem'));
  expect(await doctor()).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAILED +signing key/),
  });
});

test('upkeep’s routes refuse strangers and those without the mark, and only administrators change or take anything', async () => {
  const box = await startUnattended();
  const [viewer, others] = [await box.addUser(), await box.addUser({ marks: ['settings:edit'] })];
  const routes = box.appliance.routes.filter(({ access }) =>
    /health:view|upkeep:edit/.test(String(access)),
  );
  expect(routes.length).toBeGreaterThan(10);
  for (const { method, path, access } of routes) {
    const statuses = [];
    for (const user of [box.anonymous, others, viewer])
      statuses.push((await user.send(method, path.replace(':id', 'any'))).status);
    const isReading = method === 'GET' && path !== '/support-bundle';
    expect([path, access, ...statuses]).toEqual([
      path,
      [isReading ? 'health:view' : 'upkeep:edit'],
      401,
      403,
      isReading ? 200 : 403,
    ]);
  }
});
