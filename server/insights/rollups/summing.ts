import type { Core } from '../../core.ts';
import { ALWAYS, type Condition } from '../../db/expressions.ts';
import { breather, inParts } from '../../system/pacing.ts';
import { type Zone, zoneNamed } from '../../system/zone.ts';
import { DAY_MS, type DaySpan, HOUR_MS } from '../days.ts';
import { layoutOf } from './keeper.ts';
import { narrowed, unpack } from './packing.ts';
import type { Series } from './series.ts';
import { Tally } from './tally.ts';

const DAYS_PER_QUERY = 16;

/** All of such a site's rows count. Of one that is only named, those count that meet `beyond`. */
export const [COUNTED, NAMED] = [1, 2];

/** The sites that a question is about. */
export interface Population {
  /** By slot. */
  standing: Uint8Array;
  beyond: Condition | undefined;
}

/** The rollups that stand for these days, by their start. */
async function rollupsOf({ reads }: Core, series: Series, timeZone: string, days: DaySpan[]) {
  const rows = await reads
    .selectFrom('rollups')
    .select(['startsAt', 'until', 'keys', 'amounts'])
    .$narrowType<{ keys: Uint8Array; amounts: Uint8Array }>()
    .where('series', '=', series.grid.section)
    .where('startsAt', '>=', days[0]?.from ?? 0)
    .where('startsAt', '<=', days.at(-1)?.from ?? 0)
    .where('layout', '=', layoutOf(series, timeZone))
    .where('claim', 'is', null)
    .execute();
  return new Map(
    rows.map(({ startsAt, until, keys, amounts }) => [
      startsAt,
      { until, packed: unpack(keys, amounts) },
    ]),
  );
}

type Rollup = Awaited<ReturnType<typeof rollupsOf>> extends Map<number, infer One> ? One : never;

/** As much of a day's rollup as lies before `to`, where that can be told. */
function usablePart(
  { grid, hourly }: Series,
  rollup: Rollup | undefined,
  { from, to }: DaySpan,
  zone: Zone,
) {
  if (!rollup || rollup.until <= to) return rollup;
  const offset = zone.offsetAt(from);
  // When the clocks go back, an hour comes twice.
  if (hourly === undefined || offset !== zone.offsetAt(rollup.until - 1)) return undefined;
  const until = to - ((to + offset) % HOUR_MS);
  const hours = ((until + offset) % DAY_MS) / HOUR_MS;
  const isKept = Array.from(
    { length: grid.size },
    (_, cell) => grid.memberOf(cell, hourly) < hours,
  );
  return { until, packed: narrowed(rollup.packed, isKept) };
}

/** Adds up days, from their rollups where those stand and from the raw rows elsewhere. */
export async function sumDays(
  core: Core,
  series: Series,
  { standing, beyond }: Population,
  days: DaySpan[],
  { now, timeZone }: { now: number; timeZone: string },
): Promise<Tally> {
  const { reads } = core;
  const tally = new Tally(series, standing.length, days.length);
  const earliest = (await reads.executeQuery(series.earliest(reads))).rows[0]?.at ?? Infinity;
  const breathe = breather();
  const readRaw = (place: number, from: number, to: number) =>
    series.read(core, { from, to, now, only: ALWAYS }, (slot, cell, amount) => {
      if (standing[slot] === COUNTED) tally.add(place, slot, cell, amount);
    });

  // The last day first, so that its raw rows are read on another thread while the rest is added up.
  const lived = [...days.entries()].filter(([, { to }]) => to > earliest);
  let reading: Promise<void> | undefined;
  for (const part of inParts(lived, DAYS_PER_QUERY).reverse()) {
    const rollups = await rollupsOf(
      core,
      series,
      timeZone,
      part.map(([, day]) => day),
    );
    for (const [place, day] of part.reverse()) {
      const rollup = usablePart(series, rollups.get(day.from), day, zoneNamed(timeZone));
      if (rollup) tally.addPacked(place, rollup.packed, standing);
      const rest = rollup?.until ?? day.from;
      if (rest < day.to) {
        await reading;
        reading = readRaw(place, rest, day.to);
        // Its failure is met where it is awaited.
        reading.catch(() => {});
      }
      await breathe();
    }
  }
  await reading;

  if (beyond) {
    const whole = { from: days[0]?.from ?? 0, to: days.at(-1)?.to ?? 0, now, only: beyond };
    await series.read(core, whole, (slot, cell, amount, at) => {
      if (standing[slot] === NAMED)
        tally.add(
          days.findLastIndex(({ from }) => from <= at),
          slot,
          cell,
          amount,
        );
    });
  }
  return tally;
}
