import { useQuery } from '@tanstack/react-query';
import type { Tone } from '../../server/contract/fields.ts';
import { type LockSummary, locks, SUMMARY_FILTERS } from '../../server/contract/resources/locks.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { Count } from '../kit/Count.tsx';
import { formatShare } from '../kit/format.ts';
import type { ListState } from '../kit/list-state.ts';
import { useRows } from '../kit/queries.ts';
import { useIsCentre } from '../shell/session.ts';

const COUNTS: [name: 'total' | keyof typeof SUMMARY_FILTERS, toneWhenAny?: Tone][] = [
  ['total'],
  ['online'],
  ['offline', 'bad'],
  ['sleeping'],
  ['passive'],
  ['unlocked', 'warning'],
  ['doorOpen', 'warning'],
  ['abnormal', 'bad'],
  ['lockedDown', 'bad'],
  ['notInService'],
];

/** Many estates never have any of these, so they take no room while there are none. */
const OCCASIONAL = ['sleeping', 'passive', 'lockedDown'];

const BEHIND_SILENCE = { presence: 'unknown' };

/** Counts over the user's whole scope. Clicking one shows exactly the locks that it counts. */
export function FleetCounts({ list }: { list: ListState }) {
  const { t } = useWords();
  const { data: summary } = useQuery({
    queryKey: [locks.name, 'summary'],
    queryFn: ({ signal }) => api.call<LockSummary>('/locks/summary', { signal, inline: true }),
  });
  const unknown = useRows(locks, { ...BEHIND_SILENCE, pageSize: 1 }, useIsCentre()).data?.total;
  const noFilters = Object.fromEntries(Object.keys(list.filters).map((name) => [name, null]));
  const share = summary?.availability ?? undefined;

  return (
    <div className="counts fleet-counts">
      {COUNTS.map(([name, tone]) => {
        const filter =
          name === 'total' ? {} : { [SUMMARY_FILTERS[name][0]]: String(SUMMARY_FILTERS[name][1]) };
        const pressed = JSON.stringify(filter) === JSON.stringify(list.filters);
        if (OCCASIONAL.includes(name) && !summary?.[name] && !pressed) return null;
        return (
          <Count
            key={name}
            label={t(`status.counts.${name}`)}
            value={summary?.[name]}
            tone={tone}
            aside={
              name === 'offline' && share !== undefined
                ? t('status.availability', { share: formatShare(share) })
                : undefined
            }
            pressed={pressed}
            onClick={() => list.change({ ...noFilters, ...filter })}
          />
        );
      })}
      {!!unknown && (
        <Count
          label={t('sync.silent.count')}
          value={unknown}
          tone="warning"
          pressed={JSON.stringify(BEHIND_SILENCE) === JSON.stringify(list.filters)}
          onClick={() => list.change({ ...noFilters, ...BEHIND_SILENCE })}
        />
      )}
    </div>
  );
}
