import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadConsole } from '../../scripts/deployment/api.js';
import { plainEnvironment } from '../../scripts/deployment/steps.js';
import { LEVELS } from '../../server/contract/alarms.ts';
import { RULES } from '../../server/contract/resources/findings.ts';
import { DISTRICTS } from '../../server/demo/districts.ts';
import { EQUIPMENT } from '../../server/demo/equipment-plan.ts';
import { SITES } from '../../server/demo/estate.ts';
import { totalKwhAt } from '../../server/demo/meters.ts';
import { apiAt } from '../support/api.ts';
import {
  FREE_PORTS,
  launch,
  serve,
  sitewarden,
  startCommand,
  started,
  verify,
} from '../support/cli.ts';
import { THOROUGH } from '../support/depth.ts';
import { runSql, temporaryFolder } from '../support/folders.ts';
import { installCommand } from '../support/installed.ts';

const printedPassword = (output, username) =>
  new RegExp(`^ +${username} +(\\w+)`, 'm').exec(output)[1];

const FLEET = { total: 88, reachable: 83, offline: 2 };
const DAY_MS = 86_400_000;

const totalOf = async (api, path) => (await api.read(path)).total;

/** One lock sleeps for most of the time, and may be either. */
async function fleetOf(api) {
  const { total, online, sleeping, offline } = await api.read('/locks/summary');
  return { total, reachable: online + sleeping, offline };
}

/** Those of `values` for which the list has no row. */
async function lacking(api, filtered, values) {
  const totals = await Promise.all(values.map((value) => totalOf(api, `${filtered}=${value}`)));
  return values.filter((_, place) => totals[place] === 0);
}

async function expectPast(admin) {
  const longAgo = new Date(Date.now() - 80 * DAY_MS).toISOString();
  expect(await totalOf(admin, '/open-records')).toBeGreaterThan(1000);
  expect(await totalOf(admin, `/open-records?openedAtTo=${longAgo}`)).toBeGreaterThan(50);
  const methods = ['key', 'bluetooth', 'scan', 'remote'];
  expect(await lacking(admin, '/open-records?method', methods)).toEqual([]);
  expect(await admin.list('/open-records?illegal=true')).toMatchObject([
    { cause: 'key-lost', late: true },
    { type: 'forced' },
    { type: 'forced' },
  ]);
  expect(await totalOf(admin, '/alarms?status=lifted')).toBeGreaterThan(150);
  expect(await lacking(admin, '/alarms?level', Object.keys(LEVELS))).toEqual([]);
  expect(await totalOf(admin, '/work-orders?status=archived')).toBeGreaterThan(60);
  expect(await totalOf(admin, '/outages')).toBeGreaterThan(50);
  expect(await totalOf(admin, '/energy-days?q=DEMOEQ')).toBeGreaterThanOrEqual(10 * 90);

  const findings = await admin.list('/findings?pageSize=100');
  expect(new Set(findings.map(({ rule }) => rule))).toEqual(new Set(Object.keys(RULES)));
  expect(findings.length).toBeLessThan(16);
}

async function expectPresent(admin) {
  const statuses = ['pending', 'accessed', 'transferred', 'repairing'];
  expect(await lacking(admin, '/alarms?status', statuses)).toEqual([]);
  const stages = ['pending', 'dispatched', 'executing', 'completed'];
  expect(await lacking(admin, '/work-orders?status', stages)).toEqual([]);
  expect(await lacking(admin, '/work-orders?overdue=true&status', ['dispatched'])).toEqual([]);
  expect(await totalOf(admin, '/reports')).toBe(3);
}

test('installed outside the checkout, the demo prints sign-ins that work, has a fleet with a past, opens a lock, and leaves nothing behind', {
  timeout: 240_000,
}, async () => {
  const temporary = temporaryFolder();
  const { command, cwd } = await installCommand();
  const env = { ...plainEnvironment(), TMPDIR: temporary };
  const demo = await started(launch(command, ['demo', ...FREE_PORTS], { cwd, env }));
  await loadConsole(demo);
  // Its picture is drawn by a package that is installed and not bundled.
  await demo.anonymous.read('/login/getVerify');
  const admin = await demo.anonymous.signIn('admin', printedPassword(demo.stdout, 'admin'));
  expect(await admin.read('/login/userinfo')).toMatchObject({
    demo: true,
    user: { mustChangePassword: true },
  });
  await admin.post('/login/editPwd', { pwd: 'my-own-one', newPwd: 'my-own-one' });

  await expect.poll(() => fleetOf(admin)).toEqual(FLEET);
  await expectPast(admin);
  await expectPresent(admin);
  expect(await admin.list('/set-aside-messages')).toEqual([]);
  const states = async () =>
    (await admin.list('/parameter-devices?pageSize=100')).map(({ state }) => state);
  await expect
    .poll(states)
    .toEqual(
      expect.arrayContaining([
        'synchronized',
        'pending',
        'outdated',
        'fell-back',
        'not-configured',
      ]),
    );
  await expect
    .poll(async () => (await admin.read('/deliveries?status=sent')).total)
    .toBeGreaterThan(0);
  const [plant] = await admin.list('/controllers?profile=vertiv-netsure');
  const { items: past } = await admin.read(`/controllers/${plant.id}/history?point=dcVoltage`);
  expect([past.length > 100, past.some(({ value }) => value === null)]).toEqual([true, true]);

  const signIn = (username) =>
    demo.anonymous.signIn(username, printedPassword(demo.stdout, username));
  const sitesSeen = {};
  for (const username of ['operator', 'contractor', 'foreman', 'tenant', 'auditor', 'tech01'])
    sitesSeen[username] = (await (await signIn(username)).read('/sites')).total;
  expect(sitesSeen).toEqual({
    operator: 60,
    contractor: 7,
    foreman: 7,
    tenant: 20,
    auditor: 60,
    tech01: 9,
  });
  const visitor = await signIn('visitor');
  expect(await visitor.list('/scan/tasks')).toMatchObject([{ byScan: true, doorCount: 1 }]);
  const operator = await signIn('operator');
  const locks = await operator.list('/locks?q=DEMO0011');
  const { id } = await operator.post(`/locks/${locks[0].id}/unlock`, { reason: 'Trying it' });
  await expect.poll(() => operator.read(`/commands/${id}`)).toMatchObject({ status: 'confirmed' });

  const [, panel] = /Panel +(\S+)/.exec(demo.stdout);
  expect(await operator.read('/login/userinfo')).toMatchObject({ simulatorUrl: panel });
  const smoked = await fetch(`${panel}sites/DEMO-003`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ do: 'smoke' }),
  });
  expect(smoked.status).toBe(200);
  await expect
    .poll(() => operator.list('/alarms?type=smoke&active=true'))
    .toContainEqual(expect.objectContaining({ device: 'DEMO0031' }));

  expect(await demo.stop('SIGINT')).toMatchObject({ code: 0, stderr: '' });
  expect(readdirSync(temporary)).toEqual([]);
});

