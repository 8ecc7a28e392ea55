import type { Day, SectionName } from '../../../server/contract/statistics.ts';

const MOST_DAYS = 92;
const MOST_DAYS_IN_WEEKS = 420;

/** Days that are drawn as one, added up. */
export type Bucket<Name extends SectionName> = Day<Name> & { lastDay: string };

function merged<Name extends SectionName>([first, ...rest]: Day<Name>[]): Bucket<Name> | undefined {
  if (!first) return undefined;
  const last = rest.at(-1) ?? first;
  const sums = Object.entries(first).map(([name, value]) => [
    name,
    typeof value === 'number'
      ? rest.reduce((sum, day) => sum + Number(day[name as keyof typeof day]), value)
      : value,
  ]);
  return { ...Object.fromEntries(sums), to: last.to, lastDay: last.day };
}

/** By day, by week or by month, whichever can be told apart. The period before is cut at the same places. */
export function bucketsOf<Name extends SectionName>(days: Day<Name>[], before: Day<Name>[] = []) {
  const size: 'day' | 'week' | 'month' =
    days.length <= MOST_DAYS ? 'day' : days.length <= MOST_DAYS_IN_WEEKS ? 'week' : 'month';
  const begins = (day: string) =>
    size === 'day' || (size === 'week' ? new Date(day).getUTCDay() === 1 : day.endsWith('-01'));
  const starts = days.flatMap(({ day }, place) => (place === 0 || begins(day) ? place : []));
  const cut = (all: Day<Name>[]) =>
    starts.map((start, place) => merged(all.slice(start, starts[place + 1] ?? days.length)));
  return {
    size,
    buckets: cut(days).filter((bucket) => bucket !== undefined),
    earlier: cut(before),
  };
}
