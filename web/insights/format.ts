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
  if (unit === 'share') return `${Math.floor(value * 10_000 + 1e-6) / 100}%`;
  if (unit === 'kWh' && value >= 100_000)
    return `${formatFigure('count', value / 1000, language)} MWh`;
  const number = value.toLocaleString(language, { maximumFractionDigits: value < 1000 ? 1 : 0 });
  return unit === 'kWh' ? `${number} kWh` : number;
}

/** A date as YYYY-MM-DD is shown as it is, whatever the browser's zone. */
export const formatDay = (day: string, language: Language, options: Intl.DateTimeFormatOptions) =>
  new Date(day).toLocaleDateString(language, { ...options, timeZone: 'UTC' });

export interface Comparison {
  before: number;
  /** In percentage points for a share, and otherwise in percent. Absent where the figure was zero before. */
  change: number | undefined;
  isGood: boolean | undefined;
}

/** Undefined where the period before is no fair measure. */
export function comparisonOf<Name extends SectionName>(
  { unit, value, better }: Indicator<Name>,
  { total, period, previous, asOf }: Statistics<Name>,
): Comparison | undefined {
  const [now, whole] = [value(total), previous && value(previous.total)];
  if (!previous || previous.isPartial || now === null || whole === null) return undefined;
  // Energy is kept by the day, so a period that still runs is compared with as many hours.
  const isShortened = unit === 'kWh' && period.to > asOf;
  const before = isShortened ? whole * Math.min(1, period.hours / previous.period.hours) : whole;
  if (unit !== 'share' && before === 0) return { before, change: undefined, isGood: undefined };
  const exact = 100 * (unit === 'share' ? now - before : now / before - 1);
  const change = Number(exact.toFixed(unit === 'share' ? 2 : 1));
  return {
    before,
    change,
    isGood: better && change !== 0 ? change > 0 === (better === 'higher') : undefined,
  };
}
