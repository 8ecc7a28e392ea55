import type { Cancel } from '../../drivers/clock.ts';
import type { EmulatedDevice, Line } from '../../simulator/dialects/device.ts';
import { EmulatedGenericLock, genericAddress } from '../../simulator/dialects/generic.ts';
import { EmulatedNuki } from '../../simulator/dialects/nuki.ts';
import { EmulatedBridge } from '../../simulator/dialects/zigbee2mqtt.ts';
import type { Appliance } from '../appliance.ts';
import { reissueSecrets } from '../devices/secrets.ts';
import { APPLIANCE } from '../identity/rights.ts';
import { everLessOften } from './pace.ts';
import { creatorFor, type Estate } from './seed.ts';

/** Its keypad is in use day and night. */
export const KEYPAD_SITE = 'Cangqian';
const NUKI_ID = '0DE30001';
const ZIGBEE_NAME = 'generator-room';
const GENERIC_ROOT = 'demo/yard-gate';
const KEYPAD_EVERY_MS = [5 * 60_000, 4 * 3_600_000] as const;
const VISIT_MS = { reach: 1500, stay: 7000 };

const LOCKS = {
  DEMONUKI1: { name: '值班室 Duty room', dialect: 'nuki', nukiId: NUKI_ID },
  DEMOZIGB1: { name: '油机房 Generator room', dialect: 'zigbee2mqtt', friendlyName: ZIGBEE_NAME },
  DEMOMQTT1: { name: '院门 Yard gate', dialect: 'generic', ...genericAddress(GENERIC_ROOT) },
};

export async function seedOtherLocks(appliance: Appliance, { sites }: Estate) {
  const siteId = sites.find(({ name }) => name.includes(KEYPAD_SITE))?.id;
  const common = { siteId, type: 'A1901', installState: 'in-service' };
  for (const [deviceNo, lock] of Object.entries(LOCKS))
    await creatorFor(appliance)('locks', { deviceNo, ...common, ...lock });
}

/** One lock of each other dialect, with someone who enters whenever it unlocks. One that has been changed in a demo that is kept may stay offline. */
export async function startOtherLocks({ core, devices, mqttPort: port }: Appliance, host: string) {
  const { clock, reads, log } = core;
  const rows = await reads
    .selectFrom('locks')
    .select('id')
    .where('deviceNo', 'in', Object.keys(LOCKS))
    .where('deletedAt', 'is', null)
    .where('status', '=', 'activated')
    .execute();
  const ids = rows.map(({ id }) => id);
  const activities = new Set<Cancel>();
  const later = (delayMs: number, step: () => void) => {
    const cancel = clock.after(delayMs, () => activities.delete(cancel) && step());
    activities.add(cancel);
  };
  const emulate = (line: Line): EmulatedDevice => {
    if (line.deviceNo === 'DEMOMQTT1') return new EmulatedGenericLock(line, GENERIC_ROOT, clock);
    if (line.deviceNo === 'DEMOZIGB1')
      return new EmulatedBridge(line, 'zigbee2mqtt', [ZIGBEE_NAME], clock);
    const nuki = new EmulatedNuki(line, NUKI_ID, clock);
    activities.add(everLessOften(clock, KEYPAD_EVERY_MS, () => nuki.openBy('keypad')));
    return nuki;
  };

  const issued = await reissueSecrets(core, devices.links, APPLIANCE, ids);
  const emulated = issued.map(({ deviceNo, secret }) => emulate({ host, port, deviceNo, secret }));
  for (const door of emulated.flatMap(({ mechanisms }) => mechanisms))
    door.watch((part) => {
      if (part !== 'bolt' || door.bolt !== 'unlocked') return;
      later(VISIT_MS.reach, () => door.moveDoor(true));
      later(VISIT_MS.stay, () => door.moveDoor(false));
    });
  for (const device of emulated)
    await device.connect().catch((err) => log.warn({ err }, 'a demo lock was refused'));
  return {
    count: emulated.length,
    stop() {
      for (const cancel of activities) cancel();
      for (const device of emulated) device.stop();
    },
  };
}
