import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadPlan, registerFleet, removeFleet, Simulation } from '../../simulator/index.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { launch } from '../support/cli.ts';
import { temporaryFolder } from '../support/folders.ts';
import { ManualClock, SECOND } from '../support/manual-clock.ts';
import { clientOf, startSimulated, typedFile } from '../support/simulator.ts';

const [, EXAMPLE] = /```json5\n(.*?)```/s.exec(readFileSync('docs/simulator.md', 'utf8'));

const planOf = (content) => loadPlan([typedFile(content)], { clock: new ManualClock() });

test('the manual’s fleet file reads the same as Windows’ editors save it', async () => {
  const plan = await planOf(EXAMPLE);
  expect(plan.sites).toMatchObject([
    {
      name: '一号机房 Room 1',
      locks: [
        { deviceNo: 'LOCK0001', type: 'A1901', host: '10.0.0.5', port: 8883 },
        { gatewayNo: 'GATEWAY1' },
      ],
      equipment: [{ wiring: { transport: 'tcp' } }, { wiring: { path: 'COM3', baud: 9600 } }],
    },
  ]);
  const windows = `\ufeff${EXAMPLE.replaceAll('\n', '\r\n')}`;
  const wide = Buffer.from(windows, 'utf16le');
  for (const saved of [windows, wide, Buffer.from(wide).swap16()])
    expect(await planOf(saved)).toEqual(plan);
});

