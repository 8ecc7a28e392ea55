import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { writeSetting } from '../../server/system/settings.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { openCore } from '../support/centres.ts';
import { newPostgresDatabase, queryPostgres } from '../support/postgres.ts';

const startCentre = (database, more = {}) =>
  startTestAppliance({ role: 'central', database, ...more });

test('a transaction that PostgreSQL has given up is never reported as stored', async () => {
  const database = await newPostgresDatabase();
  const { writes } = await openCore(database);
  const swallowing = writes.run(async (tx) => {
    await writeSetting(tx, 'mail', 'lost');
    await sql`select 1 / 0`.execute(tx.db).catch(() => {});
  });
  await expect(swallowing).rejects.toThrow('transaction is aborted');
  await writes.run((tx) => writeSetting(tx, 'demo', 'kept'));
  expect(
    await queryPostgres(database, "select value from settings where key in ('mail', 'demo')"),
  ).toEqual([{ value: 'kept' }]);
});

test('a process needs the folder of the others, and a folder the database that it was used with', async () => {
  const [database, another] = [await newPostgresDatabase(), await newPostgresDatabase()];
  const first = await startCentre(database);
  await first.admin.post('/customers', { name: 'A' });
  await expect(startCentre(database)).rejects.toThrow('other processes use another data folder');
  await expect(startCentre(another, { data: first.folder })).rejects.toThrow(
    'belongs to another PostgreSQL database',
  );
  expect(await queryPostgres(another, 'select * from settings')).toEqual([]);

  // A centre whose folder is lost must still take records.
  await first.appliance.stop();
  const alone = await startCentre(database);
  expect(await alone.admin.list('/customers')).toMatchObject([{ name: 'A' }]);
  expect(JSON.stringify(alone.logs)).toContain('the signing key has changed');
});

test('a release does not change the tables under a running process', async () => {
  const database = await newPostgresDatabase();
  await openCore(database);
  await queryPostgres(
    database,
    'delete from kysely_migration where name = (select max(name) from kysely_migration)',
  );
  await expect(startCentre(database)).rejects.toThrow('first stop every process that uses it');
});
