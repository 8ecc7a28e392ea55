import { type Menu, menus } from '../../server/contract/resources/menus.ts';
import { useAllRows } from '../kit/queries.ts';
import { childrenByParent } from '../kit/tree.tsx';

/** Every catalog, menu and button, in their order. */
export function useMenuRows() {
  const { data, error } = useAllRows<Menu>(menus, menus.sort);
  const rows = data?.items ?? [];
  return { rows, error, childrenOf: childrenByParent(rows) };
}
