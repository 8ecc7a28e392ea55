import { Alert, AppShell, Badge, Burger, Center, Group, Loader, Title } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconPlugConnectedX } from '@tabler/icons-react';
import { Suspense, useEffect } from 'react';
import type { ScreenName } from '../../server/contract/screens.ts';
import type { UserInfo } from '../../server/contract/session.ts';
import { useLiveStream } from '../api/live.ts';
import { useWords } from '../i18n.ts';
import { AccountMenu } from './AccountMenu.tsx';
import { refreshUser } from './account.ts';
import { CrashBoundary } from './CrashBoundary.tsx';
import { SCREENS } from './navigation.ts';
import { PasswordDialog } from './PasswordDialog.tsx';
import { LanguageSwitch, ThemeSwitch } from './Preferences.tsx';
import { usePageTitle } from './page-title.ts';
import { Sidebar } from './Sidebar.tsx';

export default function Layout({ screen, session }: { screen: ScreenName; session: UserInfo }) {
  const { t } = useWords();
  const [menuOpen, menu] = useDisclosure();
  const title = t(`screens.${screen}`);
  usePageTitle(title);
  // The stored rights may be out of date.
  useEffect(() => void refreshUser().catch(() => {}), []);

  return (
    <AppShell
      layout="alt"
      header={{ height: 52 }}
      navbar={{ width: 212, breakpoint: 'sm', collapsed: { mobile: !menuOpen } }}
      padding="md"
    >
      <AppShell.Navbar aria-label={t('shell.menu')} className="sidebar">
        <Sidebar current={screen} routes={session.routes} onLeave={menu.close} />
      </AppShell.Navbar>
      <AppShell.Header>
        <Group h="100%" px="md" gap="xs" wrap="nowrap">
          <Burger
            opened={menuOpen}
            onClick={menu.toggle}
            hiddenFrom="sm"
            size="sm"
            aria-label={t('shell.menu')}
          />
          <Title order={1} fz={17} lineClamp={1} mr="auto">
            {title}
          </Title>
          {session.demo && (
            <Badge variant="outline" tt="none" visibleFrom="xs">
              {t('shell.demo')}
            </Badge>
          )}
          <LanguageSwitch />
          <ThemeSwitch />
          <AccountMenu name={session.user.name} />
        </Group>
      </AppShell.Header>
      <AppShell.Main className="canvas">
        {session.user.mustChangePassword ? (
          <PasswordDialog forced />
        ) : (
          <LiveScreen screen={screen} />
        )}
      </AppShell.Main>
    </AppShell>
  );
}

function LiveScreen({ screen }: { screen: ScreenName }) {
  const { t } = useWords();
  const live = useLiveStream();
  const { Page } = SCREENS[screen];
  const loading = (
    <Center h={240}>
      <Loader size="sm" />
    </Center>
  );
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
      <CrashBoundary key={screen}>
        <Suspense fallback={loading}>
          <Page />
        </Suspense>
      </CrashBoundary>
    </>
  );
}
