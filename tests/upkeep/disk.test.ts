import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { runSql } from '../support/folders.ts';
import { DAY, HOUR } from '../support/manual-clock.ts';
import { visits } from '../support/sync.ts';
import { startUnattended } from '../support/upkeep.ts';
import { addCamera } from '../support/video.ts';

const MB = 2 ** 20;

/** Polls of 20 points each, a second apart from `from`. */
async function writePolls(box, controllerId, from, count) {
  const readings = JSON.stringify(Array.from({ length: 20 }, (_, point) => 1000 + point / 7));
  for (let done = 0; done < count; done += 250)
    await box.appliance.core.writes.run(({ db }) =>
      sql`insert into reading_polls ("controllerId", at, "goodForMs", readings)
        with recursive n(i) as (select 0 union all select i + 1 from n where i < 249)
        select ${controllerId}, ${from + done * 1000} + i * 1000, 1000, ${readings} from n`.execute(
        db,
      ),
    );
}

const idleDevice = ({ admin, site }) =>
  admin.post('/controllers', {
    deviceNo: 'SENSOR01',
    profile: 'xy-md02',
    host: '127.0.0.1',
    port: 1,
    status: 'disabled',
    siteId: site.id,
  });
const pollsIn = ({ folder }) =>
  runSql(folder, 'select count(*) as count from reading_polls')[0].count;

test('under the reserve an alarm is raised, old video and readings go, and sign-in and door records still work', async () => {
  let free = 50_000 * MB;
  const box = await startUnattended({ diskSpace: async () => ({ free, total: 100_000 * MB }) });
  const { admin, clock, folder, rounds } = box;
  const lock = await box.addLock();
  await visits(await box.plainLock(lock), 2);
  const camera = await addCamera(admin, box.site.id);
  await admin.post(`/cameras/${camera.id}/capture`);
  const { id } = await idleDevice(box);
  await writePolls(box, id, clock.now() - 10 * HOUR, 250);
  await writePolls(box, id, clock.now() - HOUR / 2, 250);
  const ballast = () => existsSync(join(folder, 'ballast'));
  await rounds(ballast).toBe(true);
  expect([pollsIn(box), await box.alarms()]).toEqual([500, []]);

  free = 400 * MB;
  await rounds(box.alarms).toEqual(['disk-low']);
  expect([pollsIn(box), await admin.list('/media?status=finished'), ballast()]).toEqual([
    250,
    [],
    true,
  ]);
  free = MB;
  await rounds(ballast).toBe(false);
  await box.restart();
  await visits(await box.plainLock(lock), 1, 2);
  expect((await (await box.anonymous.signIn()).read('/open-records')).total).toBe(3);

  free = 50_000 * MB;
  await rounds(box.alarms).toEqual([]);
});

test('a million readings that are written during a long read leave a log under 64 MB, and go when they are old', async () => {
  const box = await startUnattended();
  const { clock, folder } = box;
  const { id } = await idleDevice(box);
  const logBytes = () => statSync(join(folder, 'sitewarden.db-wal')).size;
  const reader = new Sqlite(join(folder, 'sitewarden.db'), { readonly: true });
  reader.exec('begin');
  reader.prepare('select count(*) from sites').get();
  for (let written = 0; written < 50_000 || logBytes() < 70 * MB; written += 10_000) {
    await writePolls(box, id, clock.now() - 30 * DAY + written * 1000, 10_000);
    await box.admin.send('GET', '/sites/export?all=true').expect(200);
  }
  reader.close();

  await box.rounds(() => [clock.advance(HOUR / 4), pollsIn(box)][1]).toBe(0);
  await box.rounds(logBytes).toBeLessThan(64 * MB);
});
