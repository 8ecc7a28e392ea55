import type { Core } from '../../core.ts';
import { ALWAYS, type Condition } from '../../db/expressions.ts';
import { breather, inParts } from '../../system/pacing.ts';
import { zoneNamed } from '../../system/zone.ts';
import { DAY_MS, type DaySpan, HOUR_MS } from '../days.ts';
import { layoutOf } from './keeper.ts';
import { narrowed, unpack } from './packing.ts';
import type { Series } from './series.ts';
import { Tally } from './tally.ts';

const DAYS_PER_QUERY = 32;

/** The sites that a question is about. */
export interface Population {
  /** By slot: true where every row counts, and false where only those do that meet `beyond`. */
  counted: (boolean | undefined)[];
  beyond: Condition | undefined;
}

interface Options {
  now: number;
  timeZone: string;
  /** No row is older. */
  earliest: number;
  /** Without it, only the tally's `byDay` means anything. */
  breaksDown: boolean;
}

function standing({ reads }: Core, series: Series, layout: string, first: number, last: number) {
  return reads
    .selectFrom('rollups')
    .select(['startsAt', 'until'])
    .where('series', '=', series.grid.section)
    .where('startsAt', '>=', first)
    .where('startsAt', '<=', last)
    .where('layout', '=', layout)
    .where('claim', 'is', null);
}

/** The whole hours of a day that is cut short, from the rollup of all of it. */
async function firstHours(core: Core, series: Series, timeZone: string, { from, to }: DaySpan) {
  const { grid, hourly } = series;
  const zone = zoneNamed(timeZone);
  if (hourly === undefined) return undefined;
  const rollup = await standing(core, series, layoutOf(series, timeZone), from, from)
    .select('detail')
    .executeTakeFirst();
  const offset = zone.offsetAt(from);
  // When the clocks go back, an hour comes twice.
  if (!rollup?.detail || rollup.until < to || offset !== zone.offsetAt(rollup.until - 1))
    return undefined;
  const until = to - ((to + offset) % HOUR_MS);
  const hours = ((until + offset) % DAY_MS) / HOUR_MS;
  const isKept = Array.from(
    { length: grid.size },
    (_, cell) => grid.memberOf(cell, hourly) < hours,
  );
  return { until, detail: narrowed(unpack(rollup.detail), isKept) };
}

/** Adds up days, from their rollups where those stand and from the raw rows elsewhere. */
export async function sumDays(
  core: Core,
  series: Series,
  { counted, beyond }: Population,
  days: DaySpan[],
  { now, timeZone, earliest, breaksDown }: Options,
): Promise<Tally> {
  const tally = new Tally(series, Array.from(counted, Boolean), days.length);
  const isWhole = counted.slice(1).every(Boolean);
  const needsDetail = breaksDown && !isWhole;
  const layout = layoutOf(series, timeZone);
  const breathe = breather();
  let reading: Promise<void> | undefined;
  /** One day at a time, on another thread, while the rollups of the days before are added up. */
  const readRaw = async (place: number, from: number, to: number) => {
    await reading;
    reading = series.read(core, { from, to, now, only: ALWAYS }, (slot, cell, amount) => {
      if (counted[slot]) tally.add(place, slot, cell, amount);
    });
    // Its failure is met where it is awaited.
    reading.catch(() => {});
  };

  const lived = [...days.entries()].filter(([, { to }]) => to > earliest).reverse();
  for (const part of inParts(lived, DAYS_PER_QUERY)) {
    const rollups = await standing(
      core,
      series,
      layout,
      part.at(-1)?.[1].from ?? 0,
      part[0]?.[1].from ?? 0,
    )
      .$if(needsDetail, (query) => query.select('detail'))
      .$if(breaksDown === isWhole, (query) => query.select('bySite'))
      .$if(isWhole, (query) => query.select('byCell'))
      .execute();
    for (const [place, day] of part) {
      const rollup = rollups.find(({ startsAt }) => startsAt === day.from);
      let rest = day.from;
      if (rollup && rollup.until <= day.to) {
        const { detail, bySite, byCell } = rollup;
        if (detail) tally.addDetail(place, unpack(detail));
        if (byCell) tally.addCells(place, unpack(byCell));
        if (bySite && byCell) tally.addSites(unpack(bySite));
        else if (bySite) tally.addCounted(place, unpack(bySite));
        rest = rollup.until;
      } else if (rollup) {
        const hours = await firstHours(core, series, timeZone, day);
        if (hours) tally.addDetail(place, hours.detail);
        rest = hours?.until ?? rest;
      }
      await (rest < day.to ? readRaw(place, rest, day.to) : breathe());
    }
  }
  await reading;

  if (beyond) {
    const whole = { from: days[0]?.from ?? 0, to: days.at(-1)?.to ?? 0, now, only: beyond };
    await series.read(core, whole, (slot, cell, amount, at) => {
      if (counted[slot] === false)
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
