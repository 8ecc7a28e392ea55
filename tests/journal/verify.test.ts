import { createHash } from 'node:crypto';
import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startTestAppliance } from '../support/appliance.ts';
import { verify } from '../support/cli.ts';
import { runSql, temporaryFolder } from '../support/folders.ts';

async function withHistory() {
  const box = await startTestAppliance();
  const site = await box.admin.addSite({ contactName: 'Duty desk', contactPhone: '13800138000' });
  const device = await box.plainLock(await box.admin.addLock({ siteId: site.id }));
  for (const seq of [1, 2, 3]) await device.event(seq, 'unlocked');
  await box.appliance.stop();
  const entries = runSql(box.folder, 'select * from journal order by position');
  return {
    folder: box.folder,
    entries,
    at: entries.find(({ type }) => type === 'lock.event').position,
  };
}

test.each([
  [
    'its body is altered',
    "update journal set body = replace(body, 'K0000001', 'K0000002') where position = ?",
    'has been altered',
  ],
  ['its time is altered', 'update journal set at = at - 1 where position = ?', 'has been altered'],
  [
    'its actor is altered',
    "update journal set actorId = 'someone' where position = ?",
    'has been altered',
  ],
  [
    'personal data is planted on it',
    "update journal set personal = '{}' where position = ?",
    'has been altered',
  ],
  ['it is removed', 'delete from journal where position = ?', 'is missing'],
  ['it and all after it are removed', 'delete from journal where position >= ?', 'is missing'],
])('verify names an entry when %s', async (_, statement, problem) => {
  const { folder, at } = await withHistory();
  expect(await verify(folder)).toMatchObject({ code: 0, stdout: expect.stringMatching(/^OK/) });
  runSql(folder, statement, at);
  const { code, stdout } = await verify(folder);
  expect(code).toBe(1);
  expect(stdout).toMatch(
    new RegExp(`^FAILED: journal entry ${at} of stream \\w+ .*${problem}\\n$`),
  );
});

test('personal data is outside the chain, and can be erased with the chain intact', async () => {
  const { folder, entries } = await withHistory();
  expect(entries.map(({ body }) => body).join()).not.toMatch(/13800138000|Duty desk|127\.0\.0\.1/);
  expect(entries.map(({ personal }) => personal).join()).toContain('13800138000');
  runSql(folder, 'update journal set personal = null');
  expect((await verify(folder)).code).toBe(0);
});

test('the chain can be checked by the recipe in the manual', async () => {
  const { folder, entries } = await withHistory();
  const last = entries.reduce(
    (previous, { stream, position, at, type, version, actorId, personalHash, body }) => {
      const lines = [
        previous,
        stream,
        position,
        at,
        type,
        version,
        actorId ?? '',
        personalHash ?? '',
        body,
      ];
      return createHash('sha256').update(lines.join('\n')).digest('hex');
    },
    '0'.repeat(64),
  );
  expect((await verify(folder)).stdout).toContain(`${entries.length} entries, last hash ${last}`);
});

test('verify fails on a damaged page, and on a folder with no database', async () => {
  const { folder } = await withHistory();
  const [{ rootpage }] = runSql(
    folder,
    "select rootpage from sqlite_master where name = 'open_records'",
  );
  const file = openSync(join(folder, 'sitewarden.db'), 'r+');
  writeSync(file, Buffer.alloc(4096, 0xaa), 0, 4096, (rootpage - 1) * 4096);
  closeSync(file);
  expect(await verify(folder)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^sitewarden: .* is damaged.*\n$/),
  });
  expect(await verify(temporaryFolder())).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('there is no database'),
  });
});
