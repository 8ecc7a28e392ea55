import { Text, UnstyledButton } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { Tone } from '../../server/contract/fields.ts';
import { type LockSummary, locks, SUMMARY_FILTERS } from '../../server/contract/resources/locks.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import type { ListState } from '../kit/list-state.ts';

const COUNTS: [name: keyof LockSummary, toneWhenAny?: Tone][] = [
  ['total'],
  ['online'],
  ['offline', 'bad'],
  ['unlocked', 'warning'],
  ['doorOpen', 'warning'],
  ['abnormal', 'bad'],
];

/** Counts over the user's whole scope. Clicking one shows exactly the locks that it counts. */
export function FleetCounts({ list }: { list: ListState }) {
  const { t, language } = useWords();
  const { data: summary } = useQuery({
    queryKey: [locks.name, 'summary'],
    queryFn: ({ signal }) => api.call<LockSummary>('/locks/summary', { signal, inline: true }),
  });
  const noFilters = Object.fromEntries(Object.keys(list.filters).map((name) => [name, null]));

  return (
    <div className="counts">
      {COUNTS.map(([name, tone]) => {
        const filter =
          name === 'total' ? {} : { [SUMMARY_FILTERS[name][0]]: String(SUMMARY_FILTERS[name][1]) };
        return (
          <UnstyledButton
            key={name}
            className="panel count"
            data-tone={summary?.[name] ? tone : undefined}
            aria-pressed={JSON.stringify(filter) === JSON.stringify(list.filters)}
            onClick={() => list.change({ ...noFilters, ...filter })}
          >
            <Text span display="block" size="xs" c="dimmed">
              {t(`status.counts.${name}`)}
            </Text>
            <Text component="strong" fz={24} fw={600} lh={1.3}>
              {summary?.[name].toLocaleString(language) ?? '—'}
            </Text>
          </UnstyledButton>
        );
      })}
    </div>
  );
}
