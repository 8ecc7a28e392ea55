import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { Kysely, Migrator, SqliteDialect } from 'kysely';
import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../server/db/migrations/index.ts';
import { startAccess } from '../support/access.ts';
import { USER_PASSWORD } from '../support/api.ts';
import { backlogSent, letBoltMove } from '../support/appliance.ts';
import { launch, serve, sitewarden, verify } from '../support/cli.ts';
import { journalOf, runSql, temporaryFolder } from '../support/folders.ts';
import { MINUTE, SECOND } from '../support/manual-clock.ts';
import { exe, release } from '../support/packages.ts';
import { visits } from '../support/sync.ts';

const SECRET = { SITEWARDEN_BACKUP_PASSPHRASE: 'correct horse 电池 staple' };
const backUp = (folder, out, env?) =>
  sitewarden(['backup', '--data', folder, '--out', out], env).finished;
const restore = (folder, file, env?, ...more) =>
  sitewarden(['restore', '--data', folder, file, ...more], env).finished;
const newFile = (name = 'backup.tar.gz') => join(temporaryFolder(), name);

test('a backup under load restores a destroyed folder: records, files, sign-ins, labels and devices all work', async () => {
  const box = await startAccess({}, { database: null });
  const { admin, anonymous, clock, folder, worker } = box;
  const lock = await box.onlineLock();
  const busy = await box.addLock();
  await box.grant();
  await box.dock.sync(worker.key);
  const installer = exe(300_000);
  await release(admin, {}, installer);
  const [label] = (await admin.post('/locks/labels', { ids: [lock.id] })).items;
  expect(box.tryAt(lock, worker.key)).toBe('opened');
  await backlogSent(lock);

  const [file, device] = [newFile('backup.age'), await box.plainLock(busy)];
  await visits(device, 100);
  let [made, isDone] = [100, false];
  const backup = backUp(folder, file, SECRET).finally(() => {
    isDone = true;
  });
  for (; !isDone; made += 25) await visits(device, 25, made);
  expect(await backup).toMatchObject({ code: 0, stdout: expect.stringMatching(/^OK/) });
  expect(runSql(folder, 'select id from open_records where "lockId" = ?', busy.id)).toHaveLength(
    made,
  );
  expect(readFileSync(file).includes('SQLite format')).toBe(false);

  // These come after the backup. The lock remembers both.
  const stray = await box.addWorker();
  await box.grant({ userIds: [stray.id] });
  await box.dock.sync(stray.key);
  expect(box.tryAt(lock, worker.key)).toBe('opened');
  await admin.post(`/keys/${stray.key.id}/report-lost`);
  await lock.until(({ guard }) => guard.listVersion > 0);
  await backlogSent(lock);
  const { listVersion } = lock.firmware.guard;

  clock.jump(MINUTE);
  await box.restart(async () => {
    rmSync(folder, { recursive: true });
    const { code, stdout } = await restore(folder, file, SECRET);
    expect([code, stdout]).toEqual([
      0,
      expect.stringContaining('Lost: what was done from then until'),
    ]);
  });
  expect(await admin.outcome('GET', '/sites')).toBe('401 session-ended');
  const again = await anonymous.signIn();
  const technician = await anonymous.signIn(worker.username, USER_PASSWORD);
  const records = async () => {
    clock.advance(SECOND);
    return (await again.read(`/open-records?lockId=${lock.id}`)).total;
  };
  await expect.poll(records).toBe(2);
  expect((await again.read(`/open-records?lockId=${busy.id}`)).total).toBeGreaterThanOrEqual(100);
  const { url } = (await again.read('/version/new/2')).info;
  const download = await fetch(new URL(url, `http://127.0.0.1:${box.appliance.port}`), {
    headers: { 'X-token': again.token },
  });
  expect(Buffer.from(await download.arrayBuffer()).equals(installer)).toBe(true);

  const deviceNo = decodeURIComponent(label.url.split('/').at(-1));
  const command = await technician.post('/scan/unlock', { deviceNo, reason: 'Repair' });
  await letBoltMove(lock, clock);
  await expect
    .poll(() => again.read(`/commands/${command.id}`))
    .toMatchObject({ status: 'confirmed' });
  clock.advance(MINUTE / 2);

  await lock.until(({ guard }) => guard.listVersion > listVersion);
  expect(box.tryAt(lock, stray.key)).toBe('revoked');
  const [first] = journalOf(folder, 'appliance.restored');
  expect([first.position, runSql(folder, 'select id from journal_streams').length]).toEqual([1, 2]);
  expect((await verify(folder)).stdout).toMatch(/^OK/);

  const exchange = () => box.dockApi.post('/keys/exchange', { keyNo: worker.key.keyNo });
  expect(await exchange()).toMatchObject({ passes: null, held: 'restore' });
  await box.dock.sync(worker.key);
  expect(box.tryAt(lock, worker.key)).toBe('opened');
  expect(await technician.read('/login/userinfo')).toMatchObject({ holds: ['restore'] });
  await again.post('/system-health/review-restore');
  expect((await exchange()).passes).toHaveLength(1);
});

