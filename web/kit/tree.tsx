import { ActionIcon } from '@mantine/core';
import { IconChevronDown, IconChevronRight } from '@tabler/icons-react';
import { useState } from 'react';
import type { Row } from '../../server/contract/resource.ts';
import { useWords } from '../i18n.ts';

/** Rows by their `parentId`. A row whose parent is not among them is a root, under null. */
export function childrenByParent<Item extends Row>(rows: Item[]) {
  const ids = new Set<unknown>(rows.map(({ id }) => id));
  const children = new Map<unknown, Item[]>();
  for (const row of rows) {
    const parent = ids.has(row.parentId) ? row.parentId : null;
    const siblings = children.get(parent) ?? [];
    siblings.push(row);
    children.set(parent, siblings);
  }
  return (parentId: string | null) => children.get(parentId) ?? [];
}

/** A row and every row below it. */
export function branchOf<Item extends Row>(row: Item, childrenOf: (id: string) => Item[]): Item[] {
  return [row, ...childrenOf(row.id).flatMap((child) => branchOf(child, childrenOf))];
}

/** Lays rows out as a tree in a table. `opensAtFirst` says which rows start unfolded. */
export function useTree<Item extends Row>(
  rows: Item[],
  titleField: string,
  opensAtFirst: (row: Item, depth: number) => boolean,
) {
  const { t } = useWords();
  const [chosen, setChosen] = useState(new Map<string, boolean>());
  const setOpen = (id: string, open: boolean) => setChosen(new Map(chosen).set(id, open));
  const childrenOf = childrenByParent(rows);
  const depths = new Map<string, number>();
  const isOpen = (row: Item) => chosen.get(row.id) ?? opensAtFirst(row, depths.get(row.id) ?? 0);
  const unfold = (parentId: string | null, depth: number): Item[] =>
    childrenOf(parentId).flatMap((row) => {
      depths.set(row.id, depth);
      return [row, ...(isOpen(row) ? unfold(row.id, depth + 1) : [])];
    });

  return {
    shown: unfold(null, 0),
    open: (id: string) => setOpen(id, true),
    branchIds: (row: Item) => branchOf(row, childrenOf).map(({ id }) => id),
    /** The indent and the folding button that come before a row's first value. */
    lead(row: Item) {
      const Chevron = isOpen(row) ? IconChevronDown : IconChevronRight;
      return (
        <span
          className="tree-lead"
          style={{ marginLeft: `${(depths.get(row.id) ?? 0) * 1.25}rem` }}
        >
          {childrenOf(row.id).length > 0 && (
            <ActionIcon
              variant="subtle"
              color="gray"
              size="sm"
              aria-expanded={isOpen(row)}
              aria-label={t('list.below', { name: row[titleField] })}
              onClick={() => setOpen(row.id, !isOpen(row))}
            >
              <Chevron size={15} />
            </ActionIcon>
          )}
        </span>
      );
    },
  };
}
