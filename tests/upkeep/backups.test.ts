import { createHash } from 'node:crypto';
import { closeSync, mkdirSync, openSync, readdirSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sitewarden } from '../support/cli.ts';
import { runSql, temporaryFolder } from '../support/folders.ts';
import { DAY } from '../support/manual-clock.ts';
import { startUnattended } from '../support/upkeep.ts';

test('a backup is made each day, copied to another disk and rotated in both places, and a copy that fails is an alarm', async () => {
  // The copy must be on another file system than the data, and /dev/shm is one.
  const backupCopy = join(temporaryFolder('/dev/shm'), 'usb');
  const box = await startUnattended({ data: temporaryFolder(), backupCopy });
  const { admin, rounds, alarms } = box;
  await admin.post('/upkeep/modify', { backupsKept: 2 });
  const newest = async () => (await admin.read('/backups')).items[0]?.createdAt;
  const nextDay = async () => {
    const last = await newest();
    await box.later(DAY);
    await rounds(newest).not.toBe(last);
    await box.idle();
  };
  await nextDay();
  await expect.poll(alarms).toEqual(['backup-local']);
  expect((await box.check('offBox')).detail).toContain('there is no folder');

  mkdirSync(backupCopy);
  await nextDay();
  await nextDay();
  await nextDay();
  const { items } = await admin.read('/backups');
  expect(items).toMatchObject(
    Array(2).fill({ kind: 'scheduled', fault: null, copiedAt: expect.any(String) }),
  );
  expect(readdirSync(backupCopy).filter((name) => name.endsWith('.gz'))).toEqual(
    items.map(({ id }) => id).sort(),
  );
  await expect.poll(alarms).toEqual([]);
});

test('a folder on the data’s own disk is no copy, and a week with none off the box is an alarm until one is downloaded', async () => {
  const unmounted = await startUnattended({
    data: temporaryFolder(),
    backupCopy: temporaryFolder(),
  });
  await unmounted.backUp();
  expect((await unmounted.check('offBox')).detail).toContain('is its drive mounted?');

  const box = await startUnattended();
  const { admin, alarms } = box;
  await admin.post('/upkeep/modify', {
    backupsOn: false,
    passphrase: 'a passphrase of some length',
  });
  await box.later(8 * DAY);
  await box.rounds(alarms).toEqual(['backup-local']);
  const backup = await box.backUp();
  const { url } = await admin.post(`/backups/${backup.id}/link`);
  const bytes = Buffer.from(
    await (await fetch(`http://127.0.0.1:${box.appliance.port}${url}`)).arrayBuffer(),
  );
  expect([
    bytes.toString('latin1', 0, 18),
    createHash('sha256').update(bytes).digest('hex'),
  ]).toEqual(['age-encryption.org', backup.sha256]);
  await expect.poll(alarms).toEqual([]);
  expect(await admin.outcome('POST', '/backups/..%2Fsigning-key.pem/link')).toBe('404 not-found');
  await admin.post('/login/logout');
  expect((await fetch(`http://127.0.0.1:${box.appliance.port}${url}`)).ok).toBe(false);
});

test('with a damaged page the backup is marked bad, an alarm is raised, and the last good copy is kept', async () => {
  const box = await startUnattended();
  const { admin, folder } = box;
  const good = await box.backUp();
  await box.restart(() => {
    const [{ rootpage }] = runSql(
      folder,
      "select rootpage from sqlite_master where name = 'favourite_sites'",
    );
    const file = openSync(join(folder, 'sitewarden.db'), 'r+');
    writeSync(file, Buffer.alloc(4096, 0xa5), 0, 4096, (rootpage - 1) * 4096);
    closeSync(file);
  });
  for (let more = 0; more < 3; more++) await box.backUp();
  const { items } = await admin.read('/backups');
  const bad = { fault: expect.stringContaining('damaged') };
  expect(items).toMatchObject([bad, bad, { id: good.id, fault: null }]);
  await expect.poll(box.alarms).toEqual(['backup-failed']);

  const run = (...args) => sitewarden(args).finished;
  expect(await run('doctor', '--data', folder)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAILED +database: .*damaged/),
  });
  const restore = (backup) => run('restore', '--data', temporaryFolder(), box.pathOf(backup));
  expect((await restore(items[0])).stderr).toContain('failed its check');
  expect(await restore(good)).toMatchObject({ code: 0 });
});
