import { Checkbox, Input, Skeleton } from '@mantine/core';
import { useEffect, useState } from 'react';
import { type Standing, unmetNeed } from '../../server/contract/marks.ts';
import type { Menu } from '../../server/contract/resources/menus.ts';
import { NEED_WORDS, roles } from '../../server/contract/resources/roles.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import type { FieldForm } from '../kit/FieldInput.tsx';
import { branchOf } from '../kit/tree.tsx';
import { useCan } from '../shell/session.ts';
import { useMenuRows } from './menu-rows.ts';

/** The tree of menus and buttons in a role's form. What the role cannot have is greyed, with the reason. */
export function MenuTicks({ form, administrator }: { form: FieldForm; administrator: boolean }) {
  const { t, say } = useWords();
  const can = useCan();
  const { rows, error, childrenOf } = useMenuRows();
  const { menuIds, manages, dataScope, customersOnly } = form.values;
  const ticked = Array.isArray(menuIds) ? menuIds : [];
  const standing: Standing = {
    administrator,
    manages: manages === true,
    wholeEstate: dataScope === 'all' && !customersOnly,
  };
  const needOf = ({ mark }: Menu) => mark && unmetNeed(mark, standing);
  const obstacleTo = (menu: Menu) => {
    const need = needOf(menu);
    if (need) return say(NEED_WORDS[need]);
    return menu.mark && !can(menu.mark) ? t('form.aboveYou') : undefined;
  };
  const store = (ids: Iterable<string>) => form.setFieldValue('menuIds', [...new Set(ids)].sort());

  // A narrower scope, or the end of managing, unticks what depended on it. Undoing that restores it.
  const [parked, setParked] = useState<string[]>([]);
  useEffect(() => {
    const wanted = [...ticked, ...parked];
    const unmet = rows
      .filter((menu) => wanted.includes(menu.id) && needOf(menu))
      .map(({ id }) => id);
    if (String(unmet) === String(parked)) return;
    setParked(unmet);
    store(wanted.filter((id) => !unmet.includes(id)));
  });

  const box = (menu: Menu) => {
    const branch = branchOf(menu, childrenOf).filter(({ type }) => type !== 'catalog');
    const available = branch.filter((entry) => !obstacleTo(entry)).map(({ id }) => id);
    const isCatalog = menu.type === 'catalog';
    const checked = isCatalog
      ? available.length > 0 && available.every((id) => ticked.includes(id))
      : ticked.includes(menu.id);
    // A menu is ticked alone, so that showing a screen never hands out its buttons unasked.
    const added = isCatalog
      ? available
      : menu.type === 'button'
        ? [menu.id, String(menu.parentId)]
        : [menu.id];
    const outside = (id: string) => !branch.some((entry) => entry.id === id);
    const toggle = () => {
      if (checked) setParked(parked.filter(outside));
      store(checked ? ticked.filter(outside) : [...ticked, ...added]);
    };
    return (
      <Checkbox
        key={menu.id}
        size="xs"
        label={menu.title}
        wrapperProps={{ title: obstacleTo(menu) }}
        fw={isCatalog ? 600 : undefined}
        checked={checked}
        indeterminate={isCatalog && !checked && available.some((id) => ticked.includes(id))}
        disabled={administrator || (isCatalog ? available.length === 0 : !!obstacleTo(menu))}
        onChange={toggle}
      />
    );
  };
  const node = (menu: Menu) =>
    menu.type === 'catalog' ? (
      <div key={menu.id} className="ticks-catalog">
        {box(menu)}
        {childrenOf(menu.id).map(node)}
      </div>
    ) : (
      <div key={menu.id} className="ticks-menu">
        {box(menu)}
        <div className="ticks-buttons">{childrenOf(menu.id).map(box)}</div>
      </div>
    );

  return (
    <Input.Wrapper
      label={say(roles.fields.menuIds.label)}
      labelElement="div"
      description={
        administrator
          ? t('roles.administrator')
          : parked.length > 0
            ? t('roles.dropped', { dropped: parked.length })
            : t('roles.greyed')
      }
      error={form.errors.menuIds ?? (error && describe(error))}
    >
      <div className="panel ticks">
        {rows.length > 0 ? childrenOf(null).map(node) : <Skeleton h={320} />}
      </div>
    </Input.Wrapper>
  );
}
