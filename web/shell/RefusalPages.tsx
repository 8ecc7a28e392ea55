import { Button, Center, Group } from '@mantine/core';
import { IconClockOff, IconMapOff, IconShieldLock } from '@tabler/icons-react';
import { useEffect } from 'react';
import { Link, useLocation } from 'wouter';
import { useWords } from '../i18n.ts';
import { Placeholder } from '../kit/Placeholder.tsx';
import { refreshUser, signOut } from './account.ts';
import { usePageTitle } from './page-title.ts';
import { clearSession, signInAddress } from './session.ts';

const EXPIRED_SHOWN_MS = 2000;

export function ExpiredPage() {
  const { t } = useWords();
  const [, navigate] = useLocation();
  useEffect(() => {
    const timer = setTimeout(() => {
      clearSession();
      navigate(signInAddress(), { replace: true });
    }, EXPIRED_SHOWN_MS);
    return () => clearTimeout(timer);
  }, [navigate]);
  return (
    <Center component="main" h="100vh">
      <Placeholder isPage icon={IconClockOff} title={t('errors.expired')} />
    </Center>
  );
}

export function RefusalPage({ status, home }: { status: '403' | '404'; home: string }) {
  const { t } = useWords();
  const title = t(`shell.${status}.title`);
  usePageTitle(title);
  // The right that was missing may have been given since.
  useEffect(() => void refreshUser().catch(() => {}), []);
  const hasNothing = home === '/403';
  return (
    <Center component="main" h="100vh">
      <Placeholder
        isPage
        icon={status === '403' ? IconShieldLock : IconMapOff}
        title={title}
        text={hasNothing ? t('shell.noScreens') : t(`shell.${status}.text`)}
      >
        <Group>
          {!hasNothing && (
            <Button component={Link} href={home}>
              {t('shell.home')}
            </Button>
          )}
          <Button variant="default" onClick={signOut}>
            {t('shell.signOut')}
          </Button>
        </Group>
      </Placeholder>
    </Center>
  );
}
