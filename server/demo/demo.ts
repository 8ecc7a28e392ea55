import { SimulatedPhone } from '../../simulator/carriers.ts';
import type { Appliance } from '../appliance.ts';
import type { Core } from '../core.ts';
import { anyAccountExists } from '../identity/first-administrator.ts';
import { randomPassword } from '../identity/passwords.ts';
import { Fatal } from '../system/fatal.ts';
import { readSetting, writeSetting } from '../system/settings.ts';
import { seedAccess } from './access.ts';
import { actAs } from './acting.ts';
import { seedAlarms } from './alarms.ts';
import { startCameras } from './cameras.ts';
import type { ReplayClock } from './clock.ts';
import { Crew } from './crew.ts';
import { commissionFleet } from './devices.ts';
import { type Door, doorsOf } from './doors.ts';
import { startEquipment } from './equipment.ts';
import { Life } from './live.ts';
import { startNotifications } from './notifications.ts';
import { seedOtherLocks, startOtherLocks } from './other-locks.ts';
import { startDemoPanel } from './panel.ts';
import { seedParameters, seedPresets } from './parameters.ts';
import { liveHistory } from './past/history.ts';
import { demoSignIns, givePassword, seedFavourites, seedPeople } from './people.ts';
import { seedEstate } from './seed.ts';
import { seedUpdates } from './updates.ts';

/** Invented openings must never get into a real journal, which cannot be edited afterwards. */
export function claimForDemo({ writes }: Core): Promise<void> {
  return writes.run(async (tx) => {
    if (await readSetting(tx.db, 'demo')) return;
    if (await anyAccountExists(tx.db)) {
      throw new Fatal(
        'this data folder holds a real installation; give the demo a folder of its own',
      );
    }
    await writeSetting(tx, 'demo', 'yes');
  });
}

/** Seeds the estate and lives its history on the first run, then keeps its simulated devices busy. */
export function startDemo(appliance: Appliance, host: string, clock: ReplayClock) {
  const begin = () => start(appliance, host, clock);
  return clock.isReplaying ? appliance.core.writes.withoutSyncing(begin) : begin();
}

async function start(appliance: Appliance, host: string, clock: ReplayClock) {
  const { reads, log } = appliance.core;
  const password = randomPassword();
  const hashing = appliance.identity.passwords.hash(password);
  const isNew = !(await reads.selectFrom('sites').select('id').limit(1).executeTakeFirst());
  const estate = isNew ? await seedEstate(appliance) : undefined;
  if (estate) await seedOtherLocks(appliance, estate);
  const passwordHash = await hashing;
  const people = estate && (await seedPeople(appliance, estate, passwordHash));
  await (people ? seedFavourites(appliance) : givePassword(appliance, passwordHash));
  const supervisor = await actAs(appliance, host, 'supervisor');
  const keyIds =
    estate && people && supervisor && (await seedAccess(supervisor, estate, people, Date.now()));
  if (estate && supervisor) await seedPresets(supervisor);

  const fleet = await commissionFleet(appliance, host);
  await fleet.connect();
  const doors = await doorsOf(appliance, fleet);
  const crew = new Crew(appliance);
  // What has been changed in a demo that is kept may stop its crew, and must not stop the demo.
  const report = (err: unknown) => log.warn({ err }, 'the demo’s keys and phone were refused');
  if (supervisor) await crew.equip(supervisor, host).catch(report);
  await servicePassiveLocks(appliance, host, doors).catch(report);
  const operator = clock.isReplaying && (await actAs(appliance, host, 'operator'));
  if (keyIds && supervisor && operator) {
    const cast = { appliance, clock, fleet, doors, crew, supervisor, operator };
    await liveHistory(cast, host, { keyIds, passwordHash });
  }

  clock.skipTo(Infinity);
  const notifications = await startNotifications(appliance, isNew);
  const life = new Life(appliance, fleet, doors, crew);
  await life.start();
  if (estate) await seedAlarms(appliance, estate);
  const equipment = await startEquipment(appliance, estate);
  clock.release();
  if (estate && supervisor) {
    await supervisor.signInAgain();
    await seedParameters(supervisor);
    await seedUpdates(supervisor);
  }
  const cameras = await startCameras(appliance, fleet, estate);
  const otherLocks = await startOtherLocks(appliance, host);
  if (estate) await appliance.insights.catchUp();
  return {
    deviceCount: equipment.installed.length + cameras.count,
    lockCount: fleet.locks.size + otherLocks.count,
    signIns: await demoSignIns(appliance, password),
    async startPanel(port?: number) {
      const fitter = await actAs(appliance, host, 'fitter');
      const parts = { fleet, crew, fitter, installed: equipment.installed };
      return startDemoPanel(appliance, parts, host, port);
    },
    stop() {
      life.stop();
      fleet.stop();
      otherLocks.stop();
      notifications.stop();
      return Promise.all([equipment.stop(), cameras.stop()]);
    },
  };
}

/** They learn the time from the fitter's phone. */
async function servicePassiveLocks(appliance: Appliance, host: string, doors: Door[]) {
  const fitter = await actAs(appliance, host, 'fitter');
  const phone = fitter && new SimulatedPhone(fitter);
  for (const { lock, quirks } of doors) if (quirks.passive) await phone?.service(lock);
}
