import { ActionIcon, Alert, Group, Space, Stack, Title } from '@mantine/core';
import { useDidUpdate } from '@mantine/hooks';
import {
  IconChevronLeft,
  IconLayoutDashboard,
  IconLogout,
  IconPlugConnectedX,
} from '@tabler/icons-react';
import { useEffect } from 'react';
import { Link, useRoute } from 'wouter';
import { labelPath } from '../../server/contract/screens.ts';
import type { UserInfo } from '../../server/contract/session.ts';
import { useLiveStream } from '../api/live.ts';
import { HoldBanner } from '../health/HoldBanner.tsx';
import { useWords } from '../i18n.ts';
import { lazy } from '../kit/lazy.tsx';
import { ApprovalBanner } from '../locks/ApprovalBanner.tsx';
import { Demands, owesSomething } from '../profile/Demands.tsx';
import { refreshEverything, refreshUser, signOut } from '../shell/account.ts';
import { landingAddress, PHONE_HOME } from '../shell/menu.ts';
import { HeaderButton, LanguageSwitch } from '../shell/Preferences.tsx';
import { usePageTitle } from '../shell/page-title.ts';
import { useCan } from '../shell/session.ts';
import { orderPath } from '../work/order-calls.ts';
import { LockScreen } from './LockScreen.tsx';
import { OrderScreen } from './OrderScreen.tsx';
import { ScanScreen } from './ScanScreen.tsx';

const OwnRequests = lazy(() => import('../sync/OwnRequests.tsx'));

/** The pages of technicians and visitors, made for a phone 375 px wide. */
export default function PhoneApp({ session }: { session: UserInfo }) {
  const { t, language } = useWords();
  const [, params] = useRoute<{ deviceNo: string }>(labelPath(':deviceNo'));
  const [, order] = useRoute<{ id: string }>(orderPath(':id'));
  const isInner = !!(params ?? order);
  const can = useCan();
  const ownTitle = can('doors:open') ? 'door.title' : 'phone.title';
  const title = params?.deviceNo ?? t(order ? 'work.phone.title' : ownTitle);
  usePageTitle(title);
  useDidUpdate(() => void refreshEverything(), [language]);
  const home = landingAddress(session);
  const isVisitor = home === PHONE_HOME;
  // A visitor holds no live stream, which would have brought the stored state up to date.
  useEffect(() => void (isVisitor && refreshUser().catch(() => {})), [isVisitor]);
  const [href, label, Icon] = isInner
    ? [PHONE_HOME, t('phone.back'), IconChevronLeft]
    : [home, t('shell.home'), IconLayoutDashboard];
  return (
    <div className="phone">
      <Group component="header" gap={4} wrap="nowrap">
        {!isInner && isVisitor ? (
          <Space w={2} />
        ) : (
          <ActionIcon
            component={Link}
            href={href}
            size="lg"
            variant="subtle"
            color="gray"
            aria-label={label}
            title={label}
          >
            <Icon size={22} stroke={1.7} />
          </ActionIcon>
        )}
        <Title order={1} fz={17} lineClamp={1} mr="auto">
          {title}
        </Title>
        {session.role === 'central' && !owesSomething(session.user) && (
          <OwnRequests userId={session.user.id} />
        )}
        <LanguageSwitch />
        <HeaderButton icon={IconLogout} label={t('shell.signOut')} onClick={signOut} />
      </Group>
      {!owesSomething(session.user) && (
        <Stack component="main" gap="sm" p="sm">
          {isVisitor || <LiveNotices />}
          {params ? (
            <LockScreen key={params.deviceNo} deviceNo={params.deviceNo} />
          ) : order ? (
            <OrderScreen key={order.id} id={order.id} />
          ) : (
            <ScanScreen />
          )}
        </Stack>
      )}
      <Demands user={session.user} />
    </div>
  );
}

function LiveNotices() {
  const { t } = useWords();
  if (useLiveStream() !== 'lost')
    return (
      <>
        <HoldBanner />
        <ApprovalBanner />
      </>
    );
  return (
    <Alert color="yellow" py="xs" icon={<IconPlugConnectedX size={18} />}>
      {t('shell.connectionLost')}
    </Alert>
  );
}
