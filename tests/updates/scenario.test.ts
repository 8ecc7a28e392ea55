import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { serveOnTcp } from '../../simulator/equipment/ports.ts';
import { verify } from '../support/cli.ts';
import { MAKER, newMaker, startFirmware } from '../support/firmware.ts';

const IMAGE_BYTES = 24_000;
const CHUNK_SIZED = 1000;

/** A line to `port` that, of the chunks that it carries, damages every 11th and is cut at every 17th. */
async function badLine(port, seen) {
  const line = await serveOnTcp((near) => {
    const far = connect({ port, host: '127.0.0.1', noDelay: true }).on('error', () => {});
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on('close', () => to.destroy());
      from.on('data', (bytes) => {
        // While the fleet connects, statuses that come together can be as long as a chunk.
        const count = seen.isConnected && bytes.length > CHUNK_SIZED && ++seen.chunks;
        if (count && count % 17 === 0) {
          seen.cuts++;
          return from.destroy();
        }
        if (count && count % 11 === 0) {
          seen.damaged++;
          bytes[bytes.length - 200] ^= 2;
        }
        to.write(bytes);
      });
    }
  });
  onTestFinished(() => line.stop());
  return line.port;
}

test('200 devices meet cuts, corrupt chunks, a bad image and a restart of the appliance: all end on a working version, truly shown', {
  timeout: 240_000,
}, async () => {
  const box = await startFirmware();
  const { admin, addImage, passUntil, roll } = box;
  const seen = { chunks: 0, cuts: 0, damaged: 0, isConnected: false };
  const port = await badLine(box.appliance.mqttPort, seen);
  const dialPort = await badLine(box.appliance.fsuPort, seen);
  const [locks, gateways, controllers] = [[], [], []];
  while (locks.length < 160) {
    const makerKey = (locks.length % 50 === 49 ? newMaker() : MAKER).publicKey;
    locks.push(await box.addLock({ type: 'A1865', port, board: { makerKey } }));
  }
  while (gateways.length < 10) gateways.push(await box.addGateway(2, { port }));
  locks.push(...gateways.flatMap((gateway) => gateway.locks));
  while (controllers.length < 10) controllers.push(await box.addController({ way: { dialPort } }));
  const devices = [...locks, ...gateways, ...controllers];
  expect(devices).toHaveLength(200);
  seen.isConnected = true;
  const away = locks.slice(20, 22);
  for (const { device } of away) device.disconnect();

  const bad = await roll(
    locks,
    await addImage({ model: 'A1865', version: '1.9.0', conduct: 'crash', bytes: IMAGE_BYTES }),
    { firstStage: 5 },
  );
  await passUntil(bad.path, { status: 'halted', updating: 0, success: 0 });
  expect((await admin.post(`${bad.path}/cancel`)).cancelled).toBeGreaterThanOrEqual(175);

  const plan = { firstStage: 5, stageSize: 90, trialS: 3 };
  const ofLocks = await roll(locks, await addImage({ model: 'A1865', bytes: IMAGE_BYTES }), plan);
  await roll(gateways, await addImage({ model: 'SW-GATEWAY', bytes: IMAGE_BYTES }), plan);
  await roll(controllers, await addImage({ model: 'SW-FSU', bytes: IMAGE_BYTES }), plan);
  const halfWay = () =>
    locks.filter(({ updater }) => updater.download?.received > 0 && !updater.download.isWhole)
      .length;
  await passUntil(() => ({ isBusy: halfWay() >= 10 }), { isBusy: true }, 100);
  await box.restart(() => expect(halfWay()).toBeGreaterThan(0));
  await passUntil('/firmware-upgrades?status=success', { total: 195 });
  await passUntil('/field-devices?online=true', { total: 198 });
  await passUntil(ofLocks.path, { status: 'running', success: 175, failed: 3, waiting: 2 });

  const shown = new Map(
    (await admin.list('/field-devices?pageSize=200')).map((row) => [row.id, row]),
  );
  for (const [place, device] of devices.entries()) {
    const { updater, id } = device;
    const expected = away.includes(device)
      ? { status: 'waiting', cause: 'offline', version: '1.0.0' }
      : place < 160 && place % 50 === 49
        ? { status: 'failed', cause: 'unknown-signer', version: '1.0.0' }
        : { status: 'success', cause: null, version: '2.0.0', progress: 100 };
    expect(shown.get(id)).toMatchObject(expected);
    expect([updater.version, updater.isOnAir, updater.isOnTrial]).toEqual([
      expected.version,
      true,
      false,
    ]);
  }
  expect(Math.min(seen.cuts, seen.damaged)).toBeGreaterThan(50);
  // Starting again after each cut would have taken far more.
  const needed = (190 + 5) * Math.ceil(IMAGE_BYTES / 4096) + 10 * Math.ceil(IMAGE_BYTES / 1536);
  expect(seen.chunks - seen.cuts - seen.damaged).toBeLessThan(1.15 * needed);
  expect(box.logs.filter(({ level }) => level >= 50)).toEqual([]);
  expect((await verify(box.folder)).code).toBe(0);
});
