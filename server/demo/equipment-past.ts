import type { Clock } from '../../drivers/clock.ts';
import { DeviceFault } from '../../drivers/equipment/fault.ts';
import { EmulatedUnit } from '../../simulator/equipment/unit.ts';
import type { Appliance } from '../appliance.ts';
import { RAW_HOURS } from '../contract/equipment.ts';
import { type Poll, storePolls } from '../equipment/readings/history.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS, midnightOf } from './calendar.ts';
import { type Installed, world } from './equipment-world.ts';
import { totalKwhAt } from './meters.ts';
import { DAYS } from './past/history.ts';

const READINGS_MS = 7 * DAY_MS;

export async function inventPast(appliance: Appliance, installed: Installed[]) {
  await inventEnergy(appliance, installed);
  await inventReadings(appliance, installed);
}

/** A total for each midnight gives each day its exact use. The live meter goes on from the last. */
function inventEnergy({ core, insights }: Appliance, installed: Installed[]) {
  const now = core.clock.now();
  const readings = installed.flatMap(({ id: deviceId, siteId, plan: { load } }) =>
    load
      ? Array.from({ length: DAYS + 1 }, (_, day) => {
          const at = midnightOf(now) - (DAYS - day) * DAY_MS;
          return { deviceId, siteId, at, kWh: totalKwhAt(load, at) };
        })
      : [],
  );
  return core.writes.run((tx) => insights.energy.note(tx, readings));
}

/** Twins of the units live through the week, and what they show is stored as polls would be. */
async function inventReadings({ core, equipment }: Appliance, installed: Installed[]) {
  const end = core.clock.now() - MINUTE_MS;
  let at = end - READINGS_MS;
  const clock: Clock = { now: () => at, elapsed: () => at, after: () => () => {} };
  const twins = installed.map((one) => ({
    ...one,
    unit: new EmulatedUnit(one.unit.profile, clock),
  }));
  const { live } = world(twins, clock);
  const polls: Poll[] = [];
  for (let stepMs = 0; at <= end; at += stepMs) {
    const hoursAgo = (end - at) / HOUR_MS;
    stepMs = (hoursAgo > RAW_HOURS ? 60 : hoursAgo > 24 ? 30 : 10) * MINUTE_MS;
    live();
    for (const { id, plan, unit } of twins) {
      const [from, until] = plan.gapHours ?? [plan.deadHours ?? -1, -1];
      if (hoursAgo <= from && hoursAgo >= until) continue;
      const samples = [...unit.values].map(([point, value]) => ({ point, value }));
      polls.push({ controllerId: id, at, goodForMs: 2 * stepMs, samples });
    }
  }
  await core.writes.run(({ db }) => storePolls(db, polls));
  // What is dead shows its last values with their age.
  for (const { id } of installed.filter(({ plan }) => plan.deadHours)) {
    const { at = end, samples = [] } =
      polls.findLast(({ controllerId }) => controllerId === id) ?? {};
    const { assignment, profile } = await equipment.polling.require(id);
    const heard = { ...assignment, profile, at, outcome: { samples }, online: true };
    equipment.recorder.note(heard);
    equipment.recorder.note({
      ...heard,
      at: at + MINUTE_MS,
      outcome: { fault: new DeviceFault('no-answer') },
      online: false,
    });
  }
  await equipment.recorder.flush();
}
