import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import yauzl from 'yauzl';
import { ApplianceProcess } from './appliance-process.ts';
import { connectInstantLock, type Lock, timeUnlock } from './instant-lock.ts';
import { percentile, report } from './report.ts';

const RECORDS = 500_000;
const UNLOCK_EVERY_MS = 200;

/** Written straight into the stopped appliance's table: a year of one opening a minute. */
function addRecords(data: string, { id, siteId }: Lock) {
  const db = new Sqlite(join(data, 'sitewarden.db'));
  db.prepare(
    `with recursive number(n) as (select 1 union all select n + 1 from number where n < ${RECORDS}),
      opening as (select n, ? - n * 60000 as at from number)
    insert into open_records (id, "nodeId", revision, "lockId", "siteId", epoch, "openSeq", "closeSeq", type, method,
      "keyNo", status, illegal, incomplete, "clockWrong", "openedAt", "closedAt", "deviceOpenedAt", "deviceClosedAt",
      "doorOpenedAt", "doorClosedAt", "receivedAt")
    select hex(randomblob(18)), 'bench', 1, ?, ?, 1, 4 * n, 4 * n + 3, 'unlock', 'key', 'K' || (1000000 + n % 500),
      'closed', 0, 0, 0, at, at + 40000, at, at + 40000, at + 3000, at + 35000, at + 100 from opening order by at`,
  ).run(Date.now(), id, siteId);
  db.close();
}

async function countRows(file: Buffer, format: string): Promise<number> {
  let rows = 0;
  const count = (chunk: Buffer, mark: string) => {
    for (let at = chunk.indexOf(mark); at >= 0; at = chunk.indexOf(mark, at + 1)) rows++;
  };
  if (format === 'csv') count(file, '\n');
  else {
    const zip = await yauzl.fromBufferPromise(file, { lazyEntries: true });
    for await (const entry of zip.eachEntry()) {
      if (!entry.fileName.endsWith('sheet1.xml')) continue;
      let rest = Buffer.alloc(0);
      for await (const chunk of await zip.openReadStreamPromise(entry)) {
        const joined = Buffer.concat([rest, chunk]);
        count(joined, '</row>');
        rest = joined.subarray(-5);
      }
    }
  }
  return rows - 1;
}

export async function benchExport(data: string) {
  const first = await ApplianceProcess.start(data);
  await first.signIn();
  const site = await first.call<{ id: string }>('/sites', {
    name: '基准测试机房',
    code: 'BENCH',
    type: 'server-room',
    longitude: 120,
    latitude: 30,
  });
  const lock = await first.call<Lock>('/locks', {
    deviceNo: 'BENCH0001',
    type: 'A1901',
    siteId: site.id,
  });
  await first.stop();
  addRecords(data, lock);

  for (const [run, format] of ['xlsx', 'csv'].entries()) {
    const appliance = await ApplianceProcess.start(data);
    await appliance.signIn();
    const client = await connectInstantLock(appliance.mqttPort, lock, run + 2);
    for (let warmUp = 0; warmUp < 5; warmUp++) await timeUnlock(appliance, lock.id);
    const before = appliance.residentMegabytes();

    const [began, unlocksMs] = [performance.now(), [] as number[]];
    let [peak, endedAt] = [before, 0];
    const exporting = appliance
      .download(`/open-records/export?all=true&method=key&format=${format}`)
      .finally(() => {
        endedAt = performance.now();
      });
    while (!endedAt) {
      unlocksMs.push(await timeUnlock(appliance, lock.id));
      peak = Math.max(peak, appliance.residentMegabytes());
      await Promise.race([pause(UNLOCK_EVERY_MS), exporting]);
    }
    await client.endAsync();
    await appliance.stop();
    const rows = await countRows(await exporting, format);
    if (rows !== RECORDS) throw new Error(`the ${format} file has ${rows} records`);

    report({
      name: `Export of 500,000 records as ${format}`,
      value: (endedAt - began) / 1000,
      unit: 's',
    });
    report({
      name: '  extra memory at its peak',
      value: peak - before,
      unit: 'MB',
      target: { under: 100 },
    });
    report({
      name: `  unlock to confirmed, median of ${unlocksMs.length}`,
      value: percentile(unlocksMs, 0.5),
      unit: 'ms',
    });
    report({
      name: '  unlock to confirmed, longest',
      value: Math.max(...unlocksMs),
      unit: 'ms',
      target: { under: 100 },
    });
  }
}
