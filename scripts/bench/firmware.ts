import { createHash, randomBytes } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import { systemClock } from '../../drivers/clock.ts';
import type { TrustedKey } from '../../drivers/lock/signing.ts';
import { downTopic, upTopic } from '../../drivers/lock/topics.ts';
import { MAX_IMAGE_BYTES, readChunk, type UpdateOffer } from '../../drivers/lock/updating.ts';
import { SimulatedLock } from '../../simulator/simulated-lock.ts';
import { ApplianceProcess } from './appliance-process.ts';
import { connectAs } from './instant-lock.ts';
import { percentile, report } from './report.ts';

const DEVICES = 500;
const CHUNK_BYTES = 4096;
const SETTLE_MS = 5000;
const UNLOCK_EVERY_MS = 250;

interface Lock {
  id: string;
  deviceNo: string;
  secret: string;
}

/** It hashes the image as it comes, since 500 copies would not fit this process. Resolves once it is online. */
async function receiver(port: number, lock: Lock) {
  const { deviceNo } = lock;
  const client = await connectAs(port, lock);
  const send = (message: object) => client.publish(upTopic(deviceNo), JSON.stringify(message));
  const hash = createHash('sha256');
  const state = { received: 0, isIntact: undefined as boolean | undefined };
  let offer: UpdateOffer | undefined;
  client.on('message', (_topic, payload) => {
    const chunk = readChunk(payload.toString());
    if (!chunk) offer = JSON.parse(payload.toString());
    else if (chunk === 'damaged' || chunk.offset !== state.received) return;
    else {
      hash.update(chunk.bytes);
      state.received += chunk.bytes.length;
    }
    if (!offer) return;
    if (state.received === offer.size) state.isIntact ??= hash.digest('hex') === offer.sha256;
    else send({ type: 'fetch', order: offer.order, offset: state.received, length: CHUNK_BYTES });
  });
  await client.subscribeAsync(downTopic(deviceNo), { qos: 1 });
  const update = { model: 'A1901', hardware: 'A', order: 0, state: 'idle', received: 0 };
  send({
    type: 'status',
    ts: Date.now(),
    lock: 'locked',
    door: 'closed',
    firmware: '1',
    heartbeatS: 900,
    update,
  });
  return { client, state };
}

export async function benchFirmware(data: string) {
  const appliance = await ApplianceProcess.start(data);
  await appliance.signIn();
  const place = { name: 'Site', code: 'SITE', type: 'server-room', longitude: 113, latitude: 23 };
  const { id: siteId } = await appliance.call<{ id: string }>('/sites', place);
  const addLock = (deviceNo: string) =>
    appliance.call<Lock>('/locks', { deviceNo, type: 'A1901', siteId });
  const receivers = [];
  while (receivers.length < DEVICES)
    receivers.push(
      await receiver(appliance.mqttPort, await addLock(`FLEET${10_000 + receivers.length}`)),
    );
  const trustedKey = await appliance.call<TrustedKey>('/locks/setup');
  const row = await addLock('DOOR0001');
  const door = new SimulatedLock(
    { ...row, type: 'A1901', host: '127.0.0.1', port: appliance.mqttPort, trustedKey },
    systemClock,
  );
  await door.connect();

  const form = new FormData();
  for (const entry of Object.entries({ model: 'A1901', version: '2' })) form.set(...entry);
  form.set('file', new Blob([randomBytes(MAX_IMAGE_BYTES)]), 'image.bin');
  const { id: imageId } = await appliance.call<{ id: string }>('/firmware-images', form);
  await appliance.call('/field-devices');
  await pause(SETTLE_MS);

  const before = appliance.residentMegabytes();
  const began = performance.now();
  await appliance.call('/field-devices/upgrade?q=FLEET', {
    all: true,
    imageId,
    firstStage: DEVICES,
  });
  let [peak, mostAtOnce] = [before, 0];
  const unlocksMs = [];
  while (receivers.some(({ state }) => state.isIntact === undefined)) {
    const { lastSeq } = door.firmware.log;
    const asked = performance.now();
    const arrived = door.until(({ log, bolt }) => bolt.isDrawing || log.lastSeq > lastSeq);
    const timed = arrived.then(() => performance.now() - asked);
    await appliance.call(`/locks/${row.id}/unlock`, { reason: 'Benchmark' });
    unlocksMs.push(await timed);
    await door.until(({ bolt }) => !bolt.isDrawing);
    await pause(UNLOCK_EVERY_MS);
    peak = Math.max(peak, appliance.residentMegabytes());
    const underWay = receivers.filter(
      ({ state }) => state.received > 0 && state.isIntact === undefined,
    );
    mostAtOnce = Math.max(mostAtOnce, underWay.length);
  }
  const seconds = (performance.now() - began) / 1000;
  if (mostAtOnce < DEVICES) throw new Error(`only ${mostAtOnce} transfers ran at once`);
  if (!receivers.every(({ state }) => state.isIntact)) throw new Error('an image arrived damaged');

  report({
    name: `Extra memory for ${DEVICES} transfers of 2 MB at once`,
    value: peak - before,
    unit: 'MB',
    target: { under: 50 },
  });
  report({ name: 'They all take', value: seconds, unit: 's' });
  report({
    name: 'An unlock reaches its lock meanwhile, median',
    value: percentile(unlocksMs, 0.5),
    unit: 'ms',
  });
  report({
    name: `The same, longest of ${unlocksMs.length}`,
    value: Math.max(...unlocksMs),
    unit: 'ms',
    target: { under: 100 },
  });
  door.stop();
  for (const { client } of receivers) client.end(true);
  await appliance.stop();
}
