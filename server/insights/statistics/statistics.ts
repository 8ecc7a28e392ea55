import type { ValuesOf } from '../../contract/fields.ts';
import {
  type Filters,
  placeFilters,
  type SectionName,
  type Statistics,
  type Sums,
  type statisticsFields,
} from '../../contract/statistics.ts';
import type { Core } from '../../core.ts';
import type { Viewer } from '../../identity/rights.ts';
import { isoTime } from '../../system/iso-time.ts';
import { zoneNamed } from '../../system/zone.ts';
import { DAY_MS, type DaySpan, HOUR_MS } from '../days.ts';
import type { Series } from '../rollups/series.ts';
import { sumDays } from '../rollups/summing.ts';
import type { Tally } from '../rollups/tally.ts';
import { amountsAt, byDimensions, byDistrict, bySite } from './breakdowns.ts';
import { cutAt, periodsOf } from './periods.ts';
import { populationOf } from './population.ts';
import { SERIES } from './series.ts';

export type Question = ValuesOf<typeof statisticsFields>;

export async function statisticsOf(
  core: Core,
  section: SectionName,
  { scope, language }: Viewer,
  question: Question,
): Promise<Statistics> {
  const series = SERIES[section];
  const { grid } = series;
  const moment = { now: core.clock.now(), timeZone: core.config.timeZone };
  const { now, timeZone } = moment;
  const { days, previous, cut } = periodsOf(question, zoneNamed(timeZone), now);
  const earlier = series.wholeDays ? previous : cutAt(previous, cut);
  const filter: Filters = {};
  for (const name of Object.keys(placeFilters) as (keyof typeof placeFilters)[])
    if (question[name]) filter[name] = question[name];

  const earliest = (await series.earliest(core)) ?? Infinity;
  const [began = 0, ended = 0] = [earlier[0]?.from, earlier.at(-1)?.to];
  const wellIn = began + Math.max(DAY_MS, (ended - began) / 10);
  const population = await populationOf(core, series, scope, filter);
  const [tally, before] = await Promise.all([
    sumDays(core, series, population, days, { ...moment, earliest, breaksDown: true }),
    question.compare
      ? sumDays(core, series, population, earlier, { ...moment, earliest, breaksDown: false })
      : null,
  ]);
  return {
    ...{ section, timeZone, asOf: isoTime(now), filter },
    ...sumsOf(series, tally, days, now),
    by: {
      ...byDimensions(grid, tally, language),
      district: await byDistrict(core, grid, tally, population.sites, language),
      site: await bySite(core, grid, tally, population.sites, !!question.allSites),
    },
    previous: before && { ...sumsOf(series, before, earlier, now), isPartial: earliest > wellIn },
  };
}

function sumsOf(
  { grid }: Series,
  { byDay }: Tally,
  days: DaySpan[],
  now: number,
): Sums<SectionName> {
  const width = grid.measures.length;
  const total = new Float64Array(width);
  for (const [place, amount] of byDay.entries()) (total[place % width] as number) += amount;
  const [{ day: firstDay = '', from = 0 } = {}, { day: lastDay = '', to = 0 } = {}] = [
    days[0],
    days.at(-1),
  ];
  const hours = (Math.min(to, now) - from) / HOUR_MS;
  return {
    period: { firstDay, lastDay, from: isoTime(from), to: isoTime(to), hours },
    total: amountsAt(grid, total, 0),
    days: days.map((span, place) => ({
      day: span.day,
      from: isoTime(span.from),
      to: isoTime(span.to),
      ...amountsAt(grid, byDay, place),
    })),
  };
}
