import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { CABINET_PRESET, ROOM_PRESET } from '../parameters/presets.ts';
import type { Acting } from './acting.ts';
import { demoLocks, REMARK } from './seed.ts';

const LOOPBACK = '127.0.0.1';

async function closedPort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

type DemoLock = ReturnType<typeof demoLocks>[number];

async function syncerFor(supervisor: Acting) {
  const { items } = await supervisor.call<{ items: { id: string; deviceNo: string }[] }>(
    'GET',
    '/parameter-devices?pageSize=500',
  );
  return (configurationId: string, takes: (lock: DemoLock) => unknown) => {
    const numbers = demoLocks()
      .filter(takes)
      .map(({ deviceNo }) => deviceNo);
    const ids = items.filter(({ deviceNo }) => numbers.includes(deviceNo)).map(({ id }) => id);
    return supervisor.call('POST', '/parameter-devices/sync', { ids, configurationId });
  };
}

/** The presets for most devices, which their past is then lived by. */
export async function seedPresets(supervisor: Acting) {
  const sync = await syncerFor(supervisor);
  const takesPreset = ({ site, quirks }: DemoLock) =>
    !quirks.isNew && !quirks.goesOffline && !site.secondApproval;
  await sync(ROOM_PRESET, (lock) => takesPreset(lock) && lock.site.type === 'server-room');
  await sync(CABINET_PRESET, (lock) => takesPreset(lock) && lock.site.type === 'cross-box');
  await supervisor.call('POST', '/parameter-devices/sync?type=gateway', {
    all: true,
    configurationId: CABINET_PRESET,
  });
}

/** One lock that is offline, one site whose configuration was edited since, and one mistyped centre. */
export async function seedParameters(supervisor: Acting) {
  const add = async (name: string, nameEn: string, settings: object) => {
    const row = { name, nameEn, remark: REMARK, highTemperature: 45, lowBattery: 20, ...settings };
    return (await supervisor.call('POST', '/parameter-configurations', row)).id;
  };
  const sync = await syncerFor(supervisor);
  await sync(CABINET_PRESET, ({ site, quirks }) => quirks.goesOffline && site.type === 'cross-box');

  const core = await add('演示核心机房', 'Demo core room', { doorOpenTimeoutMin: 5 });
  await sync(core, ({ site }) => site.secondApproval);
  await supervisor.call('PATCH', `/parameter-configurations/${core}`, { highTemperature: 35 });

  const mistyped = { centreHost: LOOPBACK, centrePort: await closedPort() };
  const newest = demoLocks().findLast(({ quirks }) => quirks.isNew);
  await sync(
    await add('演示错误中心地址', 'Demo wrong centre', mistyped),
    ({ deviceNo }) => deviceNo === newest?.deviceNo,
  );
}