test('a restore from before two rotations keeps the present key, and locks on either end of them open', async () => {
  const box = await startAccess({}, { database: null });
  const { admin, anonymous, clock, folder } = box;
  const [ahead, behind] = [await box.onlineLock(), await box.onlineLock()];
  const file = newFile();
  await backUp(folder, file);
  behind.disconnect();
  for (const _ of [1, 2]) await admin.post('/signing-key/rotate', { anyway: true });
  const { kid } = await admin.read('/signing-key');
  await ahead.until(({ keys }) => keys.kid === kid);

  await box.restart(async () => {
    expect((await restore(folder, file)).stdout).toContain('the present one is kept');
  });
  const again = await anonymous.signIn();
  for (const lock of [ahead, behind]) {
    await lock.connect();
    await lock.until(({ keys }) => keys.kid === kid);
    const { id } = await again.post(`/locks/${lock.id}/unlock`, { reason: 'Repair' });
    await letBoltMove(lock, clock);
    await expect.poll(() => again.read(`/commands/${id}`)).toMatchObject({ status: 'confirmed' });
  }
  expect((await verify(folder)).stdout).toMatch(/^OK/);
});

test('tar opens a backup, and a restore refuses what is damaged, locked or another’s, and changes nothing', async () => {
  const [box, other] = [
    await startAccess({}, { database: null }),
    await startAccess({}, { database: null }),
  ];
  const [plain, locked] = [newFile(), newFile('backup.age')];
  await Promise.all([backUp(box.folder, plain), backUp(box.folder, locked, SECRET)]);
  const unpacked = temporaryFolder();
  expect(await launch('tar', ['-xzf', plain, '-C', unpacked]).finished).toMatchObject({
    code: 0,
    stderr: '',
  });
  expect(readdirSync(unpacked).sort()).toEqual([
    'manifest.json',
    'signing-key.pem',
    'sitewarden.db',
  ]);
  expect((await restore(box.folder, plain)).stderr).toContain('stop it first');

  const [cut, altered] = [newFile(), newFile()];
  writeFileSync(cut, readFileSync(plain).subarray(0, -200));
  writeFileSync(join(unpacked, 'signing-key.pem'), 'another');
  await launch('tar', ['-czf', altered, '-C', unpacked, ...readdirSync(unpacked)]).finished;
  await other.appliance.stop();
  const before = readFileSync(join(other.folder, 'signing-key.pem'));
  const cases = [
    [cut, {}, 'is damaged'],
    [altered, {}, 'signing-key.pem is not as it was'],
    ['package.json', {}, 'is not a Sitewarden backup'],
    [locked, {}, 'is encrypted'],
    [locked, { SITEWARDEN_BACKUP_PASSPHRASE: 'wrong' }, 'the passphrase does not open'],
    [plain, {}, 'another appliance'],
  ];
  for (const [file, env, cause] of cases)
    expect(await restore(other.folder, file, env)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
  expect(readFileSync(join(other.folder, 'signing-key.pem'))).toEqual(before);

  const { stdout } = await restore(other.folder, plain, {}, '--force');
  const aside = /replaced is in (\S+);/.exec(stdout)[1];
  expect(readFileSync(join(aside, 'signing-key.pem'))).toEqual(before);
  expect(runSql(other.folder, 'select id from sites')).toEqual([{ id: box.site.id }]);
});

test('a database of an earlier release is backed up before it is migrated, and that backup rolls it back', async () => {
  const folder = temporaryFolder();
  const db = new Kysely({
    dialect: new SqliteDialect({ database: new Sqlite(join(folder, 'sitewarden.db')) }),
  });
  const earlier = Object.keys(MIGRATIONS).slice(0, -1);
  await new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } }).migrateTo(
    earlier.at(-1),
  );
  await db.destroy();
  const applied = (data) =>
    runSql(data, 'select name from kysely_migration').map(({ name }) => name);

  const blocked = temporaryFolder();
  cpSync(folder, blocked, { recursive: true });
  writeFileSync(join(blocked, 'backups'), '');
  expect((await sitewarden(['serve', '--data', blocked]).finished).stderr).toContain(
    'could not back it up first',
  );
  expect(applied(blocked)).toEqual(earlier);

  const server = await serve(folder);
  const { items } = await (await server.anonymous.signIn()).read('/backups');
  await server.stop();
  expect(items).toMatchObject([{ kind: 'upgrade', fault: null }]);
  expect(applied(folder)).toEqual(Object.keys(MIGRATIONS));
  expect(await restore(folder, join(folder, 'backups', items[0].id))).toMatchObject({ code: 0 });
  expect(applied(folder)).toEqual(earlier);
  expect(existsSync(join(folder, 'backups', items[0].id))).toBe(true);
});
