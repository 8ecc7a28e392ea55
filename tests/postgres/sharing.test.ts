import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runJobs } from '../../server/system/jobs.ts';
import { Waker } from '../../server/system/waker.ts';
import { Downloads } from '../../server/transfer/downloads.ts';
import { USER_PASSWORD } from '../support/api.ts';
import { authenticatorCode } from '../support/authenticator.ts';
import { openCore, startTwoCentres } from '../support/centres.ts';
import { listenLive } from '../support/live.ts';
import { DAY, MINUTE } from '../support/manual-clock.ts';
import { SECRET, startReceiver } from '../support/notifications.ts';
import { exe, release } from '../support/packages.ts';
import { newPostgresDatabase, queryPostgres } from '../support/postgres.ts';
import { startPostgres } from '../support/postgres-server.ts';
import { quickestPlace } from '../support/quickest-place.ts';

const storedIn = async (database) =>
  JSON.stringify(await queryPostgres(database, 'select * from short_lived'));

test('a signal reaches every process once, and only if it is committed', async () => {
  const database = await newPostgresDatabase();
  const cores = [await openCore(database), await openCore(database)];
  const heard = cores.map(({ signals }) => {
    const details = [];
    signals.on('topic', (detail) => details.push(detail));
    return details;
  });
  const [{ writes, signals }] = cores;
  const undone = writes.run(async (tx) => {
    signals.send(tx, 'topic', 'undone');
    throw new Error('refused');
  });
  await expect(undone).rejects.toThrow('refused');
  const long = 'x'.repeat(9000);
  await writes.run(async (tx) => {
    for (const detail of ['one', '"二"', long]) signals.send(tx, 'topic', detail);
  });
  await expect
    .poll(() => heard)
    .toEqual([
      ['one', '"二"', long],
      ['one', '"二"', ''],
    ]);
});

test('a job runs in one process, is woken from any, and moves on when that one stops', async () => {
  const database = await newPostgresDatabase();
  const runs = [];
  const start = async (name) => {
    const core = await openCore(database);
    const waker = new Waker(core, async () => void runs.push(name));
    const stop = await runJobs(core, [waker]);
    return { core, waker, stop };
  };
  const first = await start('first');
  const second = await start('second');
  // At its start, and again because a process has joined.
  await expect.poll(() => runs).toEqual(['first', 'first']);
  second.waker.by(0);
  await expect.poll(() => runs).toEqual(['first', 'first', 'first']);
  await first.stop();
  await first.core.close();
  await expect.poll(() => runs[3]).toBe('second');
  await second.stop();
});

test('processes write one at a time, so a name is taken once and the journal stays whole', async () => {
  const { first, second } = await startTwoCentres();
  const add = ({ admin }, name) => admin.outcome('POST', '/customers', { name });
  const outcomes = await Promise.all(
    ['A', 'B', 'C', 'D'].map((name) => Promise.all([add(first, name), add(second, name)])),
  );
  for (const pair of outcomes) expect(pair.sort()).toEqual(['200', '409 duplicate name']);
  await second.admin.post('/audit/chain/check');
  await first.until('/audit/chain', { lastCheck: { firstBad: null } });
});

test('text that PostgreSQL cannot hold, and numbers that do not fit a column, are no server error', async () => {
  const { admin, anonymous } = (await startTwoCentres()).first;
  expect(await admin.outcome('GET', '/sites/a%00b')).toBe('404 not-found');
  expect(await admin.outcome('GET', '/version/files/%00')).toBe('404 not-found');
  expect(await admin.outcome('GET', '/menus?sortNo=1.5')).toMatch(/^(200|422)/);
  expect(await admin.outcome('GET', '/sites?q=%00')).toMatch(/^(200|422)/);
  const guess = { username: 'a\0b', password: 'a\0b' };
  expect(await anonymous.outcome('POST', '/login', guess)).toMatch(/^(401|422)/);
});

