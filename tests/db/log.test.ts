import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../../server/db/database.ts';
import { threadedReads } from '../../server/db/slow-reads.ts';
import { temporaryFolder } from '../support/folders.ts';
import { quickestPlace } from '../support/quickest-place.ts';

const MB = 2 ** 20;

async function open() {
  const file = join(temporaryFolder(quickestPlace()), 'sitewarden.db');
  const database = await openDatabase(file);
  onTestFinished(() => database.close());
  const write = (key, value) =>
    database.writes.run((tx) => tx.db.insertInto('settings').values({ key, value }).execute());
  return { ...database, file, write };
}

test('the log is copied into the database and starts over, with no commit doing so', async () => {
  const { file, write, reads } = await open();
  const outside = new Sqlite(file);
  onTestFinished(() => void outside.close());
  const pagesLeft = () => {
    const [{ log, checkpointed }] = outside.pragma('wal_checkpoint(NOOP)');
    return { log, left: log - checkpointed };
  };
  let written = 0;
  for (const round of [1, 2]) {
    while (pagesLeft().log < 4100) await write(`key ${written++}`, 'x'.repeat(MB / 4));
    await expect.poll(() => statSync(file).size).toBeGreaterThan(round * 15 * MB);
    await expect
      .poll(async () => {
        await write(`key ${written++}`, 'small');
        return pagesLeft().log;
      })
      .toBeLessThan(1000);
  }
  const rows = await reads.selectFrom('settings').select('key').execute();
  expect([rows.length, outside.pragma('integrity_check', { simple: true })]).toEqual([
    written,
    'ok',
  ]);
});

test('a database that was closed is one whole file, even if nothing had read it', async () => {
  const folder = temporaryFolder();
  await (await openDatabase(join(folder, 'sitewarden.db'))).close();
  expect(readdirSync(folder)).toEqual(['sitewarden.db']);
});

test('a long result comes whole and in order, and an error spoils no later read', async () => {
  const { reads, slowReads } = await open();
  const numbers = (count) => ({
    compile: () =>
      sql`with recursive n(n) as (select 1 union all select n + 1 from n where n < ${count}) select n from n`.compile(
        reads,
      ),
  });
  await expect(slowReads.all(reads.selectFrom('nowhere').selectAll())).rejects.toThrow(
    'no such table',
  );
  for (const count of [1, 500, 501, 2345])
    expect((await slowReads.all(numbers(count))).map(({ n }) => n)).toEqual(
      Array.from({ length: count }, (_, place) => place + 1),
    );
});

test('a read whose thread cannot open the database fails, and does not wait for ever', async () => {
  const { reads } = await open();
  const lost = threadedReads(join(temporaryFolder(), 'missing.db'));
  await expect(lost.all(reads.selectFrom('settings').selectAll())).rejects.toBeDefined();
  await lost.close();
});
