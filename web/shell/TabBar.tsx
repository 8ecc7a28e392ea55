import { ActionIcon, Badge, CloseButton } from '@mantine/core';
import { useSessionStorage } from '@mantine/hooks';
import { IconDots } from '@tabler/icons-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link, useLocation, useSearchParams } from 'wouter';
import { screenOf } from '../../server/contract/screens.ts';
import type { UserInfo } from '../../server/contract/session.ts';
import { useWords } from '../i18n.ts';
import { MenuButton } from '../kit/MenuButton.tsx';
import { groupOf, homeAddress, type PageItem, pageAt } from './menu.ts';

/** An opened screen, at the address where it was left: its search, filters and page. */
interface Tab {
  id: string;
  address: string;
}

interface Props {
  session: UserInfo;
  current: PageItem;
  /** What the row above has no room for. */
  children: ReactNode;
}

export function TabBar({ session, current, children }: Props) {
  const { t, say } = useWords();
  const [path, navigate] = useLocation();
  const [search] = useSearchParams();
  const [stored, store] = useSessionStorage<Tab[]>({
    key: `sitewarden.tabs.${session.user.id}`,
    defaultValue: [],
    getInitialValueInEffect: false,
  });
  const kept = new URLSearchParams([...search].filter(([name]) => name !== 'open')).toString();
  const address = path.replace(/\/$/, '') + (kept && `?${kept}`);
  useEffect(() => {
    const here = { id: current.id, address };
    store((tabs) =>
      tabs.some(({ id }) => id === here.id)
        ? tabs.map((tab) => (tab.id === here.id ? here : tab))
        : [...tabs, here],
    );
  }, [current.id, address, store]);

  // A tab goes when its menu entry or the right to it does.
  const open = stored.flatMap((tab) => {
    const screen = screenOf(tab.address);
    if (!screen || !session.routes.includes(screen)) return [];
    const page = pageAt(session.menu, screen, new URLSearchParams(tab.address.split('?')[1]));
    return page.id === tab.id ? [{ ...tab, title: say(page.title) }] : [];
  });
  const tabs = open.map((tab) => {
    const hasTwin = open.some(({ id, title }) => id !== tab.id && title === tab.title);
    const group = hasTwin && groupOf(session.menu, tab.id);
    return group ? { ...tab, title: `${say(group)} · ${tab.title}` } : tab;
  });
  const keepOnly = (remaining: Tab[], next = remaining.at(-1)) => {
    const home = homeAddress(session.menu);
    const atHome = remaining.length === 0 && current.route === home;
    store(
      atHome
        ? [{ id: current.id, address: home }]
        : remaining.map(({ id, address }) => ({ id, address })),
    );
    if (!remaining.some(({ id }) => id === current.id)) navigate(next?.address ?? home);
  };
  const close = (place: number) =>
    keepOnly(tabs.toSpliced(place, 1), tabs[place + 1] ?? tabs[place - 1]);

  const strip = useRef<HTMLDivElement>(null);
  useEffect(() => {
    strip.current
      ?.querySelector('[data-current]')
      ?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [current.id, tabs.length]);
  return (
    <section className="tab-bar" aria-label={t('tabs.label')}>
      <div className="tab-strip" ref={strip}>
        {tabs.map(({ id, address, title }, place) => (
          <div key={id} className="tab" data-current={id === current.id || undefined}>
            <Link href={address} aria-current={id === current.id ? 'page' : undefined}>
              {title}
            </Link>
            <CloseButton
              size="xs"
              aria-label={t('tabs.close', { title })}
              onClick={() => close(place)}
            />
          </div>
        ))}
      </div>
      {children}
      {session.demo && (
        <Badge variant="outline" tt="none" hiddenFrom="md" flex="none" my="auto">
          {t('shell.demo')}
        </Badge>
      )}
      <MenuButton
        label={t('tabs.more')}
        entries={[
          {
            label: t('tabs.closeOthers'),
            action: () => keepOnly(tabs.filter(({ id }) => id === current.id)),
          },
          { label: t('tabs.closeAll'), action: () => keepOnly([]) },
        ]}
      >
        {(opener) => (
          <ActionIcon
            {...opener}
            variant="subtle"
            color="gray"
            aria-label={t('tabs.more')}
            title={t('tabs.more')}
          >
            <IconDots size={16} />
          </ActionIcon>
        )}
      </MenuButton>
    </section>
  );
}
