import { type Icon, IconArrowDownRight, IconArrowUpRight } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Tone } from '../../../server/contract/fields.ts';
import type { Indicator } from '../../../server/contract/indicators.ts';
import type { SectionName, Statistics } from '../../../server/contract/statistics.ts';
import { useWords } from '../../i18n.ts';
import type { Target } from '../../kit/ScreenLink.tsx';
import { comparisonOf, formatFigure } from '../format.ts';
import { listOfSum, Opens } from '../links.tsx';

interface Face {
  label: string;
  icon?: Icon;
  value: number | string | undefined;
  /** Its colour, unless it is zero. */
  tone?: Tone;
  children?: ReactNode;
}

export function TileFace({ label, icon: Icon, value, tone, children }: Face) {
  const { language } = useWords();
  return (
    <>
      <span className="stat-label">
        {Icon && <Icon size="1.15em" stroke={1.8} />}
        {label}
      </span>
      <strong data-tone={value ? tone : undefined}>
        {typeof value === 'string' ? value : formatFigure('count', value, language)}
      </strong>
      {children && <span className="stat-note">{children}</span>}
    </>
  );
}

/** A figure that opens the list which adds up to it. */
export function Tile({ to, ...face }: Face & { to: Target | undefined }) {
  return (
    <Opens to={to} className="panel stat">
      <TileFace {...face} />
    </Opens>
  );
}

interface Props<Name extends SectionName> {
  indicator: Indicator<Name>;
  sums: Statistics<Name> | undefined;
  label?: string;
  note?: string;
}

/** With its change from the period before, or with a `note` in place of that. */
export function IndicatorTile<Name extends SectionName>({
  indicator,
  sums,
  label,
  note,
}: Props<Name>) {
  const { t, say, language } = useWords();
  const { unit, value } = indicator;
  const { before, change, isGood } = (!note && sums && comparisonOf(indicator, sums)) || {};
  const Arrow = change && change < 0 ? IconArrowDownRight : IconArrowUpRight;
  return (
    <Tile
      label={label ?? say(indicator.label)}
      value={formatFigure(unit, sums && value(sums.total), language)}
      to={sums && listOfSum(sums, indicator)}
    >
      {note && <span>{note}</span>}
      {!!change && (
        <span
          className="change"
          data-tone={isGood === undefined ? 'neutral' : isGood ? 'good' : 'bad'}
        >
          <Arrow size="1.1em" />
          {t(unit === 'share' ? 'insights.points' : 'insights.percent', {
            size: `${change > 0 ? '+' : '−'}${Math.abs(change).toLocaleString(language)}`,
          })}
        </span>
      )}
      {before !== undefined && (
        <span>{t('insights.before', { value: formatFigure(unit, before, language) })}</span>
      )}
    </Tile>
  );
}
