import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { Page } from '../../server/contract/envelope.ts';
import type { Resource, Row } from '../../server/contract/resource.ts';
import { api } from '../api/index.ts';

export type Query = Record<string, string | number | undefined>;

/** The rows of the last query stay on screen while the next is loading. */
export function useRows<Item extends Row = Row>({ name }: Resource, query: Query, enabled = true) {
  return useQuery({
    queryKey: [name, 'list', query],
    queryFn: ({ signal }) => api.call<Page<Item>>(`/${name}`, { query, signal, inline: true }),
    placeholderData: keepPreviousData,
    enabled,
  });
}

export function rowPath({ name }: Resource, id: string): string {
  return `/${name}/${encodeURIComponent(id)}`;
}

export function useRow<Item extends Row = Row>(resource: Resource, id: string | null | undefined) {
  return useQuery({
    queryKey: [resource.name, 'row', id],
    queryFn: ({ signal }) => api.call<Item>(rowPath(resource, id ?? ''), { signal, inline: true }),
    enabled: Boolean(id),
  });
}
