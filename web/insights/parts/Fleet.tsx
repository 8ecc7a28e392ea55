import { type ChoiceField, optionOf } from '../../../server/contract/fields.ts';
import { type Counts, FIGURES, type Figure } from '../../../server/contract/figures.ts';
import { lockStateFields } from '../../../server/contract/resources/lock-state.ts';
import { sites } from '../../../server/contract/resources/sites.ts';
import { useWords } from '../../i18n.ts';
import { formatShare } from '../../kit/format.ts';
import { formatFigure } from '../format.ts';
import { listOfFigure, Opens } from '../links.tsx';

type Split = Record<string, number | undefined>;
type Kind = keyof typeof FIGURES.fleet;

const KINDS = Object.keys(FIGURES.fleet) as Kind[];
/** Only these are expected to be in touch. A lock that sleeps is. */
const PRESENCES = ['online', 'sleeping', 'offline'];

const sumOf = (splits: (Split | undefined)[], keys: string[]) =>
  splits.reduce((sum, split) => sum + keys.reduce((part, key) => part + (split?.[key] ?? 0), 0), 0);

export function onlineOf(splits: (Split | undefined)[]) {
  const [expected, offline] = [sumOf(splits, PRESENCES), sumOf(splits, ['offline'])];
  return { expected, offline, rate: expected > 0 ? 1 - offline / expected : null };
}

interface Props {
  label: string;
  figure: Figure;
  field: ChoiceField;
  split: Split;
  keys: string[];
  summary?: string;
}

/** A whole as one bar, and under it a link to each of its parts. */
function SplitBar({ label, figure, field, split, keys, summary }: Props) {
  const { say, language } = useWords();
  const parts = keys.flatMap((key) => {
    const [count, option] = [split[key], optionOf(field, key)];
    return count && option ? { key, count, ...option } : [];
  });
  return (
    <div className="split">
      <Opens className="split-head" to={listOfFigure(figure)}>
        <span>{label}</span>
        <strong>{summary}</strong>
      </Opens>
      <div className="split-bar" aria-hidden>
        {parts.map(({ key, count, tone }) => (
          <span key={key} data-tone={tone ?? 'neutral'} style={{ flexGrow: count }} />
        ))}
      </div>
      <div className="split-parts">
        {parts.map(({ key, count, tone, label: name }) => (
          <Opens key={key} to={listOfFigure(figure, key)}>
            <i data-tone={tone ?? 'neutral'} />
            {say(name)} <strong>{formatFigure('count', count, language)}</strong>
          </Opens>
        ))}
      </div>
    </div>
  );
}

export function FleetBars({ fleet }: { fleet: Counts<'fleet'> }) {
  const { t } = useWords();
  return KINDS.map((kind) => {
    const split = fleet[kind];
    const { rate } = onlineOf([split]);
    if (!split || (rate === null && !split.unknown)) return null;
    return (
      <SplitBar
        key={kind}
        label={t(`insights.kinds.${kind}`)}
        figure={FIGURES.fleet[kind]}
        field={lockStateFields.presence}
        split={split}
        keys={[...PRESENCES, 'unknown']}
        summary={rate === null ? undefined : formatShare(rate)}
      />
    );
  });
}

export function PowerBar({ power }: { power: Split }) {
  const { t } = useWords();
  return (
    <SplitBar
      label={t('insights.mains')}
      figure={FIGURES.power.power}
      field={sites.fields.power}
      split={power}
      keys={['mains', 'failed', 'unknown']}
    />
  );
}
