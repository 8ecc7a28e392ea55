import { Stack, Text, UnstyledButton, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Reading } from '../../../server/contract/equipment.ts';
import { useWords } from '../../i18n.ts';
import { Status } from '../../kit/FieldValue.tsx';
import { indexOf, isChannel, seriesIn, wordValue } from './values.ts';

/** A state that is no longer known to hold is shown without its colour. */
function ReadingValue({ reading }: { reading: Reading }) {
  const { t } = useWords();
  const { value, states, stale, tone, text, unit } = reading;
  if (value === null) return <span className="no-reading">{t('readings.none')}</span>;
  if (states) return <Status tone={stale ? 'neutral' : tone}>{text}</Status>;
  return (
    <span className="figure">
      {value} {unit && <small>{unit}</small>}
    </span>
  );
}

interface Props {
  readings: Reading[];
  /** Without it, there is no history to open. */
  onOpen?(reading: Reading): void;
}

interface ListProps extends Props {
  look: 'tiles' | 'lines' | 'cells';
}

export function ReadingList({ readings, look, onOpen }: ListProps) {
  if (readings.length === 0) return null;
  return (
    <div className={`readings ${look}`}>
      {readings.map((reading) => {
        const { point, label, stale } = reading;
        const shared = { className: 'reading', title: label, 'data-stale': stale || undefined };
        const content = (
          <>
            <span className="label">
              {look === 'cells' && (
                <VisuallyHidden>{label.slice(0, -indexOf(reading).length)}</VisuallyHidden>
              )}
              {look === 'cells' ? indexOf(reading) : label}
            </span>
            <ReadingValue reading={reading} />
          </>
        );
        return onOpen ? (
          <UnstyledButton
            key={point}
            {...shared}
            aria-haspopup="dialog"
            onClick={() => onOpen(reading)}
          >
            {content}
          </UnstyledButton>
        ) : (
          <div key={point} {...shared}>
            {content}
          </div>
        );
      })}
    </div>
  );
}

/** All that a device reports, but for the numbers that it is set to. */
export function ReadingGrid({ readings, onOpen }: Props) {
  const { t } = useWords();
  const shown = readings.filter(({ setting, states }) => !setting || states);
  const series = seriesIn(shown);
  const inSeries = new Set(series.flatMap(([, members]) => members));
  const single = shown.filter((reading) => !inSeries.has(reading));
  const coded = single.filter(({ states }) => states);
  const isBare = (reading: Reading) => isChannel(reading) && /^d[io]\d+$/.test(reading.point);
  const part = (title: string, members: Reading[], look: ListProps['look'], aside?: ReactNode) =>
    members.length > 0 && (
      <div key={title}>
        <div className="readings-head">
          <Text component="h3" size="sm" fw={600}>
            {title}
          </Text>
          {aside}
        </div>
        <ReadingList readings={members} look={look} onOpen={onOpen} />
      </div>
    );
  return (
    <Stack gap="md">
      <ReadingList readings={single.filter(({ states }) => !states)} look="tiles" onOpen={onOpen} />
      {part(
        t('readings.states'),
        coded.filter((reading) => !isBare(reading)),
        'lines',
      )}
      {part(t('readings.channels'), coded.filter(isBare), 'lines')}
      {series.map(([title, members]) =>
        part(title, members, 'cells', <Spread members={members} />),
      )}
    </Stack>
  );
}

function Spread({ members }: { members: Reading[] }) {
  const { t } = useWords();
  const [first] = members;
  const values = members.flatMap(({ value }) => value ?? []);
  if (!first || first.states || values.length === 0) return null;
  return (
    <Text size="xs" c="dimmed">
      {t('readings.range', {
        min: Math.min(...values),
        max: wordValue(first, Math.max(...values)),
      })}
    </Text>
  );
}
