import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { COUNTED_FOR, type Counts, type FigureGroup } from '../../server/contract/figures.ts';
import type { Audience } from '../../server/contract/marks.ts';
import { SECTIONS, type SectionName, type Statistics } from '../../server/contract/statistics.ts';
import { api } from '../api/index.ts';
import { COUNTS, SUMS } from '../api/refresh.ts';
import type { Query } from '../kit/queries.ts';
import { useCan } from '../shell/session.ts';

/** An order falls overdue, and a day ends, without any row changing. */
const REREAD_MS = 60_000;

type Can = (wanted: Audience) => boolean;

export const mayCount = (can: Can, group: FigureGroup) => can(COUNTED_FOR[group]);

export const maySum = (can: Can, section: SectionName) =>
  can(SECTIONS[section].resource.marks.view);

export const readCounts = <Group extends FigureGroup>(group: Group, signal?: AbortSignal) =>
  api.call<Counts<Group>>(`/figures/${group}`, { signal, inline: true });

export const readStatistics = <Name extends SectionName>(
  section: Name,
  query: Query,
  signal?: AbortSignal,
) => api.call<Statistics<Name>>(`/statistics/${section}`, { query, signal, inline: true });

export function useCounts<Group extends FigureGroup>(group: Group) {
  return useQuery({
    queryKey: [COUNTS, group],
    queryFn: ({ signal }) => readCounts(group, signal),
    enabled: mayCount(useCan(), group),
    refetchInterval: REREAD_MS,
  });
}

export function useStatistics<Name extends SectionName>(section: Name, query: Query) {
  return useQuery({
    queryKey: [SUMS, section, query],
    queryFn: ({ signal }) => readStatistics(section, query, signal),
    enabled: maySum(useCan(), section),
    placeholderData: keepPreviousData,
    refetchInterval: REREAD_MS,
  });
}
