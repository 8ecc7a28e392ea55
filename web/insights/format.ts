import { formatDuration } from '../../server/contract/durations.ts';
import type { Indicator, Unit } from '../../server/contract/indicators.ts';
import type { SectionName, Statistics } from '../../server/contract/statistics.ts';
import type { Language } from '../../server/contract/text.ts';

export const NO_FIGURE = '—';

/** A share is rounded down, so that 100% means all. */
export function formatFigure(
  unit: Unit,
  value: number | null | undefined,
  language: Language,
): string {
  if (value === null || value === undefined) return NO_FIGURE;
  if (unit === 'duration') return formatDuration(value, language);
  if (unit === 'share') {
    const steps = value >= 0.9 ? 100 : 10;
    return `${Math.floor(value * 100 * steps + 1e-6) / steps}%`;
  }
  const number = value.toLocaleString(language, { maximumFractionDigits: value < 1000 ? 1 : 0 });
  return unit === 'kWh' ? `${number} kWh` : number;
}

/** A date as YYYY-MM-DD is shown as it is, whatever the browser's zone. */
export const formatDay = (day: string, language: Language, options: Intl.DateTimeFormatOptions) =>
  new Date(day).toLocaleDateString(language, { ...options, timeZone: 'UTC' });

export interface Change {
  /** In percentage points for a share, and otherwise in percent. */
  size: number;
  isGood: boolean | undefined;
}

/** Undefined where the period before gives nothing to measure against. */
export function changeOf<Name extends SectionName>(
  { unit, value, better }: Indicator<Name>,
  { total, period, previous }: Statistics<Name>,
): Change | undefined {
  const [now, before] = [value(total), previous && value(previous.total)];
  if (!previous || now === null || before === null || (unit !== 'share' && before === 0))
    return undefined;
  // Energy is kept by the day, so a period that still runs is compared hour for hour.
  const fairly =
    unit === 'kWh' && Date.parse(period.to) - Date.parse(period.from) > period.hours * 3_600_000
      ? previous.period.hours / period.hours
      : 1;
  const exact = 100 * (unit === 'share' ? now - before : (now * fairly) / before - 1);
  const size = Number(exact.toFixed(unit === 'share' ? 2 : 1));
  return { size, isGood: better && size !== 0 ? size > 0 === (better === 'higher') : undefined };
}
