import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { systemClock } from '../../drivers/clock.ts';
import { newId } from '../../server/db/ids.ts';
import { Tickets } from '../../server/system/tickets.ts';
import { ADMIN_PASSWORD } from '../support/api.ts';
import { openCore, serveCentre, startCentreProcesses } from '../support/centres.ts';
import { sitewarden } from '../support/cli.ts';
import { temporaryFolder } from '../support/folders.ts';
import { listenLive } from '../support/live.ts';
import { SECRET, startReceiver } from '../support/notifications.ts';
import { newPostgresDatabase, queryPostgres } from '../support/postgres.ts';

/** A notification that has failed, so that any process can be asked to send it again. */
async function addFailedDelivery(database, channelId, siteId) {
  const [id, now] = [newId(), Date.now()];
  const notice = {
    ...{ alarmId: id, kind: 'raised', escalation: 0, type: 'flood', level: 'major', siteId },
    ...{ deviceId: 'device', deviceNo: 'D1', detail: null, value: null, unit: null },
    ...{ raisedAt: now, clearedAt: null, count: 1, flapping: false, affected: [] },
  };
  await queryPostgres(
    database,
    `insert into deliveries (id, "alarmId", "siteId", "channelId", "ruleId", addressee, kind, type,
      level, notice, status, attempts, urgency, "createdAt")
    values ($1, $1, $2, $3, '', '', 'raised', 'flood', 'major', $4, 'failed', 1, 0, $5)`,
    ...[id, siteId, channelId, JSON.stringify(notice), now],
  );
  return id;
}

test('two processes that start together make one centre, and one takes the jobs over when the other is killed', async () => {
  const { database, folder, processes: both } = await startCentreProcesses(2);
  const count = async (rows) => (await queryPostgres(database, `select 1 from ${rows}`)).length;
  expect(await count('accounts')).toBe(1);
  expect(await count('journal_streams')).toBe(1);
  expect(await count("journal where type = 'appliance.key-adopted'")).toBe(1);
  expect(readdirSync(folder)).toEqual(['postgresql.id', 'signing-key.pem']);
  await expect.poll(() => both.filter((one) => one.runsJobs())).toHaveLength(1);
  const [leader, other] = both[0].runsJobs() ? both : both.toReversed();

  const atLeader = await leader.anonymous.signIn();
  const atOther = other.anonymous.withToken(atLeader.token);
  const live = await listenLive(other.port, atOther.token);
  const { id: districtId } = await atLeader.post('/districts', { name: 'North' });
  await expect.poll(() => live.idsOf('districts')).toEqual([districtId]);

  // With its id, a test can read a code as a person reads its picture.
  const { peers } = await openCore(database);
  const codes = new Tickets({ clock: systemClock, peers }, 'verification-codes', 0);
  const { verifyId } = await leader.anonymous.read('/login/getVerify');
  const answer = { verifyId, verifyCode: await codes.get(verifyId) };
  const signIn = ({ anonymous }) =>
    anonymous.outcome('POST', '/login', { username: 'admin', password: ADMIN_PASSWORD, ...answer });
  expect([await signIn(other), await signIn(leader)]).toEqual([
    '200',
    '422 verification-failed verifyCode',
  ]);

  const hook = await startReceiver();
  const channel = { name: 'Hook', kind: 'webhook', url: hook.origin, secret: SECRET };
  const { id: channelId } = await atOther.post('/notification-channels', channel);
  const siteId = newId();
  await queryPostgres(
    database,
    `insert into sites (id, "nodeId", revision, "createdAt", "updatedAt", name, code, type, longitude,
      latitude, "timeZone", status, priority)
    select $1, value, 1, 0, 0, 'Site', 'S1', 'server-room', 0, 0, 'UTC', 'normal', 'normal'
    from settings where key = 'nodeId'`,
    siteId,
  );
  const send = async () => {
    const id = await addFailedDelivery(database, channelId, siteId);
    await atOther.post('/deliveries/retry', { ids: [id] });
    return id;
  };
  const isSent = (id) =>
    expect.poll(() => atOther.read(`/deliveries/${id}`)).toMatchObject({ status: 'sent' });
  const told = () => hook.requests.map(({ body }) => JSON.parse(body).notices[0].alarmId);
  const before = await send();
  await isSent(before);
  expect([told(), other.runsJobs()]).toEqual([[before], false]);

  await leader.stop('SIGKILL');
  const after = await send();
  await isSent(after);
  expect([told(), other.runsJobs()]).toEqual([[before, after], true]);
  await leader.restart();
  expect(await atLeader.list('/districts')).toMatchObject([{ id: districtId }]);
  expect(leader.runsJobs()).toBe(false);

  const reset = await sitewarden(['reset-password', '--database', database]).finished;
  expect(reset).toMatchObject({ code: 0, stdout: expect.stringContaining('Password') });
  await expect.poll(() => live.ended).toBe(true);
  expect(await sitewarden(['verify', '--database', database]).finished).toMatchObject({ code: 0 });
  const { code, stderr } = await other.stop();
  expect(code).toBe(0);
  expect(stderr).not.toContain('"level":"error"');
});

test('a database that cannot be used is refused in one line, which never shows the password', async () => {
  const database = await newPostgresDatabase();
  const { password } = new URL(database);
  const folder = temporaryFolder();
  const changed = (part) => Object.assign(new URL(database), part).href;
  const refusal = async ({ finished }) => {
    const { code, stdout, stderr } = await finished;
    expect([code, stdout, stderr.trim().split('\n').length]).toEqual([1, '', 1]);
    expect(stderr).not.toContain(password);
    return stderr;
  };
  const closed = await startReceiver();
  closed.close();
  await queryPostgres(database, "insert into kysely_migration values ('999-later', '2040-01-01')");

  for (const [url, words] of [
    [changed({ port: new URL(closed.origin).port }), 'cannot reach postgres://127.0.0.1:'],
    [changed({ password: `${password}x` }), 'refused the user name or password'],
    [changed({ pathname: '/missing' }), '/missing does not exist'],
    [`postgres://127.0.0.1:1/${password}@127.0.0.1/name`, 'must be percent-encoded'],
    [`password=${password}`, 'must be a URL'],
    [database, 'newer release'],
  ])
    expect(await refusal(serveCentre(folder, '--database', url))).toContain(words);
  const edge = sitewarden(['serve', '--data', folder], { SITEWARDEN_DATABASE: database });
  expect(await refusal(edge)).toContain('--database needs --role central');
});