test.each([
  ["'ROOM-1',", "'ROOM-1'", /at line \d+, column \d+: look there for a missing comma/],
  ["'ROOM-1'", '“ROOM-1”', /at line \d+, column \d+/],
  ['locks:', 'lokcs:', 'sites > ROOM-1: there is no field “lokcs”'],
  ["'A1865'", "'A1866'", /sites > ROOM-1 > locks > LOCK0002 > type: .*"A1901"/],
  ["gateway: 'GATEWAY1'", "gateway: 'GATEWAY2'", 'LOCK0002 > gateway: this site has no gateway'],
  ["'LOCK0002'", "'lock0001'", 'lock0001 is given twice'],
  ["'LOCK0002'", '10000002', 'locks > no. 2 > deviceNo: it must be text, in quotes'],
  ['port: 15020', "port: '15020'", /METER001 > port: .*without quotes/],
  ['port: 15020', 'address: 1', 'METER001 > port: it is missing'],
  ['xy-md02', 'xymd02', /SENSOR01 > profile: “xymd02” is none of .*xy-md02/],
  ['mqtts://10.0.0.5', '10.0.0.5', 'broker > url: give it as in mqtts://'],
  ['mqtts:', 'mqtt:', 'broker > url: it has no TLS'],
  [/fingerprint: '.{6}/, "fingerprint: '", 'fingerprint has 64 hex digits'],
  ['Room 1', 'Room\\t1', 'ROOM-1 > name: it has a line break, tab'],
  ['fleet/1', 'fleet/2', 'format: it must be “sitewarden-fleet/1”'],
  [/.*/s, ' \n', 'is empty'],
])('with %s typed as %s, the fault is named', async (right, wrong, cause) => {
  await expect(planOf(EXAMPLE.replace(right, wrong))).rejects.toThrow(cause);
});

test('a file in another code page is refused, and not misread', async () => {
  const latin = Buffer.from(EXAMPLE.replace('一号机房', 'Gebäude'), 'latin1');
  await expect(planOf(latin)).rejects.toThrow('save it as UTF-8');
});

test('a registered fleet is marked, runs again from its file with no sign-in, and can be removed', async () => {
  const { admin, client, clock, file, plan, simulation, world } = await startSimulated();
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const totals = async () => {
    const resources = [
      'sites',
      'locks',
      'gateways',
      'controllers',
      'keys',
      'authorizations',
      'api-tokens',
      'districts',
    ];
    const lists = await Promise.all(resources.map((name) => admin.list(`/${name}`)));
    return lists.map(
      (rows) => rows.filter(({ name, remark = name }) => /Simulated/.test(remark)).length,
    );
  };
  expect(await totals()).toEqual([2, 4, 1, 3, 2, 1, 1, 1]);
  await world.perform('SIM-0001', { do: 'force-door' });
  await expect.poll(() => admin.list('/open-records')).toHaveLength(1);
  await simulation.stop();

  clock.advance(5 * SECOND);
  const again = await Simulation.start(await loadPlan([file], { clock }), { clock });
  onTestFinished(() => again.stop());
  await Promise.all([again.connect(), again.equip()]);
  const present = (key) => again.world.perform('SIM-0001', { do: 'present-key', key });
  expect(await present('SIMKEY002')).toEqual({ allowed: false, reason: 'no-task' });
  expect(await present('SIMKEY001')).toMatchObject({ allowed: true });
  clock.advance(SECOND);
  await expect
    .poll(() => admin.list('/open-records'))
    .toMatchObject([{ method: 'key', illegal: false }, { type: 'forced' }]);
  expect(await admin.list('/event-gaps')).toEqual([]);
  await again.stop();

  const real = await admin.addLock();
  plan.sites[0].locks.push({ deviceNo: real.deviceNo });
  expect(await removeFleet(client, plan)).toEqual({
    removed: 15,
    kept: [`${real.deviceNo}: it is not marked as simulated`],
  });
  expect(await totals()).toEqual(Array(8).fill(0));
  expect(await admin.list('/locks')).toMatchObject([{ id: real.id }]);
  expect(await admin.list('/alarms?current=true')).toEqual([]);
});

test('a registration that fails half way takes back what it added, and no fleet file is overwritten', async () => {
  const box = await startTestAppliance();
  const { admin, clock } = box;
  const { token } = await admin.post('/api-tokens', {
    name: 'Laptop',
    roleId: 'role-administrator',
  });
  const client = await clientOf(box, token);
  const file = join(temporaryFolder(), 'fleet.json5');
  const register = (prefix?) =>
    registerFleet(client, file, { sites: 2, firstPort: 0, clock, prefix });
  await admin.addLock({ deviceNo: 'SIM0002L2' });
  await expect(register()).rejects.toThrow(/no fleet was registered: .*another --prefix\.$/);
  expect([existsSync(file), await admin.list('/sites')]).toMatchObject([
    false,
    [{ name: 'Test site' }],
  ]);

  await register('LAB');
  const written = readFileSync(file, 'utf8');
  await expect(register('TWO')).rejects.toThrow('it is there already');
  expect(readFileSync(file, 'utf8')).toBe(written);
});

test('a wrong secret, a wrong signing key and a port in use are each named', async () => {
  const { clock, file, simulation } = await startSimulated({ sites: 1 });
  const typed = readFileSync(file, 'utf8');
  const start = async (right = '', wrong = '') => {
    writeFileSync(file, typed.replace(right, wrong));
    const started = await Simulation.start(await loadPlan([file], { clock }), { clock });
    onTestFinished(() => started.stop());
    return started;
  };
  await expect(start()).rejects.toThrow(
    /SIM0001E1 cannot use 127.0.0.1 port \d+: another program has/,
  );
  await simulation.stop();

  const mistyped = await start(/(SIM0001L2.*?secret: ')./s, '$1!');
  await expect(mistyped.connect()).rejects.toThrow(/SIM0001L2: .*Not authorized/);
  await mistyped.stop();

  const foreign = await start(/kid: '/, "kid: '0");
  const refused = expect(foreign.connect()).rejects.toThrow('Check that trustedKey');
  await expect
    .poll(
      () => foreign.fleet.isSettled && foreign.world.site('SIM-0001').connections[0].isConnected,
    )
    .toBe(true);
  clock.advance(45 * SECOND);
  await refused;
});

test('two units share a serial port, which the appliance polls from the other end of the cable', async () => {
  const { admin, clock, until } = await startTestAppliance();
  const [ours, theirs] = ['laptop', 'appliance'].map((end) => join(temporaryFolder(), end));
  const cable = launch('socat', [
    '-d',
    '-d',
    ...[ours, theirs].map((end) => `PTY,link=${end},raw,echo=0`),
  ]);
  await expect.poll(() => cable.stderr).toContain('starting data transfer loop');
  const units = [1, 2].map((address) => ({
    deviceNo: `SENSOR0${address}`,
    profile: 'xy-md02',
    address,
  }));
  const fleetOf = (equipment) =>
    planOf({ format: 'sitewarden-fleet/1', sites: [{ code: 'A', equipment }] });
  const onPort = units.map((unit) => ({ ...unit, serialPath: ours }));
  await expect(
    Simulation.start(await fleetOf(onPort.map((unit) => ({ ...unit, address: 1 }))), { clock }),
  ).rejects.toThrow('SENSOR02 and SENSOR01 have the same address');

  const simulation = await Simulation.start(await fleetOf(onPort), { clock });
  onTestFinished(() => simulation.stop());
  await simulation.world.perform('A', {
    do: 'set-point',
    device: 'SENSOR02',
    point: 'temperature',
    value: 41.5,
  });
  const { id: siteId } = await admin.addSite();
  const { id } = await admin.post('/controllers', {
    ...units[1],
    siteId,
    transport: 'serial',
    serialPath: theirs,
  });
  await expect
    .poll(() => {
      clock.advance(20);
      return admin.list(`/devices/${id}/readings`);
    })
    .toContainEqual(expect.objectContaining({ point: 'temperature', value: 41.5 }));
  await until(`/controllers/${id}`, { online: true });
});
