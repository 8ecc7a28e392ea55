import { SCREENS, type ScreenName, screenOf } from '../../server/contract/screens.ts';
import type { MenuItem, UserInfo } from '../../server/contract/session.ts';

export type PageItem = MenuItem & { route: string };

/** The entries that open a screen, in order. An entry in a hidden catalog is hidden too. */
export function pagesOf(menu: MenuItem[]): PageItem[] {
  return menu.flatMap((item) =>
    item.route === null
      ? pagesOf(item.children).map((page) => ({ ...page, visible: page.visible && item.visible }))
      : [{ ...item, route: item.route }],
  );
}

/** Where a user starts: the first entry of their navigation. */
export function homeAddress(menu: MenuItem[]): string {
  const pages = pagesOf(menu);
  return (pages.find(({ visible }) => visible) ?? pages[0])?.route ?? '/403';
}

export const PHONE_HOME = '/m';

/** Where a user lands. Someone with no screens who may open doors, as a visitor is, gets the phone page. */
export function landingAddress({ menu, marks }: UserInfo): string {
  const isVisitor = pagesOf(menu).length === 0 && marks.includes('doors:open');
  return isVisitor ? PHONE_HOME : homeAddress(menu);
}

const filtersOf = ({ route }: PageItem) => [...new URLSearchParams(route.split('?')[1])];

/** Of the entries that open this screen, the one whose filters best fit the address. */
export function pageAt(
  menu: MenuItem[],
  screen: ScreenName,
  search = new URLSearchParams(),
): PageItem {
  const [best] = pagesOf(menu)
    .filter((page) => screenOf(page.route) === screen)
    .filter((page) => filtersOf(page).every(([name, value]) => search.get(name) === value))
    .sort((a, b) => filtersOf(b).length - filtersOf(a).length);
  const { title } = SCREENS[screen];
  return (
    best ?? { id: screen, title, route: `/${screen}`, icon: null, visible: false, children: [] }
  );
}

export const titleOfScreen = (menu: MenuItem[], screen: ScreenName) => pageAt(menu, screen).title;

/** The title of the group that has this entry. The product groups' entries have the same names as each other. */
export const groupOf = (menu: MenuItem[], id: string) =>
  menu.find(({ children }) => children.some((page) => page.id === id))?.title;
