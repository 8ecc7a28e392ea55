import { useState } from 'react';
import type { Page } from '../../server/contract/envelope.ts';
import type { Row } from '../../server/contract/resource.ts';
import { useEdgeFilter } from '../api/edge-filter.ts';
import type { Query } from './queries.ts';

/** Rows to act on, as a call names them. */
export interface Picked {
  count: number;
  /** There are more than `count`. */
  isFloor?: boolean;
  query: Query;
  json: { ids: string[] } | { all: true; except?: string[]; expected?: number };
  /** Of the rows that are at hand, by id. */
  revisions: Record<string, unknown>;
}

export const pickedRows = (rows: Row[]): Picked => ({
  count: rows.length,
  query: {},
  json: { ids: rows.map(({ id }) => id) },
  revisions: Object.fromEntries(rows.map(({ id, revision }) => [id, revision])),
});

export interface Selection<Item> {
  rows: Map<string, Item>;
  /** Everything that matches the filters is selected, on every page, but for what has been unticked. */
  all: boolean;
  picked: Picked;
  set(rows: Item[], selected: boolean): void;
  selectAll(): void;
  clear(): void;
}

/** Ticked rows. They stay ticked from page to page, but not once the filters hide them. */
export function useSelection<Item extends Row>(
  filters: Record<string, string>,
  sort: string,
  page: Page<Item> | undefined,
): Selection<Item> {
  const under = JSON.stringify([filters, useEdgeFilter()]);
  const none = { under, all: false, rows: new Map<string, Item>() };
  const [state, setState] = useState(none);
  if (state.under !== under) setState(none);
  const { total = 0, totalIsExact = true, items = [] } = page ?? {};
  // With `all`, the state's rows are the unticked ones. Either way, a row in view is as it is now.
  const rows = new Map(state.all ? [] : state.rows);
  for (const row of items) if (state.rows.has(row.id) !== state.all) rows.set(row.id, row);
  const ticked = { ...pickedRows([...rows.values()]), query: { sort } };
  const count = total - state.rows.size;
  const except = state.rows.size > 0 ? [...state.rows.keys()] : undefined;
  const everything: Picked = {
    ...ticked,
    count,
    isFloor: !totalIsExact,
    query: { ...filters, sort },
    json: { all: true, except, expected: totalIsExact ? count : undefined },
  };
  return {
    rows,
    all: state.all,
    picked: state.all ? everything : ticked,
    set(changed, selected) {
      setState((latest) => {
        const next = new Map(latest.rows);
        for (const row of changed) {
          if (selected === latest.all) next.delete(row.id);
          else next.set(row.id, row);
        }
        return { ...latest, rows: next };
      });
    },
    selectAll: () => setState({ ...none, all: true }),
    clear: () => setState(none),
  };
}
