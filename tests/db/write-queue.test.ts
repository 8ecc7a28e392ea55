import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../../server/db/database.ts';
import { runSql, temporaryFolder } from '../support/folders.ts';

async function setUp() {
  const folder = temporaryFolder();
  const database = await openDatabase(join(folder, 'sitewarden.db'));
  onTestFinished(() => database.close());
  const stored = () =>
    runSql(folder, 'select key from settings order by rowid').map(({ key }) => key);
  const batches = [];
  const submit = database.writes.batched(async (tx, keys) => {
    batches.push(keys);
    await tx.db
      .insertInto('settings')
      .values(keys.map((key) => ({ key, value: '' })))
      .execute();
  });
  /** Resolves with the failure, or with what another connection saw at the moment of `done`. */
  const write = (key) =>
    new Promise((resolve) => submit(key, (error) => resolve(error ?? stored())));
  return { database, batches, stored, submit, write };
}

test('items submitted together share one commit, which is visible before any is acknowledged', async () => {
  const { batches, write } = await setUp();
  const [seenByFirst] = await Promise.all(['a', 'b', 'c'].map(write));
  expect(batches).toEqual([['a', 'b', 'c']]);
  expect(seenByFirst).toEqual(['a', 'b', 'c']);
});

test('one bad item fails alone', async () => {
  const { stored, write } = await setUp();
  const outcomes = await Promise.all(['a', null, 'c'].map(write));
  expect(outcomes.map((outcome) => outcome instanceof Error)).toEqual([false, true, false]);
  expect(stored()).toEqual(['a', 'c']);
});

test('a job that is rolled back takes no batch with it, and runs none of its after-commit actions', async () => {
  const { database, stored, write } = await setUp();
  let announced = false;
  let written = Promise.resolve();
  const job = database.writes.run(async (tx) => {
    await tx.db.insertInto('settings').values({ key: 'doomed', value: '' }).execute();
    tx.afterCommit(() => {
      announced = true;
    });
    written = write('kept');
    throw new Error('changed its mind');
  });
  await expect(job).rejects.toThrow('changed its mind');
  await written;
  expect([stored(), announced]).toEqual([['kept'], false]);
});

test('a job waits for one batch of a long backlog, not for all of it', async () => {
  const { batches, database, submit } = await setUp();
  for (let key = 0; key < 5000; key++) submit(String(key), () => {});
  expect(await database.writes.run(async () => batches.length)).toBe(1);
});

test('commits are synced, and nothing can write except through the queue', async () => {
  const { database } = await setUp();
  const { rows } = await database.writes.run((tx) =>
    sql`select * from pragma_synchronous, pragma_journal_mode`.execute(tx.db),
  );
  expect(rows).toEqual([{ synchronous: 2, journal_mode: 'wal' }]);
  await expect(
    database.reads.insertInto('settings').values({ key: 'a', value: '' }).execute(),
  ).rejects.toThrow('readonly');
});

test('a slow read that fails does not spoil the next', async () => {
  const { database } = await setUp();
  const read = (table) => database.slowReads.all(database.reads.selectFrom(table).selectAll());
  await expect(read('nowhere')).rejects.toThrow('no such table');
  expect(await Promise.all(['settings', 'sites', 'locks'].map(read))).toEqual([[], [], []]);
});
