import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { MAX_PAGE_SIZE, type Page } from '../../server/contract/envelope.ts';
import type { Resource, Row } from '../../server/contract/resource.ts';
import { api } from '../api/index.ts';

export type Query = Record<string, string | number | undefined>;

/** The rows of the last query stay on screen while the next is loading. */
export function useRows<Item extends Row = Row>(
  { name }: Resource,
  query: Query,
  enabled = true,
  isNotice = false,
) {
  return useQuery({
    queryKey: [name, 'list', query, isNotice],
    queryFn: ({ signal }) =>
      api.call<Page<Item>>(`/${name}`, { query, signal, inline: true, isNotice }),
    placeholderData: keepPreviousData,
    enabled,
  });
}

/** Every row that matches, page after page. */
export async function readAllRows<Item>({ name }: Resource, filters: Query, signal?: AbortSignal) {
  const items: Item[] = [];
  for (let page = 1; items.length === (page - 1) * MAX_PAGE_SIZE; page++) {
    const query = { ...filters, page, pageSize: MAX_PAGE_SIZE };
    items.push(...(await api.call<Page<Item>>(`/${name}`, { query, signal, inline: true })).items);
  }
  return items;
}

/** Only for the short lists that are shown as trees. */
export function useAllRows<Item extends Row>(resource: Resource, sort: string, enabled = true) {
  return useQuery({
    queryKey: [resource.name, 'all', sort],
    async queryFn({ signal }): Promise<Page<Item>> {
      const items = await readAllRows<Item>(resource, { sort }, signal);
      return { items, total: items.length, totalIsExact: true };
    },
    placeholderData: keepPreviousData,
    enabled,
  });
}

export function rowPath({ name }: Resource, id: string): string {
  return `/${name}/${encodeURIComponent(id)}`;
}

export function rowQuery<Item extends Row>(resource: Resource, id: string | null | undefined) {
  return {
    queryKey: [resource.name, 'row', id],
    queryFn: ({ signal }: { signal: AbortSignal }) =>
      api.call<Item>(rowPath(resource, id ?? ''), { signal, inline: true }),
    enabled: Boolean(id),
    // A row is not kept once it is off screen: a dialog must never open on a door's old state.
    gcTime: 0,
  };
}

export function useRow<Item extends Row = Row>(resource: Resource, id: string | null | undefined) {
  return useQuery(rowQuery<Item>(resource, id));
}
