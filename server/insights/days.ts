import { isoTime } from '../system/iso-time.ts';
import type { Zone } from '../system/zone.ts';

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** A date, as YYYY-MM-DD, and its instants. It has 23 or 25 hours when the clocks change. */
export interface DaySpan {
  day: string;
  from: number;
  to: number;
}

const dateOf = (wallMs: number) => isoTime(wallMs).slice(0, 10);

export const dateAt = (zone: Zone, instant: number) => dateOf(instant + zone.offsetAt(instant));

export const addDays = (date: string, days: number) => dateOf(Date.parse(date) + days * DAY_MS);

export const daysApart = (first: string, last: string) =>
  (Date.parse(last) - Date.parse(first)) / DAY_MS;

/** The first of the month that is so many months on. */
export function monthStart(date: string, monthsLater = 0): string {
  const start = new Date(`${date.slice(0, 7)}-01`);
  return dateOf(start.setUTCMonth(start.getUTCMonth() + monthsLater));
}

export function daysBetween(zone: Zone, first: string, last: string): DaySpan[] {
  const days: DaySpan[] = [];
  const count = daysApart(first, last) + 1;
  for (let place = 0, from = zone.startOf(first); place < count; place++) {
    const to = zone.startOf(first, place + 1);
    days.push({ day: addDays(first, place), from, to });
    from = to;
  }
  return days;
}

/** The first and last of each run of instants that are no further apart than `gapMs`. */
export function clustersOf(times: number[], gapMs: number): [first: number, last: number][] {
  const clusters: [number, number][] = [];
  for (const time of Float64Array.from(times).sort()) {
    const latest = clusters.at(-1);
    if (latest && time - latest[1] <= gapMs) latest[1] = time;
    else clusters.push([time, time]);
  }
  return clusters;
}
