import { setTimeout as pause } from 'node:timers/promises';
import { percentile } from '../bench/report.ts';
import type { Random } from './seeded-random.ts';
import { Trial } from './trial.ts';

const LOCKS = 500;
const SAMPLES = 120;
/** The last quarter's median may be this much above the second's. The first warms up. */
const FLAT = 1.1;

export async function soak(data: string, random: Random, minutes: number) {
  const trial = await Trial.begin(data, random, LOCKS);
  const series = { MB: [] as number[], handles: [] as number[] };
  trial.load.start();
  for (let sample = 0; sample < SAMPLES; sample++) {
    await pause((minutes * 60_000) / SAMPLES);
    series.MB.push(Math.round(trial.appliance.residentMegabytes()));
    series.handles.push(trial.appliance.openHandles());
    // A leak for each connection shows only if they come and go.
    for (const lock of trial.locks.filter(() => random(10) === 0)) lock.restart().catch(() => {});
  }
  const courses = Object.entries(series).map(([unit, values]) => {
    const quarters = [0, 1, 2, 3].map((n) =>
      percentile(values.slice((n * SAMPLES) / 4, ((n + 1) * SAMPLES) / 4), 0.5),
    );
    const course = `${quarters.join(', ')} ${unit}`;
    if (Number(quarters[3]) > FLAT * Number(quarters[1])) throw new Error(`it grew: ${course}`);
    return course;
  });
  return `by quarter of ${minutes} minutes, ${courses.join(' and ')}; ${await trial.end()}`;
}
