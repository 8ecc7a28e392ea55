import { FIGURES } from '../../../server/contract/figures.ts';
import { alarms } from '../../../server/contract/resources/alarms.ts';
import { type Filters, SECTIONS } from '../../../server/contract/statistics.ts';
import { TREND } from '../dashboard/cards.tsx';
import { useCounts, useStatistics } from '../queries.ts';

const UNLIFTED = ['pending', 'accessed', 'transferred', 'repairing'] as const;

/** The five statuses. The first four count every alarm however old, and `lifted` those of the last 30 days. */
export function useStatuses() {
  const counts = useCounts('anomalies').data;
  const month = useStatistics('alarms', TREND).data;
  const { options } = alarms.fields.status;
  const lifted: Filters = month
    ? SECTIONS.alarms.measures.lifted(month.period)
    : { status: 'lifted' };
  return [
    ...UNLIFTED.map((status) => ({
      status,
      ...options[status],
      count: counts?.[status],
      filters: FIGURES.anomalies[status].filters as Filters,
    })),
    { status: 'lifted' as const, ...options.lifted, count: month?.total.lifted, filters: lifted },
  ];
}
