import { execFileSync } from 'node:child_process';
import { createPublicKey, hash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { startAccess } from '../support/access.ts';
import { backlogSent } from '../support/appliance.ts';
import { dataFlags, sitewarden } from '../support/cli.ts';
import { runSql, temporaryFolder } from '../support/folders.ts';

/** A site with a rightful opening, a refusal and a forced door, and an opening at another site. */
async function setUp() {
  const box = await startAccess({ timeZone: 'Asia/Shanghai' });
  const { admin, dock, tryAt, worker } = box;
  const lock = await box.onlineLock();
  tryAt(lock, worker.key);
  await box.grant({ name: '=Quarterly check' });
  await dock.sync(worker.key);
  tryAt(lock, worker.key);
  for (const isOpen of [true, false]) lock.act((firmware) => firmware.senseDoor(isOpen));
  await backlogSent(lock);
  await (await box.plainLock(await admin.addLock({ deviceNo: 'ELSEWHERE' }))).event(1, 'unlocked');
  const [forced, rightful] = await admin.list(`/open-records?lockId=${lock.id}`);
  const exported = async (day = '2030-06-03') =>
    (await admin.send('GET', `/audit/export?siteId=${box.site.id}&from=${day}&to=${day}`)).body;
  return Object.assign(box, { forced, rightful, exported });
}

const saved = (content) => {
  const file = join(temporaryFolder(), 'file');
  writeFileSync(file, content);
  return file;
};
const verify = (content, ...args) => sitewarden(['verify', saved(content), ...args]).finished;
const rowsOf = (csv) => Buffer.from(csv).toString().trim().split('\n').slice(1);

test('a supervisor explains a flagged record, which stays as it was', async () => {
  const { admin, forced, rightful } = await setUp();
  for (const note of ['The wind', 'No: a broken hinge'])
    await admin.post(`/open-records/${forced.id}/explain`, { note });
  expect(await admin.read(`/open-records/${forced.id}`)).toEqual({ ...forced, explained: true });
  const notes = await admin.list(`/explanations?recordId=${forced.id}`);
  expect(notes.map(({ note }) => note).sort()).toEqual(['No: a broken hinge', 'The wind']);
  expect([
    await admin.outcome('POST', `/open-records/${rightful.id}/explain`, { note: 'Why?' }),
    await admin.outcome('PATCH', `/explanations/${notes[0].id}`, { note: 'Other' }),
    await admin.outcome('DELETE', `/explanations/${notes[0].id}`),
  ]).toEqual(['409 wrong-state', '404 no-such-call', '404 no-such-call']);
});

test('an audit export holds one site’s day, and OpenSSL accepts its signature', async () => {
  const { admin, exported } = await setUp();
  const files = unzipSync(await exported());
  const counts = (of) =>
    ['open-records', 'refusals', 'authorization-versions'].map(
      (name) => rowsOf(of[`${name}.csv`]).length,
    );
  expect([counts(files), counts(unzipSync(await exported('2030-06-02')))]).toEqual([
    [2, 1, 1],
    [0, 0, 0],
  ]);
  expect(rowsOf(files['authorization-versions.csv'])[0]).toContain("'=Quarterly check");

  const { publicKey: x } = await admin.read('/audit/chain');
  const key = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' });
  const said = execFileSync('openssl', [
    ...['pkeyutl', '-verify', '-pubin', '-rawin'],
    ...['-inkey', saved(key.export({ type: 'spki', format: 'pem' }))],
    ...['-in', saved(files['manifest.json']), '-sigfile', saved(files['manifest.sig'])],
  ]);
  expect(String(said)).toContain('Verified Successfully');
  const manifest = JSON.parse(Buffer.from(files['manifest.json']));
  expect(manifest.files['open-records.csv']).toBe(hash('sha256', files['open-records.csv']));
});

test('verify accepts an export, and names what was altered, added or taken out', async () => {
  const { admin, exported, folder } = await setUp();
  const [zip, { publicKey }] = [await exported(), await admin.read('/audit/chain')];
  const files = unzipSync(zip);
  const { 'refusals.csv': _, ...fewer } = files;
  const empty = new Uint8Array();
  const manifest = Buffer.from(String(Buffer.from(files['manifest.json'])).replace('2030', '2031'));
  const byKey = (content, key = publicKey) => verify(content, `--public-key=${key}`);
  const runs = await Promise.all([
    verify(zip, ...dataFlags(folder)),
    byKey(zip),
    byKey(zipSync({ ...files, 'open-records.csv': empty })),
    byKey(zipSync({ ...files, 'manifest.json': manifest })),
    byKey(zipSync({ ...files, 'more.csv': empty })),
    byKey(zipSync(fewer)),
    byKey(zip, 'A'.repeat(43)),
    byKey('not a zip'),
  ]);
  expect(runs.map(({ code, stdout }) => (code ? stdout.trim().split(': ').at(-1) : 'OK'))).toEqual([
    'OK',
    'OK',
    'open-records.csv has been altered',
    'manifest.json has been altered',
    'more.csv has been added',
    'refusals.csv is missing',
    'it was signed with another key',
    expect.stringContaining('zip'),
  ]);
});

test('the chain’s state is shown, and a check names an altered entry', async () => {
  const box = await setUp();
  const check = async () => {
    await box.admin.post('/audit/chain/check');
    await box.until('/audit/chain', { checking: false });
    return (await box.admin.read('/audit/chain')).lastCheck;
  };
  expect(await check()).toMatchObject({ firstBad: null, entries: expect.any(Number) });
  await box.restart(() => runSql(box.folder, 'update journal set at = at + 1 where position = 7'));
  expect(await check()).toMatchObject({ firstBad: { position: 7 } });
});

test.each([
  ['an opening is taken out', "delete from open_records where type = 'unlock' and illegal = 0"],
  ['an opening is given another time', 'update open_records set "openedAt" = "openedAt" + 1'],
  ['a flag is taken off', "update open_records set illegal = 0 where type = 'forced'"],
  ['a refusal is taken out', 'delete from refusals'],
])('verify fails when %s behind the journal’s back', async (_, change) => {
  const box = await setUp();
  await box.restart(() => runSql(box.folder, change));
  expect(await sitewarden(['verify', ...dataFlags(box.folder)]).finished).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('missing or altered'),
  });
});

test('a site that has been deleted can still be audited', async () => {
  const { admin, exported, forced, site } = await setUp();
  await admin.remove(`/locks/${forced.lockId}`);
  await admin.remove(`/sites/${site.id}`);
  expect(rowsOf(unzipSync(await exported())['open-records.csv'])).toHaveLength(2);
});
