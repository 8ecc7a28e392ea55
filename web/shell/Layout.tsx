import { Alert, Anchor, AppShell, Badge, Burger, Group, Title } from '@mantine/core';
import { useDidUpdate, useDisclosure, useMediaQuery } from '@mantine/hooks';
import { IconHelpCircle, IconPlugConnectedX } from '@tabler/icons-react';
import { useEffect } from 'react';
import { useSearchParams } from 'wouter';
import { type ScreenName, WALL } from '../../server/contract/screens.ts';
import type { UserInfo } from '../../server/contract/session.ts';
import { CriticalBanner } from '../alarms/CriticalBanner.tsx';
import { useLiveStream } from '../api/live.ts';
import { HoldBanner } from '../health/HoldBanner.tsx';
import { useWords } from '../i18n.ts';
import { lazy } from '../kit/lazy.tsx';
import { ApprovalBanner } from '../locks/ApprovalBanner.tsx';
import { NewVersionNotice } from '../packages/NewVersionNotice.tsx';
import { Demands, owesSomething } from '../profile/Demands.tsx';
import { SyncNotices } from '../sync/SyncNotices.tsx';
import { AccountMenu } from './AccountMenu.tsx';
import { refreshEverything, refreshUser } from './account.ts';
import { CrashBoundary } from './CrashBoundary.tsx';
import { GlobalSearch } from './GlobalSearch.tsx';
import { pageAt } from './menu.ts';
import {
  FullScreenSwitch,
  HeaderButton,
  LanguageSwitch,
  SizeSwitch,
  ThemeSwitch,
} from './Preferences.tsx';
import { usePageTitle } from './page-title.ts';
import { PAGES } from './pages.ts';
import { Sidebar } from './Sidebar.tsx';
import { useCan } from './session.ts';
import { TabBar } from './TabBar.tsx';

const HelpDrawer = lazy(() => import('../help/HelpDrawer.tsx'));

export default function Layout({ screen, session }: { screen: ScreenName; session: UserInfo }) {
  const { t, say, language } = useWords();
  const [search] = useSearchParams();
  const [menuOpen, menu] = useDisclosure();
  const [helpOpen, help] = useDisclosure();
  const page = pageAt(session.menu, screen, search);
  const held = owesSomething(session.user);
  usePageTitle(say(page.title));
  // The stored state may be out of date, and there is no live stream yet to say so.
  useEffect(() => void (held && refreshUser().catch(() => {})), [held]);
  // The appliance gives the names of roles, menus and the like in the caller's language.
  useDidUpdate(() => void refreshEverything(), [language]);
  const isNarrow = useMediaQuery('(max-width: 62em)', false, { getInitialValueInEffect: false });
  const notices = !held && <SyncNotices session={session} />;

  if (screen === WALL && !held) return <PAGES.data_statistics />;
  return (
    <AppShell
      layout="alt"
      header={{ height: 86 }}
      navbar={{ width: 220, breakpoint: 'sm', collapsed: { mobile: !menuOpen } }}
      padding="md"
    >
      <AppShell.Navbar aria-label={t('shell.menu')} className="sidebar">
        <Sidebar menu={session.menu} currentId={page.id} onLeave={menu.close} />
      </AppShell.Navbar>
      <AppShell.Header>
        <Group h={52} px="md" gap={4} wrap="nowrap">
          <Burger
            opened={menuOpen}
            onClick={menu.toggle}
            hiddenFrom="sm"
            size="sm"
            aria-label={t('shell.menu')}
          />
          <Title order={1} fz={17} lineClamp={1} mr="auto">
            {say(page.title)}
          </Title>
          {session.demo && (
            <Badge variant="outline" tt="none" visibleFrom="md" mr="xs" flex="none">
              {t('shell.demo')}
            </Badge>
          )}
          {session.simulatorUrl && (
            <Anchor
              href={`${session.simulatorUrl}?language=${language}`}
              target="_blank"
              rel="noreferrer"
              size="sm"
              visibleFrom="md"
              mr="xs"
              flex="none"
            >
              {t('shell.simulator')}
            </Anchor>
          )}
          {!isNarrow && notices}
          {!held && <GlobalSearch session={session} />}
          <HeaderButton
            icon={IconHelpCircle}
            label={t('help.title')}
            visibleFrom="sm"
            onClick={help.open}
          />
          <FullScreenSwitch />
          <SizeSwitch />
          <ThemeSwitch />
          <LanguageSwitch />
          <AccountMenu user={session.user} onHelp={help.open} />
        </Group>
        <TabBar key={session.user.id} session={session} current={page}>
          {isNarrow && notices}
        </TabBar>
      </AppShell.Header>
      <AppShell.Main className="canvas">
        {!held && <LiveScreen key={session.user.id} screen={screen} />}
      </AppShell.Main>
      {!held && <NewVersionNotice />}
      <Demands user={session.user} />
      {helpOpen && <HelpDrawer session={session} screen={screen} onClose={help.close} />}
    </AppShell>
  );
}

function LiveScreen({ screen }: { screen: ScreenName }) {
  const { t } = useWords();
  const live = useLiveStream();
  const seesAlarms = useCan()('alarms:view');
  const Page = PAGES[screen];
  return (
    <>
      {live === 'lost' && (
        <Alert
          className="banner"
          color="yellow"
          icon={<IconPlugConnectedX size={18} />}
          py="xs"
          mb="sm"
        >
          {t('shell.connectionLost')}
        </Alert>
      )}
      <HoldBanner />
      {seesAlarms && <CriticalBanner />}
      {live !== 'lost' && <ApprovalBanner />}
      <CrashBoundary key={screen}>
        <Page />
      </CrashBoundary>
    </>
  );
}
