import { useSearchParams } from 'wouter';
import { DEFAULT_PAGE_SIZE } from '../../server/contract/envelope.ts';
import type { Resource } from '../../server/contract/resource.ts';
import type { Query } from './queries.ts';

export type Changes = Record<string, string | number | null>;

export interface ListState {
  page: number;
  pageSize: number;
  sort: string;
  /** The search text under `q`, and each filter under its parameter's name. */
  filters: Record<string, string>;
  query: Query;
  /** The row whose details are shown. */
  openId: string | null;
  /** Null removes a parameter. Any change but that of the page returns to page 1. */
  change(changes: Changes): void;
  reset(): void;
  open(id: string | null): void;
}

/** A list's search, filters, sort and page live in the URL, so that they can be linked to. */
export function useListState(resource: Resource, defaultSort = resource.sort): ListState {
  const [search, setSearch] = useSearchParams();
  const filterNames = Object.entries(resource.fields).flatMap(([name, { kind }]) =>
    kind === 'time' ? [`${name}From`, `${name}To`] : [name],
  );
  const filters = Object.fromEntries(
    [...search].filter(([name, value]) => value && (name === 'q' || filterNames.includes(name))),
  );
  const page = Number(search.get('page')) || 1;
  const pageSize = Number(search.get('pageSize')) || DEFAULT_PAGE_SIZE;
  const sort = search.get('sort') || defaultSort;

  const write = (changes: Changes) => {
    // Read afresh: a debounced search can land after other changes.
    const next = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(changes)) {
      if (value === null || value === '') next.delete(name);
      else next.set(name, String(value));
    }
    setSearch(next, { replace: true });
  };
  const cleared = Object.fromEntries(
    [...Object.keys(filters), 'sort', 'page', 'pageSize'].map((name) => [name, null]),
  );
  return {
    page,
    pageSize,
    sort,
    filters,
    query: { ...filters, page, pageSize, sort },
    openId: search.get('open'),
    change: (changes) => write({ page: null, ...changes }),
    reset: () => write(cleared),
    open: (id) => write({ open: id }),
  };
}
