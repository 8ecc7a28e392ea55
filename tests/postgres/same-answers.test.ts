import { cpSync } from 'node:fs';
import pino from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { startAppliance } from '../../server/appliance.ts';
import { moveToPostgres } from '../../server/cli/move-to-postgres.ts';
import { queryFields } from '../../server/contract/resource.ts';
import { apiAt } from '../support/api.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { THOROUGH } from '../support/depth.ts';
import { runSql, temporaryFolder } from '../support/folders.ts';
import { newPostgresDatabase } from '../support/postgres.ts';
import { OF_SYNC, OF_UPKEEP, routeSamples } from '../support/route-samples.ts';

/** In an order of their bytes that no language has, and with a case that only ASCII folds. */
const NAMES = ['a b', 'B', 'a-c', 'Émile', 'émile', '_z', '机房', 'ab'];
/** These answer at random, never end, or were made for the edge's own memory. */
const UNCOMPARED = /getVerify|\/live$|^\/(downloads|media-links|version)\//;

/** Makes an edge's data, and serves it from two centres: one on its SQLite file, one on a moved copy. */
async function startTwins() {
  const box = await startTestAppliance({ database: null });
  const { admin, appliance, clock, folder } = box;
  const { prepare, device } = await routeSamples(box);
  await device.status({ battery: 50, flood: false, runningS: 5 });
  await device.event(3, 'locked');
  const samples = new Map();
  for (const route of appliance.routes)
    if (
      route.method === 'GET' &&
      ![UNCOMPARED, OF_SYNC, OF_UPKEEP].some((kind) => kind.test(route.path))
    )
      samples.set(route.path, await prepare(route));
  const { id: districtId } = await admin.post('/districts', { name: 'Émile' });
  for (const [place, name] of NAMES.entries()) {
    const site = await admin.addSite({ name, ...(place % 2 && { districtId, contactName: name }) });
    await admin.addLock({ siteId: site.id, ...(place % 3 && { name }) });
  }
  const local = await box.addUser({ dataScope: 'district', districtId });
  await appliance.stop();

  runSql(folder, "update settings set value = 'central' where key = 'role'");
  const database = await newPostgresDatabase();
  // Two copies, because a map's version is its file's time, which copying rounds.
  const [kept, moved] = [temporaryFolder(), temporaryFolder()];
  for (const copy of [kept, moved])
    cpSync(folder, copy, { recursive: true, preserveTimestamps: true });
  await moveToPostgres(moved, database);
  const start = async (data, database?) => {
    const options = { role: 'central', data, host: '127.0.0.1', port: 0, mqttPort: 0 };
    const log = pino({ level: 'silent' });
    const centre = await startAppliance({ ...options, database, clock, log, consoleFolder: '' });
    onTestFinished(centre.stop);
    return centre;
  };
  const centres = [await start(kept), await start(moved, database)];

  /** Asks both, and returns the answer that they must agree on. */
  const ask = async (what, request = (user) => user.send('GET', what), { token } = admin) => {
    const [sqlite, postgres] = await Promise.all(
      centres.map(async ({ port }) => {
        const { status, body } = await request(apiAt(() => port, token));
        // A workbook bears the time at which it was packed.
        return { status, body: Buffer.isBuffer(body) && !what.includes('=csv') ? 'file' : body };
      }),
    );
    expect.soft(postgres, what).toEqual(sqlite);
    expect.soft(postgres.status, what).not.toBe(500);
    return postgres.body.data;
  };
  return { ask, samples, local, resources: centres[1].stores.map(({ resource }) => resource) };
}

test('a centre that is moved to PostgreSQL answers reads, filters, sorts and searches as it did on SQLite', async () => {
  const { ask, samples, local, resources } = await startTwins();
  let [turn, passed] = [0, 0];
  for (const { name, fields } of resources) {
    const { items } = await ask(`/${name}?pageSize=500`);
    for (const q of ['hidden0', 'É', '_']) await ask(`/${name}?${new URLSearchParams({ q })}`);
    for (const [field, { kind, filter: isOffered }] of queryFields(fields)) {
      // Most fields are plain columns, so a sample will do, with more of those that a screen filters by.
      if (!THOROUGH && ++passed % (isOffered ? 2 : 8)) continue;
      await ask(`/${name}?pageSize=12&counted=false&sort=${turn++ % 2 ? '-' : ''}${field}`);
      const value = items.flatMap((row) => row[field] ?? [])[0];
      if (value === undefined || kind === 'changes' || kind === 'bits') continue;
      const filter = { [kind === 'time' ? `${field}From` : field]: value, pageSize: 2 };
      const { total } = await ask(`/${name}?${new URLSearchParams(filter)}`);
      expect.soft(total, `${name}.${field}`).toBeGreaterThan(0);
    }
  }

  // Each centre logs a refusal or an export under an id of its own, so the log is compared first.
  const isOfLog = ([path]) => /^\/(operations|audit\/chain)(?!\/export)/.test(path);
  for (const [path, request] of [...samples].filter(isOfLog)) await ask(path, request);
  for (const [path, request] of [...samples].filter((sample) => !isOfLog(sample))) {
    const isExport = /^\/(?!statistics|audit|operations)[\w-]+\/export$/.test(path);
    if (isExport) await ask(`${path}?all=true&format=csv`);
    else await ask(path, request);
    if (!/export|template/.test(path)) await ask(`${path} in one district`, request, local);
  }
}, 300_000);
