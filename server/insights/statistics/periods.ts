import { MAX_PERIOD_DAYS, type Preset } from '../../contract/statistics.ts';
import { text } from '../../contract/text.ts';
import { invalidField } from '../../http/api-error.ts';
import type { Zone } from '../../system/zone.ts';
import { addDays, type DaySpan, dateAt, daysApart, daysBetween, monthStart } from '../days.ts';

const EARLIEST = '2000-01-01';

const BOTH = text(
  'Give either a period, or its first and last day',
  '请指定统计周期或起止日期，不能同时指定',
);
const NO_START = text('Give the first day as well', '请同时指定开始日期');
const BACKWARDS = text('The last day is before the first', '结束日期早于开始日期');
const NOT_BEGUN = text('The period has not begun yet', '该周期尚未开始');
const TOO_EARLY = text('A period begins in the year 2000 or later', '开始日期不能早于 2000 年');
const TOO_LONG = text(
  `A period has ${MAX_PERIOD_DAYS} days at most`,
  `统计周期最长为 ${MAX_PERIOD_DAYS} 天`,
);

export interface Asked {
  period: Preset | null;
  from: string | null;
  to: string | null;
}

/** With `months`, it is compared with the same dates that many months earlier. */
type Dates = [first: string, last: string, months?: number];

const PRESET_DATES: Record<Preset, (today: string) => Dates> = {
  today: (today) => [today, today],
  yesterday: (today) => [addDays(today, -1), addDays(today, -1)],
  '7d': (today) => [addDays(today, -6), today],
  '30d': (today) => [addDays(today, -29), today],
  '90d': (today) => [addDays(today, -89), today],
  month: (today) => [monthStart(today), today, 1],
  'last-month': (today) => [monthStart(today, -1), addDays(monthStart(today), -1), 1],
  year: (today) => [`${today.slice(0, 4)}-01-01`, today, 12],
};

const isMonthEnd = (date: string) => addDays(date, 1).endsWith('-01');
const monthNumber = (date: string) => Number(date.slice(0, 4)) * 12 + Number(date.slice(5, 7));

function datesOf({ period, from, to }: Asked, today: string): Dates {
  if (period && (from || to)) throw invalidField('period', BOTH);
  if (to && !from) throw invalidField('from', NO_START);
  if (!from) return PRESET_DATES[period ?? '30d'](today);
  if (from < EARLIEST) throw invalidField('from', TOO_EARLY);
  if (from > today) throw invalidField('from', NOT_BEGUN);
  if (to && to < from) throw invalidField('to', BACKWARDS);
  const last = to && to < today ? to : today;
  if (daysApart(from, last) >= MAX_PERIOD_DAYS) throw invalidField('from', TOO_LONG);
  const isWholeMonths = to && from.endsWith('-01') && isMonthEnd(to);
  return [from, last, isWholeMonths ? monthNumber(to) - monthNumber(from) + 1 : undefined];
}

/** `previous` is made of whole days. While the period runs, it is fair to count it only up to `cut`. */
export function periodsOf(asked: Asked, zone: Zone, now: number) {
  const today = dateAt(zone, now);
  const [first, last, months] = datesOf(asked, today);
  const isRunning = last === today;
  let [earlierFirst, earlierLast] = [
    addDays(first, -1 - daysApart(first, last)),
    addDays(first, -1),
  ];
  let isCut = isRunning;
  if (months) {
    const monthEnd = addDays(monthStart(last, 1 - months), -1);
    const sameDate = addDays(monthStart(last, -months), Number(last.slice(8)) - 1);
    isCut &&= sameDate <= monthEnd;
    [earlierFirst, earlierLast] = [monthStart(first, -months), isCut ? sameDate : monthEnd];
  }
  const previous = daysBetween(zone, earlierFirst, earlierLast);
  const wallMs = Date.parse(earlierLast) + now + zone.offsetAt(now) - Date.parse(today);
  const cut = zone.instantsOf(wallMs)[0] ?? wallMs - zone.offsetAt(zone.startOf(earlierLast));
  return { days: daysBetween(zone, first, last), previous, cut: isCut ? cut : Infinity };
}

export const cutAt = (days: DaySpan[], cut: number) =>
  days.map((day) => (day.to > cut ? { ...day, to: cut } : day));
