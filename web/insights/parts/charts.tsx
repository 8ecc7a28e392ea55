import { useMemo } from 'react';
import { useLocation } from 'wouter';
import { INDICATORS, type Indicator, type Unit } from '../../../server/contract/indicators.ts';
import type { SectionName, Statistics } from '../../../server/contract/statistics.ts';
import type { Language } from '../../../server/contract/text.ts';
import { useWords } from '../../i18n.ts';
import type { Target } from '../../kit/ScreenLink.tsx';
import { formatDay, formatFigure } from '../format.ts';
import { listOfSum, useAddress } from '../links.tsx';
import { type Bucket, bucketsOf } from './buckets.ts';
import { Nothing } from './Card.tsx';
import { Plot } from './Plot.tsx';
import type { Plotted } from './plot-options.ts';

function useOpening() {
  const [, navigate] = useLocation();
  const addressOf = useAddress();
  return (target: Target) => {
    const address = addressOf(target);
    if (address) navigate(address);
  };
}

const lookOf = (unit: Unit, language: Language): Pick<Plotted, 'kind' | 'isWhole' | 'tick'> => ({
  kind: unit === 'share' ? 'line' : 'bars',
  isWhole: unit === 'count',
  tick: (value) =>
    unit === 'share'
      ? `${Number((100 * value).toFixed(2))}%`
      : value.toLocaleString(language, { notation: value >= 10_000 ? 'compact' : undefined }),
});

/** Chinese month names would crowd the axis. */
function axisDates(size: string, language: Language): Intl.DateTimeFormatOptions {
  const month = language === 'zh-CN' ? 'numeric' : 'short';
  return size === 'month' ? { year: 'numeric', month } : { month, day: 'numeric' };
}

/** An indicator through the period, over the period before if that was read. */
export function TrendChart<Name extends SectionName>({
  sums,
  indicator,
}: {
  sums: Statistics<Name>;
  indicator: Indicator<Name>;
}) {
  const { t, say, language } = useWords();
  const open = useOpening();
  const { unit, value, label } = indicator;
  const { size, buckets, earlier } = useMemo(
    () => bucketsOf(sums.days, sums.previous?.days),
    [sums],
  );
  const plotted = useMemo(
    () => ({
      ...lookOf(unit, language),
      labels: buckets.map(({ day }) => formatDay(day, language, axisDates(size, language))),
      values: buckets.map(value),
      before: earlier.map((bucket) => (bucket ? value(bucket) : null)),
    }),
    [unit, value, language, size, buckets, earlier],
  );
  if (plotted.values.every((one) => one === null))
    return <Nothing>{t('insights.nothing')}</Nothing>;
  const line = (bucket: Bucket<Name> | undefined, className?: string) =>
    bucket && (
      <span className={className}>
        {size === 'day'
          ? formatDay(bucket.day, language, { weekday: 'short', month: 'short', day: 'numeric' })
          : `${bucket.day} – ${bucket.lastDay}`}
        <strong>{formatFigure(unit, value(bucket), language)}</strong>
      </span>
    );
  return (
    <Plot
      plotted={plotted}
      label={t('insights.chart', { label: say(label) })}
      tip={(place) => (
        <>
          {line(buckets[place])}
          {line(earlier[place], 'earlier')}
        </>
      )}
      onChoose={(place) => open(listOfSum(sums, indicator, { span: buckets[place] }))}
    />
  );
}

export function HourChart({ sums }: { sums: Statistics<'openings'> }) {
  const { t, say, language } = useWords();
  const open = useOpening();
  const hours = sums.by.hour;
  const plotted = useMemo(
    () => ({
      ...lookOf('count', language),
      labels: hours?.map(({ name }) => name) ?? [],
      values: hours?.map(({ openings }) => openings) ?? [],
    }),
    [hours, language],
  );
  return (
    <Plot
      plotted={plotted}
      label={t('insights.chart', { label: say(INDICATORS.openings.openings.label) })}
      tip={(place) => (
        <span>
          {hours?.[place]?.name}–{hours?.[place + 1]?.name ?? '24:00'}
          <strong>{formatFigure('count', hours?.[place]?.openings, language)}</strong>
        </span>
      )}
      onChoose={(place) =>
        open(listOfSum(sums, INDICATORS.openings.openings, { narrowed: hours?.[place]?.filter }))
      }
    />
  );
}
