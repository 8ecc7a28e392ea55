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
  change(changes: Changes, options?: { replace: boolean }): void;
  reset(): void;
  open(id: string | null): void;
}

/** A list's search, filters, sort and page live in the URL, so that links and Back work. */
export function useListState(
  resource: Resource,
  defaults: { sort?: string; pageSize?: number } = {},
): ListState {
  const [search, setSearch] = useSearchParams();
  const filterNames = Object.entries(resource.fields).flatMap(([name, { kind }]) =>
    kind === 'time' ? [`${name}From`, `${name}To`] : [name],
  );
  const filters = Object.fromEntries(
    [...search].filter(([name, value]) => value && (name === 'q' || filterNames.includes(name))),
  );
  const page = Number(search.get('page')) || 1;
  const pageSize = Number(search.get('pageSize')) || (defaults.pageSize ?? DEFAULT_PAGE_SIZE);
  const sort = search.get('sort') || (defaults.sort ?? resource.sort);

  const write = (changes: Changes, options?: { replace: boolean }) => {
    // Read afresh: a debounced search can land after other changes.
    const next = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(changes)) {
      if (value === null || value === '') next.delete(name);
      else next.set(name, String(value));
    }
    if (String(next) !== String(new URLSearchParams(location.search))) setSearch(next, options);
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
    change: (changes, options) => write({ page: null, ...changes }, options),
    reset: () => write(cleared),
    open: (id) => write({ open: id }, { replace: id === null }),
  };
}
