import { type Icon, IconArrowDownRight, IconArrowUpRight } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Tone } from '../../../server/contract/fields.ts';
import type { Indicator } from '../../../server/contract/indicators.ts';
import type { SectionName, Statistics } from '../../../server/contract/statistics.ts';
import { useWords } from '../../i18n.ts';
import type { Target } from '../../kit/ScreenLink.tsx';
import { changeOf, formatFigure } from '../format.ts';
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
  icon?: Icon;
}

/** With its change from the period before. */
export function IndicatorTile<Name extends SectionName>({
  indicator,
  sums,
  label,
  icon,
}: Props<Name>) {
  const { t, say, language } = useWords();
  const { unit, value, behind } = indicator;
  const change = sums && changeOf(indicator, sums);
  const Arrow = change && change.size < 0 ? IconArrowDownRight : IconArrowUpRight;
  const tone = change?.isGood === undefined ? 'neutral' : change.isGood ? 'good' : 'bad';
  return (
    <Tile
      label={label ?? say(indicator.label)}
      icon={icon}
      value={formatFigure(unit, sums && value(sums.total), language)}
      to={sums && listOfSum(sums, behind)}
    >
      {change && change.size !== 0 && (
        <span className="change" data-tone={tone}>
          <Arrow size="1.1em" />
          {t(unit === 'share' ? 'insights.points' : 'insights.percent', {
            size: `${change.size > 0 ? '+' : '−'}${Math.abs(change.size).toLocaleString(language)}`,
          })}
        </span>
      )}
      {sums?.previous && (
        <span>
          {t('insights.before', {
            value: formatFigure(unit, value(sums.previous.total), language),
          })}
        </span>
      )}
    </Tile>
  );
}
