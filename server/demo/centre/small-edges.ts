import type { Clock } from '../../../drivers/clock.ts';
import { Fleet, type FleetMember } from '../../../simulator/fleet.ts';
import type { Appliance } from '../../appliance.ts';
import { reissueSecrets } from '../../devices/secrets.ts';
import { APPLIANCE } from '../../identity/rights.ts';
import { TIME_ZONE } from '../districts.ts';
import { creatorFor } from '../seed.ts';
import { type Setting, startNode } from './nodes.ts';

const DOORS = ['前门 Front door', '后门 Back door'];

export interface SmallEdge {
  name: string;
  folder: string;
  district: string;
  lockPrefix: string;
  sites: [code: string, name: string, longitude: number, latitude: number][];
}

/** Each has a site with the code DEMO-HUB, which clash at the centre. */
export const SILENT_EDGE: SmallEdge = {
  name: '临安 Lin’an',
  folder: 'edge-linan',
  district: '临安区 Lin’an',
  lockPrefix: 'DEMOLA',
  sites: [
    ['DEMO-HUB', '锦城机房 Jincheng', 119.724, 30.234],
    ['DEMO-LA-2', '青山湖机房 Qingshan Lake', 119.81, 30.255],
  ],
};

export const LIVE_EDGE: SmallEdge = {
  name: '富阳 Fuyang',
  folder: 'edge-fuyang',
  district: '富阳区 Fuyang',
  lockPrefix: 'DEMOFY',
  sites: [
    ['DEMO-HUB', '富春机房 Fuchun', 119.96, 30.049],
    ['DEMO-FY-2', '新登机房 Xindeng', 119.735, 29.972],
  ],
};

/** An appliance with a few simulated locks, which has not joined yet. */
export async function startSmallEdge(setting: Setting, plan: SmallEdge, clock: Clock) {
  const { appliance, admin } = await startNode(setting, plan.folder, { clock });
  let fleet: Fleet | undefined;
  // The appliance first, or its last word to the centre would be that its locks are offline.
  const stop = () => appliance.stop().finally(() => fleet?.stop());
  try {
    const anySite = appliance.core.reads.selectFrom('sites').select('id').limit(1);
    if (!(await anySite.executeTakeFirst())) await seed(appliance, plan);
    fleet = new Fleet(await membersOf(appliance, plan, setting.host), [], clock);
    await fleet.connect();
    fleet.liven();
    return { admin, lockCount: fleet.locks.size, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function seed(appliance: Appliance, { district, lockPrefix, sites }: SmallEdge) {
  const create = creatorFor(appliance);
  const districtId = await create('districts', { name: district });
  for (const [index, [code, name, longitude, latitude]] of sites.entries()) {
    const place = { longitude, latitude, districtId, timeZone: TIME_ZONE };
    const siteId = await create('sites', { code, name, type: 'server-room', ...place });
    for (const [door, doorName] of DOORS.entries())
      await create('locks', {
        ...{ deviceNo: `${lockPrefix}${index + 1}${door + 1}`, name: doorName },
        ...{ type: 'A1901', siteId, installState: 'in-service' },
      });
  }
}

/** Simulated locks keep nothing between runs, so each gets a new secret and its next epoch. */
async function membersOf(appliance: Appliance, { lockPrefix }: SmallEdge, host: string) {
  const { core, devices, mqttPort: port, trustedKey } = appliance;
  const locks = await core.reads
    .selectFrom('locks')
    .leftJoin('lock_states', 'lock_states.lockId', 'locks.id')
    .select(['id', 'deviceNo', 'stateEpoch'])
    .where('deviceNo', 'like', `${lockPrefix}%`)
    .where('deletedAt', 'is', null)
    .where('status', '=', 'activated')
    .execute();
  const members: FleetMember[] = [];
  for (const { id, deviceNo, stateEpoch } of locks) {
    const [issued] = await reissueSecrets(core, devices.links, APPLIANCE, [id]);
    const own = { deviceNo, secret: issued?.secret ?? '', epoch: (stateEpoch ?? 0) + 1 };
    members.push({ host, port, trustedKey, type: 'A1901', ...own });
  }
  return members;
}
