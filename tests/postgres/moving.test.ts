import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startTestAppliance } from '../support/appliance.ts';
import { serveCentre, startCentreProcess } from '../support/centres.ts';
import { FREE_PORTS, sitewarden } from '../support/cli.ts';
import { runSql, temporaryFolder } from '../support/folders.ts';
import { newPostgresDatabase, queryPostgres } from '../support/postgres.ts';

const move = (folder, database) =>
  sitewarden(['move-to-postgres', '--data', folder, '--database', database]).finished;
const refusal = (words) => ({ code: 1, stderr: expect.stringContaining(words) });

test('a stopped centre is moved whole or not at all, and its file stays as it was', async () => {
  const { admin, appliance, folder } = await startTestAppliance({ role: 'central' });
  const database = await newPostgresDatabase({ bare: true });
  await admin.post('/districts', { name: '北区' });
  const logo = readFileSync('tests/fixtures/200.png');
  await admin.send('POST', '/sys-config/modify').attach('logo', logo, 'logo.png').expect(200);
  expect(await move(folder, database)).toMatchObject(refusal('stop the centre before moving it'));
  await appliance.stop();

  runSql(folder, 'update journal set at = at + 1 where position = 2');
  expect(await move(folder, database)).toMatchObject(
    refusal('nothing was moved, as journal entry 2'),
  );
  expect(await queryPostgres(database, 'select * from accounts')).toEqual([]);
  runSql(folder, 'update journal set at = at - 1 where position = 2');
  expect(await serveCentre(folder, '--database', database).finished).toMatchObject(
    refusal('copy them with move-to-postgres'),
  );

  const file = () => readFileSync(join(folder, 'sitewarden.db'));
  const before = file();
  const twin = temporaryFolder();
  cpSync(folder, twin, { recursive: true });
  expect(await move(folder, database)).toMatchObject({ code: 0, stderr: '' });
  expect(await move(twin, database)).toMatchObject(refusal('is not empty'));
  for (const onOldFile of [serveCentre(folder), sitewarden(['reset-password', '--data', folder])])
    expect(await onOldFile.finished).toMatchObject(refusal('centre is on PostgreSQL'));
  const { anonymous } = await startCentreProcess(folder, '--database', database);
  const moved = await anonymous.signIn();
  expect(await moved.list('/districts')).toMatchObject([{ name: '北区' }]);
  expect((await moved.send('GET', '/sys-config/logo')).body).toEqual(logo);
  expect(file().equals(before)).toBe(true);
});

test('data keeps the role of its first start, and an edge’s is not moved', async () => {
  const [edge, centre] = [
    await startTestAppliance(),
    await startTestAppliance({ role: 'central' }),
  ];
  await Promise.all([edge.appliance.stop(), centre.appliance.stop()]);
  expect(
    await sitewarden(['serve', '--data', centre.folder, ...FREE_PORTS]).finished,
  ).toMatchObject(refusal('this data is a centre’s; start it with --role central'));
  runSql(edge.folder, "delete from settings where key = 'role'");
  expect(await serveCentre(edge.folder).finished).toMatchObject(refusal('this data is an edge’s'));
  expect(await move(edge.folder, await newPostgresDatabase())).toMatchObject(
    refusal('is not a centre’s data folder'),
  );
});
