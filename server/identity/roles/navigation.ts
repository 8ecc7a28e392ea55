import type { MenuIcon } from '../../contract/resources/menus.ts';
import { ALWAYS_PERMITTED, screenOf } from '../../contract/screens.ts';
import type { MenuItem } from '../../contract/session.ts';
import { text } from '../../contract/text.ts';
import type { Db } from '../../db/tables.ts';
import { menusOf } from '../rights.ts';
import type { Caller } from '../sessions.ts';

/** The caller's menus under their catalogs, and the route names that those open. */
export async function navigationOf(db: Db, { roleId, marks }: Caller) {
  const rows = await db
    .selectFrom('menus')
    .selectAll()
    .where('deletedAt', 'is', null)
    .where((eb) =>
      eb('type', '=', 'catalog').or(
        eb('type', '=', 'menu').and('id', 'in', menusOf(db, roleId).select('id')),
      ),
    )
    .orderBy('sortNo')
    .orderBy('id')
    .execute();
  const open = rows.filter(
    ({ type, mark }) => type === 'catalog' || marks.some((held) => held === mark),
  );

  const below = (parentId: string | null): MenuItem[] =>
    open
      .filter((row) => row.parentId === parentId)
      .map(({ id, name, nameEn, icon, route, visible }) => ({
        id,
        title: text(nameEn ?? name, name),
        icon: icon as MenuIcon | null,
        route,
        visible: visible === 1,
        children: below(id),
      }))
      .filter(({ route, children }) => route !== null || children.length > 0);
  const screens = open.map(({ route }) => screenOf(route)).filter((name) => name !== undefined);
  // Every list links to the site page, so it goes with the mark and not with a menu.
  if (marks.includes('sites:view')) screens.push('View_details');
  if (marks.includes('findings:view')) screens.push('Alarm_center_details');
  return { menu: below(null), routes: [...new Set([...screens, ...ALWAYS_PERMITTED])] };
}