if (THOROUGH)
  test('with --centre the demo has three edges, of which one is silent, and starts again from its folder after a kill', async () => {
    const folder = temporaryFolder();
    const start = async () => {
      const demo = await startCommand(['demo', '--centre', '--data', folder, ...FREE_PORTS]);
      const [, port, signIns] = /Centre +http:\S+:(\d+)(.*)/s.exec(demo.stdout);
      const signIn = (name) => apiAt(() => port).signIn(name, printedPassword(signIns, name));
      const admin = await signIn('admin');
      const states = async () => (await admin.list('/edges')).map(({ state }) => state).sort();
      await expect.poll(states).toEqual(['connected', 'connected', 'silent']);
      return { demo, signIn, admin };
    };

    const first = await start();
    expect(await first.admin.read('/login/userinfo')).toMatchObject({
      role: 'central',
      demo: true,
    });
    await expect.poll(() => totalOf(first.admin, '/locks')).toBe(FLEET.total + 8);
    expect(await totalOf(first.admin, '/locks?presence=unknown')).toBe(4);
    expect(await totalOf(first.admin, '/edge-requests?status=pending')).toBe(1);
    expect(await first.admin.list('/clashes?status=open')).toMatchObject([{ wanted: 'DEMO-HUB' }]);
    expect(await (await first.signIn('engineer')).list('/scan/tasks')).toHaveLength(1);
    await first.demo.stop('SIGKILL');

    const { admin, demo, signIn } = await start();
    const dispatcher = await signIn('dispatcher');
    const [lock] = await dispatcher.list('/locks?q=DEMOFY11');
    const { id } = await dispatcher.post(`/locks/${lock.id}/unlock`, { reason: 'Trying it' });
    await expect.poll(() => admin.read(`/commands/${id}`)).toMatchObject({ status: 'confirmed' });
    await expect.poll(() => fleetOf(admin)).toMatchObject({ reachable: FLEET.reachable + 4 });
    await expect.poll(() => totalOf(admin, '/controllers?online=true')).toBe(26);
    expect(await admin.list('/set-aside-rows')).toEqual([]);
    expect(await admin.list('/set-aside-messages')).toEqual([]);
    const { code, stderr } = await demo.stop('SIGINT');
    expect([code, stderr]).toEqual([0, expect.not.stringContaining('"level":"error"')]);
    expect((await verify(folder)).code).toBe(0);
  });

test('the demo refuses the folder of a real installation', async () => {
  const folder = temporaryFolder();
  await (await serve(folder)).stop();
  const before = runSql(folder, 'select * from journal');
  const refused = await sitewarden(['demo', '--data', folder, ...FREE_PORTS]).finished;
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('real installation') });
  expect(runSql(folder, 'select * from journal')).toEqual(before);
});

/** By how many of its edges lie east of the point. */
const encloses = (corners, x, y) =>
  corners.filter(([x1, y1], place) => {
    const [x2, y2] = corners.at(place - 1);
    return y1 > y !== y2 > y && x < x1 + ((x2 - x1) * (y - y1)) / (y2 - y1);
  }).length %
    2 ===
  1;

const districtsAt = (x, y) =>
  Object.entries(DISTRICTS).flatMap(([name, { corners }]) => (encloses(corners, x, y) ? name : []));

test('the demo’s districts hold their sites, and do not overlap', () => {
  const found = SITES.map(({ name, longitude, latitude }) => [
    name,
    ...districtsAt(longitude, latitude),
  ]);
  expect(found).toEqual(SITES.map(({ name, district }) => [name, district]));
  const shared = [];
  for (let x = 119.9003; x < 120.5; x += 0.004)
    for (let y = 30.0507; y < 30.5; y += 0.004)
      if (districtsAt(x, y).length > 1) shared.push([x, y]);
  expect(shared).toEqual([]);
});

test('the demo’s meters rise in every hour of a year', () => {
  const hours = Array.from({ length: 366 * 24 }, (_, hour) => Date.UTC(2027, 0, 1, hour));
  const loads = EQUIPMENT.flatMap(({ load }) => load ?? []);
  const rises = (load) =>
    hours.every((at) => totalKwhAt(load, at + DAY_MS / 24) > totalKwhAt(load, at));
  expect(loads.map(rises)).toEqual(Array(10).fill(true));
});
