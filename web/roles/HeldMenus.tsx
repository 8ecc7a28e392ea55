import { Text } from '@mantine/core';
import { Fragment } from 'react';
import { roles } from '../../server/contract/resources/roles.ts';
import { useWords } from '../i18n.ts';
import { branchOf } from '../kit/tree.tsx';
import { useMenuRows } from './menu-rows.ts';

/** Each menu that a role has anything of, with what it may do there. */
export function HeldMenus({ ids }: { ids: string[] }) {
  const { t, say, language } = useWords();
  const { childrenOf } = useMenuRows();
  const lines = childrenOf(null)
    .flatMap((root) => branchOf(root, childrenOf))
    .filter(({ type }) => type === 'menu')
    .map((menu) => ({
      menu,
      held: branchOf(menu, childrenOf)
        .filter(({ id }) => ids.includes(id))
        .map(({ type, title }) => (type === 'menu' ? t('roles.view') : title)),
    }))
    .filter(({ held }) => held.length > 0);
  return (
    <section>
      <Text component="h3" size="sm" fw={600} mb="xs">
        {say(roles.fields.menuIds.label)}
      </Text>
      {ids.length === 0 && <Text size="sm">{t('roles.nothing')}</Text>}
      <dl className="facts">
        {lines.map(({ menu, held }) => (
          <Fragment key={menu.id}>
            <dt>{menu.title}</dt>
            <dd>{held.join(language === 'zh-CN' ? '、' : ', ')}</dd>
          </Fragment>
        ))}
      </dl>
    </section>
  );
}
