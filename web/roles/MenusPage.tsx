import { Group, Select } from '@mantine/core';
import { useEffect } from 'react';
import { type Menu, menus } from '../../server/contract/resources/menus.ts';
import { useWords } from '../i18n.ts';
import type { FieldForm, FormValues } from '../kit/FieldInput.tsx';
import { NoValue } from '../kit/FieldValue.tsx';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { branchOf } from '../kit/tree.tsx';
import { MenuIcon } from '../shell/MenuIcon.tsx';
import { useMenuRows } from './menu-rows.ts';

/** A menu's mark follows from its route. */
function hidden({ type }: FormValues): string[] {
  if (type === 'menu') return ['mark'];
  return type === 'button' ? ['route', 'icon', 'visible'] : ['route', 'mark'];
}

const BELOW = { catalog: { type: 'menu' }, menu: { type: 'button' }, button: undefined };

export default function MenusPage() {
  const { t } = useWords();
  return (
    <ResourceScreen<Menu>
      resource={menus}
      searchHint={t('menus.search')}
      empty={{ title: t('list.noMatch'), text: '' }}
      tree={{ opensAtFirst: ({ type }) => type === 'catalog', below: ({ type }) => BELOW[type] }}
      renderers={{
        title: ({ icon, title }) => (
          <Group component="span" gap={6} wrap="nowrap">
            {icon && <MenuIcon name={icon} size={16} />}
            {title}
          </Group>
        ),
        mark: ({ mark }) => (mark ? <span className="code">{mark}</span> : <NoValue />),
      }}
      form={{
        hidden,
        own: { parentId: (form, menu) => <ParentSelect form={form} menu={menu} /> },
        locked: ({ builtIn }) => (builtIn ? ['route', 'mark'] : []),
      }}
      deleteWords={{ text: t('menus.deleteText') }}
    />
  );
}

/** Offers only what can hold the entry: menus for a button, and otherwise catalogs outside itself. */
function ParentSelect({ form, menu }: { form: FieldForm; menu: Menu | undefined }) {
  const { t, say } = useWords();
  const { childrenOf } = useMenuRows();
  const isButton = form.values.type === 'button';
  const own = menu ? branchOf(menu, childrenOf) : [];
  const parents = childrenOf(null)
    .flatMap((root) => branchOf(root, childrenOf))
    .filter(
      ({ id, type }) =>
        type === (isButton ? 'menu' : 'catalog') && !own.some((entry) => entry.id === id),
    );
  const input = form.getInputProps('parentId');
  const misfits =
    input.value && parents.length > 0 && !parents.some(({ id }) => id === input.value);
  useEffect(() => void (misfits && form.setFieldValue('parentId', null)));
  return (
    <Select
      label={say(menus.fields.parentId.label)}
      placeholder={isButton ? t('common.select') : t('menus.top')}
      data={parents.map(({ id, title }) => ({ value: id, label: String(title) }))}
      required={isButton}
      clearable={!isButton}
      clearButtonProps={{ 'aria-label': t('common.clear') }}
      {...input}
      value={input.value || null}
    />
  );
}
