import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { loadPlan, Simulation } from '../../simulator/index.ts';
import { letBoltMove } from '../support/appliance.ts';
import { sitewarden } from '../support/cli.ts';
import { FSU_SECRET } from '../support/equipment.ts';
import { devicePath, startFirmware } from '../support/firmware.ts';
import { temporaryFolder } from '../support/folders.ts';

const generate = (user, devices, more = {}) =>
  user
    .send('POST', '/field-devices/configuration-files', {
      ids: devices.map(({ id }) => id),
      host: '127.0.0.1',
      replaceSecrets: true,
      ...more,
    })
    .responseType('blob');

test('the simulator boots a lock, a gateway with its lock and a controller from their files, and they work', async () => {
  const { admin, clock, site, until, logs } = await startFirmware();
  const siteId = site.id;
  const lock = await admin.addLock({ siteId });
  const gateway = await admin.post('/gateways', { deviceNo: 'GW:000001', siteId });
  const wired = await admin.addLock({ siteId, type: 'A1865', gatewayId: gateway.id });
  const fsu = {
    deviceNo: 'FSU00001',
    profile: 'reference-fsu-tcp',
    transport: 'dial-in',
    secret: FSU_SECRET,
  };
  const controller = await admin.post('/controllers', { ...fsu, siteId });
  const { id: configurationId } = await admin.post('/parameter-configurations', {
    name: 'Slow',
    heartbeatS: 120,
  });
  await admin.post('/parameter-devices/sync', { ids: [lock.id], configurationId });
  const devices = [lock, gateway, wired, controller];

  const { body, headers } = await generate(admin, devices).expect(200);
  expect(headers['x-secrets-replaced']).toBe('4');
  const archive = unzipSync(body);
  expect(Object.keys(archive)).toContain('gateways/GW%3A000001.json');
  const files = Object.values(archive).map((bytes) => JSON.parse(Buffer.from(bytes).toString()));
  const zip = join(temporaryFolder(), 'files.zip');
  writeFileSync(zip, body);
  const simulation = await Simulation.start(await loadPlan([zip]), { clock });
  onTestFinished(() => simulation.stop());
  const { fleet } = simulation;
  expect(fleet.locks.get(lock.deviceNo).firmware.parameters.values).toMatchObject({
    heartbeatS: 120,
  });
  await fleet.connect();
  for (const device of devices) await until(devicePath(device), { online: true, version: '1.0.0' });
  await until(`/parameter-devices/${lock.id}`, { state: 'synchronized' });
  const command = await admin.post(`/locks/${wired.id}/unlock`, { reason: 'Commissioning' });
  await letBoltMove(fleet.locks.get(wired.deviceNo), clock);
  await until(`/commands/${command.id}`, { status: 'confirmed' });

  const log = await admin.list('/operations?pageSize=100');
  const entries = log.filter(({ action }) => action === 'configured');
  expect(entries.map(({ targetName }) => targetName).sort()).toEqual(
    devices.map(({ deviceNo }) => deviceNo).sort(),
  );
  expect(entries[0].changes).toContainEqual(
    expect.objectContaining({ label: 'Secret replaced', after: 'Yes' }),
  );
  for (const { secret } of files) expect(JSON.stringify([log, logs])).not.toContain(secret);
});

test('a secret is replaced only when that is asked for, and by someone who may', async () => {
  const box = await startFirmware();
  const { admin, addLock, addUser, until } = box;
  const lock = await addLock();
  const battery = await box.addDevice('seplos-bms');
  const technician = await addUser({ marks: ['configuration-files:create'] });
  expect(
    await technician.post('/field-devices/configuration-preview', { all: true }),
  ).toMatchObject({ files: 1, online: 1, unsupported: 1 });
  await generate(technician, [lock]).expect(403);
  await generate(admin, [lock], { replaceSecrets: undefined }).expect(422);
  await generate(admin, [lock, battery]).expect(409);
  const kept = await generate(technician, [lock], {
    replaceSecrets: false,
    host: 'doors.example.com',
    mqttPort: 8883,
  });
  expect(JSON.parse(kept.body)).toMatchObject({
    ...{ deviceNo: lock.deviceNo, secret: null, trustedKey: box.appliance.trustedKey, epoch: 2 },
    centre: { host: 'doors.example.com', port: 8883 },
  });
  expect(lock.device.isConnected).toBe(true);

  const { body } = await generate(admin, [lock]);
  await until(devicePath(lock), { online: false });
  await expect(box.plainLock(lock)).rejects.toThrow(/not authorized/i);

  // As Notepad saves it.
  const [good, secretless] = ['good.json', 'secretless.json'].map((name) =>
    join(temporaryFolder(), name),
  );
  writeFileSync(good, `\ufeff${body}`.replaceAll('\n', '\r\n'), 'utf16le');
  writeFileSync(secretless, kept.body);
  expect(await sitewarden(['simulate', secretless]).finished).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('holds no secret'),
  });
  const run = sitewarden(['simulate', good]);
  await expect.poll(() => run.stdout).toContain('is online');
  await until(devicePath(lock), { online: true });
  run.child.kill('SIGINT');
  expect((await run.finished).code).toBe(0);
});

test('a mistyped address is refused, and the preview names the devices that get another', async () => {
  const { admin, site } = await startFirmware();
  const [moved, plain] = [
    await admin.addLock({ siteId: site.id }),
    await admin.addLock({ siteId: site.id }),
  ];
  for (const host of ['127.0.0.999', '127.0.1', '127.0.0.010', '127.0.0.1:1883']) {
    const { body } = await generate(admin, [plain], { host }).expect(422);
    expect(`${body}`).toContain('The appliance’s address must be a host name or an IP address');
  }
  const { id: configurationId } = await admin.post('/parameter-configurations', {
    name: 'Moved',
    centreHost: '127.0.0.1',
    centrePort: 8883,
  });
  await admin.post('/parameter-devices/sync', { ids: [moved.id], configurationId });
  const { elsewhere } = await admin.post('/field-devices/configuration-preview', { all: true });
  expect(elsewhere).toEqual([{ deviceNo: moved.deviceNo, centre: '127.0.0.1:8883' }]);
  const { body } = await generate(admin, [moved]).expect(200);
  expect(JSON.parse(body).centre).toEqual({ host: '127.0.0.1', port: 8883 });
});
