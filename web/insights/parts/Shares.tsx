import { UnstyledButton } from '@mantine/core';
import { useState } from 'react';
import type { Indicator } from '../../../server/contract/indicators.ts';
import type { SectionName, Statistics } from '../../../server/contract/statistics.ts';
import { useWords } from '../../i18n.ts';
import { formatFigure } from '../format.ts';
import { listOfSum, Opens } from '../links.tsx';
import { Nothing } from './Card.tsx';

/** Members that have an order of their own keep it, and are shown even when they have nothing. */
const IN_OWN_ORDER = ['level', 'status', 'method'];

interface Props<Name extends SectionName> {
  sums: Statistics<Name>;
  by: string;
  indicator: Indicator<Name>;
  most?: number;
}

/** A breakdown as bars, the largest or the worst first. */
export function Shares<Name extends SectionName>({ sums, by, indicator, most = 7 }: Props<Name>) {
  const { t, language } = useWords();
  const [isWhole, setWhole] = useState(false);
  const { unit, value } = indicator;
  const all = (sums.by[by] ?? []).map((share) => {
    const figure = value(share);
    // Of a share that should be whole, the bar is what is missing.
    return { share, figure, length: unit === 'share' ? 1 - (figure ?? 1) : (figure ?? 0) };
  });
  const rows = IN_OWN_ORDER.includes(by)
    ? all
    : all.filter(({ length }) => length > 0).sort((a, b) => b.length - a.length);
  const shown = isWhole ? rows.length : most;
  const longest = Math.max(0, ...rows.map(({ length }) => length));
  if (longest === 0) return <Nothing>{t('insights.nothing')}</Nothing>;
  return (
    <div className="shares">
      {rows.slice(0, shown).map(({ share, figure, length }) => (
        <Opens
          key={share.key}
          className="share"
          title={share.name}
          to={listOfSum(sums, indicator, { narrowed: share.filter })}
        >
          <span className="share-name">{share.name}</span>
          <span className="share-track">
            <span
              data-level={by === 'level' ? share.key : undefined}
              data-missing={unit === 'share' || undefined}
              style={{ width: `${(100 * length) / longest}%` }}
            />
          </span>
          <strong>{formatFigure(unit, figure, language)}</strong>
        </Opens>
      ))}
      {rows.length > shown && by !== 'site' && (
        <UnstyledButton className="share-more" onClick={() => setWhole(true)}>
          {t('insights.more', { count: rows.length - shown })}
        </UnstyledButton>
      )}
    </div>
  );
}