test('what a process keeps in memory follows another’s changes', async () => {
  const { first, second } = await startTwoCentres();
  const live = await listenLive(second.appliance.port, second.admin.token);
  await first.admin.post('/sys-config/modify', { titleEn: 'Northern doors' });
  await second.until('/sys-config', { titleEn: 'Northern doors' });
  await expect.poll(() => live.sessionEvents).toBeGreaterThan(0);

  await first.admin.patch('/alarm-types/flood', { level: 'warning' });
  await expect.poll(() => second.appliance.alarms.engine.policy.of('flood').level).toBe('warning');

  const profile = {
    ...{ id: 'own-sensor', protocol: 'modbus', kind: 'sensor', name: 'Own sensor' },
    evidence: { level: 'unverified', note: 'None' },
    points: [{ id: 'humidity', table: 'input', address: 0 }],
  };
  const file = Buffer.from(JSON.stringify(profile));
  await first.admin.send('POST', '/profiles').attach('file', file, 'own.json').expect(200);
  await expect
    .poll(() => second.appliance.equipment.catalogue.all.map(({ id }) => id))
    .toContain('own-sensor');
});

test('the room that media takes is the same at every process, and two do not both make it', async () => {
  const { first, second, database } = await startTwoCentres();
  const mb = 2 ** 20;
  await second.until('/video/status', { usedBytes: 0 });
  await queryPostgres(
    database,
    `insert into media (id, "nodeId", revision, "createdAt", "updatedAt", "cameraId", "siteId", kind,
      trigger, status, "takenAt", "diskBytes")
    select 'clip-' || at, 'edge', 1, at, at, 'camera', 'site', 'clip', 'manual', 'finished', at, $1
    from generate_series(1, 6) as at`,
    3 * mb,
  );
  await second.until('/video/status', { usedBytes: 18 * mb });
  await first.admin.post('/sys-config/modify', { mediaQuotaGb: 0.01 });
  await second.until('/video/status', { usedBytes: 9 * mb, quotaBytes: Math.round(10.24 * mb) });

  await queryPostgres(database, "update media set status = 'finished'");
  for (const { appliance } of [first, second]) appliance.video.media.recount();
  for (const { until } of [first, second]) await until('/video/status', { usedBytes: 9 * mb });
  const removals = "select body from journal where type = 'media.removed'";
  expect(await queryPostgres(database, removals)).toEqual(
    Array(2).fill({ body: JSON.stringify({ ids: ['clip-1', 'clip-2', 'clip-3'] }) }),
  );
});

test('a check of the journal shows at every process until its result is there', async () => {
  const { first, second, database } = await startTwoCentres();
  // A writer that keeps the check from storing its result.
  let letGo: (() => void) | undefined;
  const { writes } = await openCore(database);
  void writes.run(() => new Promise((resolve) => (letGo = resolve)));
  await expect.poll(() => letGo).toBeDefined();
  try {
    await first.admin.post('/audit/chain/check');
    expect(await second.admin.read('/audit/chain')).toMatchObject({
      checking: true,
      lastCheck: null,
    });
  } finally {
    letGo();
  }
  await second.until('/audit/chain', { checking: false, lastCheck: { firstBad: null } });
});

test('two-step sign-in can change process at every step, and its secrets are not stored in clear', async () => {
  const { first, second, clock, database } = await startTwoCentres();
  const user = await first.addUser({ roleId: 'role-operator' });
  const { secret } = await user.post('/login/totp/begin', { pwd: USER_PASSWORD });
  expect(await storedIn(database)).not.toContain(secret);
  const otp = () => authenticatorCode(secret, clock.now());
  const { recoveryCodes } = await second.anonymous
    .withToken(user.token)
    .post('/login/totp/confirm', { otp: otp() });

  clock.advance(MINUTE);
  const credentials = { username: user.username, password: USER_PASSWORD };
  const { ticket } = (await first.anonymous.send('POST', '/login', credentials)).body.data;
  expect(await storedIn(database)).not.toMatch(new RegExp(`${ticket}|${user.id}`));
  const outcomes = await Promise.all([
    second.anonymous.outcome('POST', '/login/otp', { ticket, otp: otp() }),
    first.anonymous.outcome('POST', '/login/otp', { ticket, otp: recoveryCodes[0] }),
  ]);
  expect(outcomes.sort()).toEqual(['200', '401 sign-in-expired']);
});

