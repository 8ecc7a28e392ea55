import { MAX_PASS_HOURS } from '../contract/resources/authorizations.ts';
import { DAY_MS } from '../identity/sessions.ts';
import { isoTime } from '../system/iso-time.ts';
import type { Acting } from './acting.ts';
import { DISTRICTS } from './districts.ts';
import { isPriority } from './estate.ts';
import { type People, TECHNICIANS } from './people.ts';
import { type Estate, REMARK } from './seed.ts';

/** By key number: the user name of its holder. */
export const KEYS: Record<string, string | undefined> = {
  DEMOKEY1: 'contractor',
  DEMOKEY2: 'fitter',
  DEMOKEY3: 'inspector',
  DEMOKEY4: undefined,
  ...Object.fromEntries(TECHNICIANS.map(({ keyNo, username }) => [keyNo, username])),
};

export const LOST_KEY = 'DEMOKEY3';
/** Where it is tried: the first has heard that it is lost, and the second has not. */
export const LOST_KEY_LOCKS = ['DEMO0011', 'DEMO0091'];

/** The supervisor registers the keys and grants tasks that outlast `present`. Returns the keys' ids by number. */
export async function seedAccess(
  supervisor: Acting,
  { sites, districtIds }: Estate,
  people: People,
  present: number,
) {
  const keyIds = new Map<string, string>();
  for (const [deviceNo, holder] of Object.entries(KEYS)) {
    const technician = TECHNICIANS.find(({ username }) => username === holder);
    const { id } = await supervisor.perform('/keys', {
      deviceNo,
      model: '模拟钥匙 Simulated key',
      districtId: districtIds.get(
        holder === 'contractor' ? 'binjiang' : (technician?.district ?? ''),
      ),
      holderId: holder && people.get(holder),
      remark: REMARK,
    });
    keyIds.set(deviceNo, id);
  }
  const grant = (name: string, holder: string, where: string[], days: number, terms = {}) =>
    supervisor.perform('/authorizations', {
      name,
      userIds: [people.get(holder)],
      siteIds: sites.filter(({ district }) => where.includes(district)).map(({ id }) => id),
      endsAt: isoTime(present + days * DAY_MS),
      remark: REMARK,
      ...terms,
    });
  await grant('滨江代维 Binjiang maintenance', 'contractor', ['binjiang'], 90);
  await grant('西湖余杭装维 Xihu and Yuhang fitting', 'fitter', ['xihu', 'yuhang'], 45);
  await grant('消防巡检 Fire inspection', 'inspector', ['xihu', 'yuhang'], 30, {
    byScan: false,
    byBluetooth: false,
    passHours: 72,
  });
  await grant('工作日抄表 Weekday meter reading', 'fitter', ['binjiang'], 60, {
    hours: 'Mon-Fri 08:00-18:00',
  });
  await grant('光缆抢修 Cable repair', 'fitter', [], 14, {
    siteIds: sites.filter(({ locks }) => locks[0]?.sleepS).map(({ id }) => id),
  });
  await grant('蓄电池更换 Battery replacement', 'contractor', ['xihu'], 3);
  for (const [district, { name }] of Object.entries(DISTRICTS)) {
    const team = TECHNICIANS.filter((technician) => technician.district === district);
    const ordinary = sites.filter((site) => site.district === district && !isPriority(site));
    await grant(name.replace(/ (.*)/, '日常维护 $1 routine upkeep'), '', [], 275, {
      userIds: team.map(({ username }) => people.get(username)),
      siteIds: ordinary.map(({ id }) => id),
      passHours: MAX_PASS_HOURS,
    });
  }
  return keyIds;
}
