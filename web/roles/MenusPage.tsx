import { Group } from '@mantine/core';
import { type Menu, menus } from '../../server/contract/resources/menus.ts';
import { useWords } from '../i18n.ts';
import type { FormValues } from '../kit/FieldInput.tsx';
import { NoValue } from '../kit/FieldValue.tsx';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { MenuIcon } from '../shell/MenuIcon.tsx';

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
      form={{ hidden, locked: ({ builtIn }) => (builtIn ? ['route', 'mark'] : []) }}
      deleteWords={{ text: t('menus.deleteText') }}
    />
  );
}