test('a burst of guesses that is spread over processes gets no more tries than at one', async () => {
  const { first, second } = await startTwoCentres();
  const guesses = [];
  for (let made = 0; made < 12; made++)
    guesses.push({ username: 'admin', password: 'a guess', ...(await first.anonymous.verified()) });
  const replies = await Promise.all(
    guesses.map((guess, place) =>
      [first, second][place % 2].anonymous.send('POST', '/login', guess),
    ),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([
    ...Array(5).fill(401),
    ...Array(7).fill(429),
  ]);
});

test('a link and a download work at any process, the download once, and a start spares an upload', async () => {
  const { first, second, clock, database } = await startTwoCentres();
  const file = exe();
  const { id } = await release(first.admin, { policy: 'signed-in' }, file);
  const { url } = await first.admin.post(`/upgrade-packages/${id}/link`);
  const fetched = () => fetch(`http://127.0.0.1:${second.appliance.port}${url}`);
  expect(Buffer.from(await (await fetched()).arrayBuffer())).toEqual(file);

  const user = await first.addUser();
  const name = { 'en-US': 'Locks', 'zh-CN': '电子锁' };
  const table = { name, headings: [name], rows: [['a-new-secret']] };
  const path = await new Downloads(first.appliance.core).offer(user.id, table);
  expect(await storedIn(database)).not.toContain('a-new-secret');
  const replies = await Promise.all(
    [first, second].map(({ anonymous }) =>
      anonymous.withToken(user.token).send('GET', `${path}?format=csv`),
    ),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect(`${replies.find(({ ok }) => ok).body}`).toContain('a-new-secret');

  const partial = join(first.folder, 'packages', 'partial');
  mkdirSync(partial, { recursive: true });
  for (const draft of ['abandoned', 'arriving']) writeFileSync(join(partial, draft), 'MZ');
  utimesSync(join(partial, 'abandoned'), 0, 0);
  await second.restart();
  expect(readdirSync(partial)).toEqual(['arriving']);
  clock.skip(DAY);
  expect((await fetched()).status).toBe(404);
});

test('processes outlast a restart of PostgreSQL, and then read afresh and run the jobs again', async () => {
  const server = await startPostgres(quickestPlace());
  onTestFinished(server.remove);
  const { first, second } = await startTwoCentres(server.url);
  const live = await listenLive(second.appliance.port, second.admin.token);
  const heard = [];
  second.appliance.core.signals.on('topic', (detail) => heard.push(detail));
  const leadings = () =>
    [...first.logs, ...second.logs].filter(({ msg }) => msg === 'this process runs the jobs');

  await server.stop();
  expect(await first.admin.outcome('POST', '/customers', { name: 'A' })).toBe('500 server-error');
  await server.start();
  await expect.poll(() => heard).toEqual(['']);
  await expect.poll(() => live.changes).toContainEqual({ resource: 'sites', ids: null });
  await expect.poll(leadings).toHaveLength(2);

  const { id } = await first.admin.post('/customers', { name: 'A' });
  await expect.poll(() => live.idsOf('customers')).toContain(id);
  const hook = await startReceiver();
  const channel = { name: 'Hook', kind: 'webhook', url: hook.origin, secret: SECRET };
  const { id: channelId } = await first.admin.post('/notification-channels', channel);
  await first.admin.post(`/notification-channels/${channelId}/test`, {});
  expect(hook.requests).toHaveLength(1);
  expect(JSON.stringify([first.logs, second.logs])).not.toContain(new URL(server.url).password);
});
