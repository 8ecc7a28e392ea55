import { declaredId } from '../../drivers/profiles/model.ts';
import type { EmulatedUnit } from './unit.ts';

const HOUR_MS = 3_600_000;
/** Meters count from here, so that they only rise however often the simulator starts. */
const METERS_FITTED = Date.UTC(2026, 0);
const MEAN_LOAD_KW = 1.9;

/** By unit: the share of its usual value by which a measurement follows the day, and its noise. */
const SWINGS: Record<string, [daily: number, noise: number]> = {
  V: [-0.004, 0.001],
  A: [0.12, 0.02],
  W: [0.12, 0.02],
  Hz: [0, 0.001],
  '°C': [0.06, 0.004],
  '%': [-0.05, 0.004],
};

/** From -1 in the small hours to 1 in the afternoon, in China. */
export const timeOfDay = (now: number) => Math.sin((2 * Math.PI * (now / HOUR_MS - 1)) / 24);

/** Sets a unit's measurements to what they might be at `now`. Its states, settings and `except` stay. */
export function drift(unit: EmulatedUnit, now: number, except: string[] = []) {
  const changes: Record<string, number> = {};
  const declared = new Map(unit.profile.points.map((point) => [point.id, point]));
  for (const point of unit.values.keys()) {
    const id = declaredId(point);
    const { example = 0, unit: measure = '', setting } = declared.get(id) ?? {};
    const usual = [example].flat()[Number(point.slice(id.length + 1) || 1) - 1] ?? 0;
    const [daily, noise] = SWINGS[measure] ?? [];
    if (setting || usual === 0 || except.includes(point)) continue;
    if (measure === 'kWh')
      changes[point] = usual + (MEAN_LOAD_KW * Math.max(0, now - METERS_FITTED)) / HOUR_MS;
    else if (daily !== undefined && noise !== undefined && usual !== 100)
      changes[point] = usual * (1 + daily * timeOfDay(now) + noise * (2 * Math.random() - 1));
  }
  const decimals = (value: number) => (Math.abs(value) < 10 ? 2 : 1);
  unit.set(
    Object.fromEntries(
      Object.entries(changes).map(([point, value]) => [
        point,
        Number(value.toFixed(decimals(value))),
      ]),
    ),
  );
}
