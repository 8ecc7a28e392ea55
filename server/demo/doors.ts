import type { Fleet } from '../../simulator/fleet.ts';
import type { LockHost } from '../../simulator/lock-host.ts';
import type { Appliance } from '../appliance.ts';
import { type DemoSite, isPriority, type Quirks } from './estate.ts';
import { demoLocks } from './seed.ts';

/** A simulated lock, with its place in the estate and its rows. */
export interface Door {
  id: string;
  siteId: string;
  deviceNo: string;
  site: DemoSite;
  quirks: Quirks;
  lock: LockHost;
}

export async function doorsOf({ core }: Appliance, fleet: Fleet): Promise<Door[]> {
  const rows = await core.reads
    .selectFrom('locks')
    .select(['id', 'deviceNo', 'siteId'])
    .where('deletedAt', 'is', null)
    .execute();
  return demoLocks().flatMap((planned) => {
    const { id, siteId } = rows.find(({ deviceNo }) => deviceNo === planned.deviceNo) ?? {};
    const lock = fleet.locks.get(planned.deviceNo);
    return id && siteId && lock ? { ...planned, id, siteId, lock } : [];
  });
}

/** Technicians go there on their own rounds, with no order. */
export const isOnRounds = ({ site, quirks }: Door) => !isPriority(site) && !quirks.isNew;

export const busynessOf = ({ site, quirks }: Door) =>
  quirks.passive ? 0.2 : (site.busyness ?? 1) / site.locks.length;

export const isShut = ({ lock: { firmware } }: Door) =>
  firmware.bolt.state === 'locked' && !firmware.bolt.doorOpen && !firmware.bolt.obstructed;
