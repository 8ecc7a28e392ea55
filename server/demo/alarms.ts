import type { Appliance } from '../appliance.ts';
import { isoTime } from '../system/iso-time.ts';
import { DAY_MS } from './calendar.ts';
import { creatorFor, type Estate } from './seed.ts';

const RULES = [
  {
    name: '机房过热 Room too hot',
    point: 'temperature',
    comparison: 'above',
    limit: 36,
    hysteresis: 2,
    delayS: 20,
    level: 'major',
  },
  {
    name: '直流欠压 DC voltage low',
    point: 'dcVoltage',
    comparison: 'below',
    limit: 47,
    hysteresis: 1,
    delayS: 60,
    level: 'critical',
  },
  {
    name: '电池容量低 Battery running down',
    point: 'stateOfCharge',
    comparison: 'below',
    limit: 30,
    hysteresis: 5,
  },
];

/** Threshold rules, and a planned window. */
export async function seedAlarms(appliance: Appliance, estate: Estate) {
  const create = creatorFor(appliance);
  const now = appliance.core.clock.now();
  for (const rule of RULES) await create('alarm-rules', rule);
  await create('maintenance-windows', {
    name: '更换蓄电池 Battery change',
    siteId: estate.sites[0]?.id,
    startsAt: isoTime(now + DAY_MS),
    endsAt: isoTime(now + 1.2 * DAY_MS),
  });
}
