import { useState } from 'react';
import type { Row } from '../../server/contract/resource.ts';

export interface Selection<Item> {
  rows: Map<string, Item>;
  set(rows: Item[], selected: boolean): void;
}

/** Ticked rows. They stay ticked from page to page, but not once the filters hide them. */
export function useSelection<Item extends Row>(filters: Record<string, string>): Selection<Item> {
  const under = JSON.stringify(filters);
  const [state, setState] = useState({ under, rows: new Map<string, Item>() });
  if (state.under !== under) setState({ under, rows: new Map() });
  return {
    rows: state.rows,
    set(changed, selected) {
      const rows = new Map(state.rows);
      for (const row of changed) {
        if (selected) rows.set(row.id, row);
        else rows.delete(row.id);
      }
      setState({ under, rows });
    },
  };
}
