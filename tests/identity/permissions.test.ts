import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { unzipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { MARKS, unmetNeed } from '../../server/contract/marks.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { HIDDEN, OF_SYNC, OF_UPKEEP, routeSamples } from '../support/route-samples.ts';

/** The only routes that may go without a permission mark. Each has tests of its own. */
const WITHOUT_MARK = {
  public: [
    'GET /apply/options',
    'POST /apply',
    'POST /apply/password',
    'POST /apply/status',
    'GET /backup-files/:id',
    'GET /health',
    'GET /login/getVerify',
    'GET /media-links/:id',
    'GET /openapi.json',
    'GET /sys-config/logo',
    'GET /sys-config/mini-program',
    'GET /version/files/:id',
    'GET /version/new/:id',
    'POST /home/getTitle',
    'POST /login',
    'POST /login/forgot',
    'POST /login/otp',
    'POST /login/register',
    'POST /login/reset',
    'POST /login/reset/check',
    'POST /user/activate-email',
  ],
  'own-session': [
    'GET /downloads/:id',
    'GET /login/menu',
    'GET /login/photo',
    'GET /login/userinfo',
    'POST /login/editPwd',
    'POST /login/logout',
    'POST /login/profile',
    'POST /login/totp/begin',
    'POST /login/totp/confirm',
    'POST /login/totp/disable',
    'POST /login/totp/recovery-codes',
    'POST /user/resend-email',
  ],
  'signed-in': [
    'GET /dictionaries',
    'GET /dictionary-entries',
    'GET /dictionary-entries/:id',
    'GET /dictionary-types',
    'GET /dictionary-types/:id',
    'GET /dictionary-types/choices',
    'GET /dictionary-entries/export',
    'GET /dictionary-types/export',
    'POST /dictionary-entries/export',
    'POST /dictionary-types/export',
    'GET /map',
    'GET /map/file',
    'GET /live',
    'GET /search',
    'GET /own-requests',
    'GET /own-requests/:id',
    'GET /edges/choices',
    'GET /own-requests/export',
    'POST /own-requests/export',
  ],
};

/** These belong to no site, so no scope keeps a holder of the mark from adding one. */
const ADDED_FROM_ANYWHERE = /^POST \/(companies|customers|manifests)(\/import)?$/;
/** No scope bears on these: the caller's own tasks decide, the whole journal is meant, or no row is. */
const UNSCOPED =
  /^POST \/(scan\/|phones\/|audit\/chain\/|(controllers|cameras)\/test|upgrade-packages\/:id\/link)/;
/** These change nothing, so out of scope they may answer with what is left in it. */
const READING = /^GET |\.do$|\/(export|preview|marked)$|boundaries\/import$/;
/** Each takes two marks together. */
const ALSO_NEEDS = {
  'POST /accounts/photos': ['accounts:edit'],
  'POST /alarms/transfer': ['alarms:view'],
};

const HIGHEST_STAFF = { manages: true, wholeEstate: true, administrator: false };
const GRANTABLE = MARKS.filter((mark) => !unmetNeed(mark, HIGHEST_STAFF));

/** The text of a reply, be it JSON, a picture or a workbook. */
function contentOf(body) {
  if (!Buffer.isBuffer(body)) return JSON.stringify(body);
  const parts = body.toString('latin1', 0, 2) === 'PK' ? Object.values(unzipSync(body)) : [body];
  return Buffer.concat(parts).toString('latin1');
}

const nameOf = ({ method, path }) => `${method} ${path}`;

/** Makes a reader of how often each table has been written, but for the log of refusals and exports. */
function stateReader(folder) {
  const db = new Sqlite(join(folder, 'sitewarden.db'));
  onTestFinished(() => void db.close());
  const tables = db.prepare("select name from sqlite_master where type = 'table'").pluck().all();
  db.exec('create table writes (name text primary key, count integer)');
  const watch = (table, write, when = 'true') =>
    db.exec(`create trigger ${table}_${write}_counted after ${write} on ${table} when ${when} begin
      insert into writes values ('${table}', 1) on conflict do update set count = count + 1; end`);
  for (const table of tables.filter((name) => !/^(journal|operations|sqlite_)/.test(name)))
    for (const write of ['insert', 'update', 'delete']) watch(table, write);
  watch('journal', 'insert', "new.type not in ('refused', 'rows.exported', 'statistics.exported')");
  const counts = db.prepare('select name, count from writes').raw();
  return () => Object.fromEntries(counts.all());
}

test('every route refuses a stranger, a user without its mark and a user out of scope, and admits each of its marks', async () => {
  // Writes are counted by SQLite's triggers.
  const box = await startTestAppliance({ database: null });
  const { addUser, admin, anonymous, appliance, folder } = box;
  const unmarked = appliance.routes.filter(
    ({ access }) => !Array.isArray(access) || access.length === 0,
  );
  expect(unmarked.map((route) => `${route.access} ${nameOf(route)}`).sort()).toEqual(
    Object.entries(WITHOUT_MARK)
      .flatMap(([access, names]) => names.map((name) => `${access} ${name}`))
      .sort(),
  );

  const { prepare, device, mail } = await routeSamples(box);
  const storedState = stateReader(folder);
  const users = new Map();
  const holding = async (marks) => {
    if (!users.has(String(marks))) users.set(String(marks), await addUser({ marks }));
    return users.get(String(marks));
  };
  const elsewhere = await admin.post('/districts', { name: 'Elsewhere' });
  const outsider = await addUser({ dataScope: 'district-and-below', districtId: elsewhere.id });

  for (const route of appliance.routes.filter(({ access }) => access !== 'public')) {
    if (OF_SYNC.test(route.path) || OF_UPKEEP.test(route.path)) continue;
    const name = nameOf(route);
    const call = await prepare(route);
    const marks = Array.isArray(route.access) ? route.access : undefined;
    const lacking = marks && (await holding(GRANTABLE.filter((mark) => !marks.includes(mark))));
    const refusal = async (user) => {
      const { status, body } = await call(user);
      return [status, body.code ?? body.result_code];
    };
    const sent = async () => [(await device.drained()).length, mail.inbox.length];
    const [sentBefore, storedBefore] = [await sent(), storedState()];

    expect(await refusal(anonymous), `${name} as a stranger`).toEqual([
      401,
      route.convention ? -101 : 401,
    ]);
    if (lacking)
      expect(await refusal(lacking), `${name} without its mark`).toEqual([
        403,
        route.convention ? 403 : 4003,
      ]);
    if (
      route.access !== 'own-session' &&
      ![ADDED_FROM_ANYWHERE, UNSCOPED].some((kind) => kind.test(name))
    ) {
      const { status, body } = await call(outsider);
      expect(
        READING.test(name) ? [200, 206, 403, 404] : [403, 404, 422],
        `${name} out of scope`,
      ).toContain(status);
      // What an uploaded file said is repeated back, and is no leak.
      const content = route.body?.file ? '' : contentOf(body);
      expect(content.includes(HIDDEN) || content.includes('JFIF'), `${name} leaks`).toBe(false);
    }
    expect([storedState(), await sent()], `${name} after its refusals`).toEqual([
      storedBefore,
      sentBefore,
    ]);

    for (const mark of marks ?? (route.access === 'signed-in' ? [undefined] : [])) {
      const user =
        mark && !GRANTABLE.includes(mark)
          ? admin
          : await holding([...(mark ? [mark] : []), ...(ALSO_NEEDS[name] ?? [])]);
      const { status, body } = await (await prepare(route, mark, user))(user);
      expect(status, `${name} with ${mark}: ${body.message}`).toBe(
        name === 'GET /map/file' ? 206 : (route.status ?? 200),
      );
    }
    if (name === 'POST /audit/chain/check') await box.until('/audit/chain', { checking: false });
  }
}, 240_000);

test('every mark opens a route or decides what one shows, and is on a shipped menu', async () => {
  const { admin, appliance } = await startTestAppliance();
  const used = new Set(['dictionaries:view', ...appliance.routes.flatMap(({ access }) => access)]);
  const onMenus = new Set((await admin.list('/menus?pageSize=500')).map(({ mark }) => mark));
  expect(MARKS.filter((mark) => !used.has(mark) || !onMenus.has(mark))).toEqual([]);
});

test('an unlock whose body is held back until after sign-out opens nothing', async () => {
  const { admin, anonymous, appliance, plainLock } = await startTestAppliance();
  const lock = await admin.addLock();
  const device = await plainLock(lock);
  const leaver = await anonymous.signIn();
  const held = request({
    host: '127.0.0.1',
    port: appliance.port,
    method: 'POST',
    path: `/api/locks/${lock.id}/unlock`,
    headers: { 'X-token': leaver.token, Expect: '100-continue' },
  });
  await once(held, 'continue');
  await leaver.post('/login/logout');

  const [response] = await once(held.end('reason=Late'), 'response');
  expect(response.resume().statusCode).toBe(401);
  expect(await device.drained()).toEqual([]);
});
