import type { Clock } from '../../drivers/clock.ts';
import { drift, timeOfDay } from '../../simulator/equipment/drift.ts';
import { Room } from '../../simulator/equipment/room.ts';
import type { EmulatedUnit } from '../../simulator/equipment/unit.ts';
import type { DemoDevice } from './equipment-plan.ts';
import { meterReadings } from './meters.ts';

export interface Installed {
  id: string;
  deviceNo: string;
  /** Known only in the run that adds it. */
  siteId: string;
  plan: DemoDevice;
  unit: EmulatedUnit;
}

/** Each air conditioner cools a room, which the sensors at its site share. */
export function world(installed: Installed[], clock: Clock) {
  const inRooms = new Set<EmulatedUnit>();
  const rooms = installed
    .filter(({ unit }) => unit.profile.kind === 'air-conditioner')
    .map(({ plan, unit }) => {
      const sensors = installed
        .filter(
          (other) =>
            other.plan.site === plan.site && ['sensor', 'fsu'].includes(other.unit.profile.kind),
        )
        .map((other) => other.unit);
      for (const one of [unit, ...sensors]) inRooms.add(one);
      return new Room(clock, unit, sensors, 31 + plan.site / 4);
    });
  const live = () => {
    for (const { plan, unit } of installed) {
      const metered = plan.load ? meterReadings(plan.load, clock.now()) : {};
      const cooled = inRooms.has(unit) ? ['temperature', 'supplyTemperature'] : [];
      drift(unit, clock.now(), [...cooled, ...Object.keys(metered)]);
      unit.set(metered);
    }
    for (const room of rooms) {
      room.outside = 26 + 6 * timeOfDay(clock.now());
      room.catchUp();
    }
  };
  return { rooms, live };
}
