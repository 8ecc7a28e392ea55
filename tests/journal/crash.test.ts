import { expect, test } from 'vitest';
import { serve, verify } from '../support/cli.ts';
import { journalOf, temporaryFolder } from '../support/folders.ts';
import { connectPlainLock } from '../support/plain-lock.ts';

const LOCKS = 10;
const IN_FLIGHT = 8;

test('after each SIGKILL during ingest, every acknowledged event is there exactly once and verify passes', async () => {
  const folder = temporaryFolder();
  let appliance = await serve(folder);
  const admin = await appliance.anonymous.signIn();
  const locks = [];
  for (let count = 0; count < LOCKS; count++)
    locks.push({ ...(await admin.addLock()), lastSeq: 0, unacknowledged: new Set() });
  const acknowledged = new Set();
  const ts = Date.now();
  const stored = () =>
    journalOf(folder, 'lock.event').map(({ body }) => `${body.deviceNo}/${body.event.seq}`);

  const send = async (device, lock, seq) => {
    lock.unacknowledged.add(seq);
    await device.event(seq, seq % 2 ? 'unlocked' : 'locked', { ts });
    lock.unacknowledged.delete(seq);
    acknowledged.add(`${lock.deviceNo}/${seq}`);
  };
  const reconnect = async (lock) => {
    const device = await connectPlainLock(appliance.mqttPort, lock);
    await Promise.all([...lock.unacknowledged].map((seq) => send(device, lock, seq)));
    return device;
  };

  for (const killAfter of [300, 1111, 1517, 2903]) {
    const devices = await Promise.all(locks.map(reconnect));
    const closed = devices.map(
      ({ client }) => new Promise((resolve) => client.once('close', resolve)),
    );
    const killed = appliance;
    const keepSending = async (device, lock) => {
      while (device.client.connected) {
        await send(device, lock, ++lock.lastSeq);
        if (acknowledged.size >= killAfter) killed.stop('SIGKILL');
      }
    };
    for (const [index, device] of devices.entries()) {
      for (let lane = 0; lane < IN_FLIGHT; lane++)
        keepSending(device, locks[index]).catch(() => {});
    }
    await Promise.all(closed);
    await killed.stop('SIGKILL');
    expect(locks.some(({ unacknowledged }) => unacknowledged.size > 0)).toBe(true);

    appliance = await serve(folder);
    const found = new Set(stored());
    expect([...acknowledged].filter((event) => !found.has(event))).toEqual([]);
    expect(stored()).toHaveLength(found.size);
    expect(await verify(folder)).toMatchObject({ code: 0 });
  }

  await Promise.all(locks.map(reconnect));
  expect(stored().sort()).toEqual([...acknowledged].sort());
  const reader = await appliance.anonymous.signIn();
  for (const { id, lastSeq } of locks) {
    expect((await reader.read(`/open-records?lockId=${id}`)).total).toBe(Math.ceil(lastSeq / 2));
    expect((await reader.read(`/open-records?lockId=${id}&status=closed`)).total).toBe(
      Math.floor(lastSeq / 2),
    );
  }
  expect(await reader.list('/event-gaps')).toEqual([]);
}, 120_000);
