import { useQuery } from '@tanstack/react-query';
import type { Page } from '../../../server/contract/envelope.ts';
import { FIGURES, type FigureGroup, type Wall } from '../../../server/contract/figures.ts';
import type { SitePoint } from '../../../server/contract/map.ts';
import { type Audience, holdsAny } from '../../../server/contract/marks.ts';
import type { Resource } from '../../../server/contract/resource.ts';
import { type Alarm, alarms } from '../../../server/contract/resources/alarms.ts';
import { type OpenRecord, openRecords } from '../../../server/contract/resources/open-records.ts';
import { type Site, sites } from '../../../server/contract/resources/sites.ts';
import type { SectionName } from '../../../server/contract/statistics.ts';
import { api } from '../../api/index.ts';
import { useWords } from '../../i18n.ts';
import type { Query } from '../../kit/queries.ts';
import { refreshUser } from '../../shell/account.ts';
import { mayCount, maySum, readCounts, readStatistics } from '../queries.ts';

const RETRY_MS = 5000;

async function readSnapshot(signal: AbortSignal) {
  // Nobody is there to reload it when its account's rights change.
  const { marks } = await refreshUser();
  const can = (wanted: Audience) => holdsAny(marks, wanted);
  const call = <Data>(path: string, query?: Query) =>
    api.call<Data>(path, { query, signal, inline: true });
  const counts = <Group extends FigureGroup>(group: Group) =>
    mayCount(can, group) ? readCounts(group, signal) : undefined;
  const sums = <Name extends SectionName>(section: Name, period: string) =>
    maySum(can, section)
      ? readStatistics(section, { period, compare: 'false' }, signal)
      : undefined;
  const first = async <Item>(resource: Resource, pageSize: number, filters?: Query) =>
    can(resource.marks.view)
      ? (await call<Page<Item>>(`/${resource.name}`, { ...filters, pageSize, counted: 'false' }))
          .items
      : undefined;

  const wall = await call<Wall>('/wall');
  const aheadMs = Date.parse(wall.now) - Date.now();
  const [attention, fleet, power, openings, availability, alarmFeed, openingFeed, map] =
    await Promise.all([
      counts('attention'),
      counts('fleet'),
      counts('power'),
      sums('openings', 'today'),
      sums('availability', '30d'),
      first<Alarm>(alarms, 9, { ...FIGURES.attention.alarms.filters, sort: '-urgency' }),
      first<OpenRecord>(openRecords, 4),
      can(sites.marks.view) ? call<{ items: SitePoint[] }>('/sites/map') : undefined,
    ]);
  const withoutMains = power?.power?.failed
    ? await first<Site>(sites, 3, { power: 'failed' })
    : undefined;
  return {
    wall,
    aheadMs,
    attention,
    fleet,
    power: power?.power,
    withoutMains,
    openings,
    availability,
    alarmFeed,
    openingFeed,
    points: map?.items,
  };
}

export type Snapshot = Awaited<ReturnType<typeof readSnapshot>>;

/** Everything on the wall is read together, so that one time says how old all of it is. */
export function useSnapshot() {
  const { language } = useWords();
  return useQuery({
    queryKey: ['wall', language],
    queryFn: ({ signal }) => readSnapshot(signal),
    refetchInterval: ({ state: { data, error } }) =>
      data && !error ? data.wall.refreshS * 1000 : RETRY_MS,
    refetchIntervalInBackground: true,
    gcTime: 0,
  });
}
