import { LOST_KEY, LOST_KEY_LOCKS } from '../access.ts';
import { DAY_MS } from '../calendar.ts';
import { metresApart } from '../crew.ts';
import type { Door } from '../doors.ts';
import type { Story } from './history.ts';

/** Percent. */
const BATTERY_LOSS_PER_DAY = 2.1;
const FLAPS = 8;

/** The few things in the demo's past that should not have happened. */
export function planAnomalies(story: Story, keyIds: Map<string, string>) {
  planQuirks(story);
  planOddOpenings(story);
  planCopiedKey(story);
  planLostEvents(story);
  planLostKey(story, keyIds);
}

/** A mains-fed lock's battery is soon full again, so one that is worn is put back to its level. */
export function wearBattery({ lock, quirks: { wornTo } }: Door, msAgo: number) {
  if (wornTo === undefined) return;
  lock.act((firmware) => {
    firmware.sensors.battery = Math.min(100, wornTo + (BATTERY_LOSS_PER_DAY * msAgo) / DAY_MS);
    firmware.announce();
  });
}

function planQuirks({ stage, visits, orders, mishaps, outages }: Story) {
  const { doors, crew } = stage.cast;
  for (const [place, door] of doors.filter(({ quirks }) => quirks.brokenInto).entries())
    stage.plan(stage.on(3 + 38 * place, 19.4), () => mishaps.breakIn(door));

  const byHand = async () => {
    for (const door of doors) {
      const method = door.quirks.byHand;
      if (!method) continue;
      stage.quietly(door, (firmware) => firmware.drawByHand(method));
      visits.enter(door);
    }
  };
  const handled = stage.door(({ quirks }) => quirks.byHand);
  stage.plan(stage.on(2, 9), () => orders.routine(handled, byHand));

  const slow = stage.door(({ quirks }) => quirks.clockAheadMs);
  const openWithWrongClock = async () => {
    const key = crew.keys.get('DEMOKEY1');
    if (key) await crew.sync(key);
    await stage.settle();
    // Its pass would not yet be good by that clock, which goes wrong while the bolt moves.
    stage.quietly(slow, (firmware) => key?.open(firmware));
    stage.quietly(slow, (firmware) => firmware.shiftClock(slow.quirks.clockAheadMs ?? 0));
    visits.enter(slow);
    await stage.report(slow);
  };
  stage.plan(stage.on(1, 10), () => orders.routine(slow, openWithWrongClock));

  const flapping = stage.door(({ quirks }) => quirks.flaps);
  for (let flap = 0; flap < FLAPS; flap++)
    stage.plan(stage.hoursAgo(1 + flap + stage.chance.between(0, 0.5)), () =>
      outages.interrupt([flapping], stage.chance.between(0.05, 0.2)),
    );
}

/** Two in the night, and two at rooms for which no order was running. */
function planOddOpenings({ stage, visits, orders }: Story) {
  for (const [name, daysAgo, hour, method] of [
    ['Banshan', 9, 2.3, 'key'],
    ['Xinjie', 4, 23.6, 'bluetooth'],
  ] as const) {
    const door = stage.doorAt(name);
    stage.plan(stage.on(daysAgo, hour), () =>
      visits.open(door, orders.technicianFor(door), method, 25),
    );
  }
  for (const [name, daysAgo, hour] of [
    ['Wulin', 6, 7.4],
    ['Shixin', 11, 7.7],
  ] as const)
    stage.plan(stage.on(daysAgo, hour), () =>
      visits.command(stage.doorAt(name), stage.cast.operator, 'remote'),
    );
}

/** One key opens both ends of a district within minutes. */
function planCopiedKey({ stage, visits, orders }: Story) {
  const [here, there] = [stage.doorAt('Xianlin'), stage.doorAt('Anxi')];
  const technician = orders.technicianFor(here);
  const minutesAt300KmH = metresApart(here.site, there.site) / 5000;
  stage.plan(stage.on(5, 21.2), async () => {
    await visits.open(here, technician, 'key', 12);
    stage.after(minutesAt300KmH, () => visits.open(there, technician, 'key', 9));
  });
}

/** Two events go missing on the way, and a power cut takes the link before they can be asked for. */
function planLostEvents({ stage, outages, desk }: Story) {
  const door = stage.door(({ quirks, site }) => quirks.goesOffline && site.type === 'cross-box');
  stage.plan(stage.hoursAgo(6.5), async () => {
    await stage.report(door);
    stage.quietly(door, (firmware) => {
      const { log } = firmware;
      for (const boxOpen of [true, false]) firmware.senseSurroundings({ boxOpen });
      log.acknowledge(log.lastSeq - 1, log.lastSeq);
      firmware.senseSurroundings({ primaryFeed: false, backupFeed: false });
    });
    await outages.cut([door], { unheard: true });
    outages.whenAlarmed(async () => {
      const { ids } = await desk.notice([door]);
      stage.after(9, () => desk.acknowledge(ids));
    });
  });
}

/** Someone finds a key that is already reported lost. It opens only the door that has not heard. */
function planLostKey({ stage, visits, outages }: Story, keyIds: Map<string, string>) {
  const { crew, supervisor } = stage.cast;
  const key = crew.keys.get(LOST_KEY);
  const [online, cutOff] = LOST_KEY_LOCKS.map((deviceNo) => stage.door(deviceNo));
  if (!key || !online || !cutOff) return;
  stage.plan(stage.hoursAgo(12), () => crew.sync(key));
  stage.plan(stage.hoursAgo(4.5), () => outages.cut([cutOff]));
  stage.plan(stage.hoursAgo(4), () => {
    crew.keys.delete(LOST_KEY);
    return supervisor.perform('/keys/:id/report-lost', {}, keyIds.get(LOST_KEY));
  });
  stage.plan(stage.hoursAgo(3), () => visits.present(online, key));
  stage.plan(stage.hoursAgo(2.5), () => visits.present(cutOff, key));
  stage.plan(stage.hoursAgo(1), () => outages.restore([cutOff]));
}
