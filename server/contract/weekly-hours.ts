import type { Language } from './text.ts';

/** Minutes from midnight. One that ends no later than it starts runs into the next day. */
export interface Shift {
  /** 0 is Monday. */
  days: number[];
  from: number;
  to: number;
}

export const DAY_MINUTES = 1440;
export const MAX_SHIFTS = 7;

const ENGLISH = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
export const DAY_NAMES: Record<Language, string[]> = {
  'en-US': ENGLISH,
  'zh-CN': [...'一二三四五六日'].map((day) => `周${day}`),
};
const SPELLINGS = [
  /^(mon(day)?|(周|星期)?一)$/,
  /^(tue(s|sday)?|(周|星期)?二)$/,
  /^(wed(nesday)?|(周|星期)?三)$/,
  /^(thu(rs?|rsday)?|(周|星期)?四)$/,
  /^(fri(day)?|(周|星期)?五)$/,
  /^(sat(urday)?|(周|星期)?六)$/,
  /^(sun(day)?|(周|星期)?[日天])$/,
];
const GROUPS: [RegExp, string][] = [
  [/^(daily|everyday|每天|每日)?$/, 'mon-sun'],
  [/^(weekdays|工作日)$/, 'mon-fri'],
  [/^(weekends?|周末)$/, 'sat-sun'],
];
const SHIFT = /^(\D*)(\d\d?):([0-5]\d)-(\d\d?):([0-5]\d)$/;

function daysIn(typed: string): number[] | undefined {
  const days = new Set<number>();
  const listed = GROUPS.find(([pattern]) => pattern.test(typed))?.[1] ?? typed;
  for (const part of listed.split(/[,、]/)) {
    const ends = part.split('-').map((name) => SPELLINGS.findIndex((day) => day.test(name)));
    const [first = -1, last = first] = ends;
    if (ends.length > 2 || ends.includes(-1)) return undefined;
    for (let step = 0; step <= (last - first + 7) % 7; step++) days.add((first + step) % 7);
  }
  return [...days].sort();
}

/** Reads "Mon-Fri 08:00-18:00; Sat 22:00-06:00", in either language. Undefined for anything else. */
export function parseHours(typed: string): Shift[] | undefined {
  const parts = typed
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[–—~至到]|\bto\b/g, '-')
    .split(/[;\n]/)
    .flatMap((part) => part.replace(/\s/g, '') || []);
  const shifts: Shift[] = [];
  for (const part of parts) {
    const [, names, fromHour, fromMinute, toHour, toMinute] = SHIFT.exec(part) ?? [];
    const days = names === undefined ? undefined : daysIn(names);
    const from = Number(fromHour) * 60 + Number(fromMinute);
    const to = Number(toHour) * 60 + Number(toMinute);
    // Equal ends could mean all day or never.
    if (!days || from >= DAY_MINUTES || to > DAY_MINUTES || from === to) return undefined;
    shifts.push({ days, from, to: to || DAY_MINUTES });
  }
  return shifts.length > 0 && shifts.length <= MAX_SHIFTS ? shifts : undefined;
}

export const clockTime = (minutes: number) =>
  [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');

/** In English it is the form that is stored. */
function formatHours(shifts: Shift[], language: Language = 'en-US'): string {
  const names = DAY_NAMES[language];
  const [through, and, also] = language === 'zh-CN' ? ['至', '、', '；'] : ['-', ',', '; '];
  const runsOf = (days: number[]) =>
    days
      .filter((day) => !days.includes(day - 1))
      .map((first) => {
        let last = first;
        while (days.includes(last + 1)) last++;
        return last === first ? names[first] : `${names[first]}${through}${names[last]}`;
      });
  return shifts
    .map(({ days, from, to }) => `${runsOf(days).join(and)} ${clockTime(from)}-${clockTime(to)}`)
    .join(also);
}

/** Text that is no weekly hours stays as it is. */
export function respellHours(typed: string, language?: Language): string {
  const shifts = parseHours(typed);
  return shifts ? formatHours(shifts, language) : typed;
}
