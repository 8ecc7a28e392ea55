import { IconCloudOff } from '@tabler/icons-react';
import { Link } from 'wouter';
import type { UserInfo } from '../../server/contract/session.ts';
import { useWords } from '../i18n.ts';
import { lazy } from '../kit/lazy.tsx';
import { useLinkStatus } from './link-status.ts';

const EdgePicker = lazy(() => import('./EdgePicker.tsx'));
const OwnRequests = lazy(() => import('./OwnRequests.tsx'));

const LINK_POLL_MS = 30_000;

/** What the header says of sync. */
export function SyncNotices({ session: { role, routes, user } }: { session: UserInfo }) {
  if (role !== 'central') return routes.includes('central_sync') && <FailingLink />;
  return (
    <>
      <OwnRequests key={user.id} userId={user.id} />
      <EdgePicker />
    </>
  );
}

function FailingLink() {
  const { t } = useWords();
  if (useLinkStatus(LINK_POLL_MS, true).data?.state !== 'failing') return null;
  return (
    <Link href="/central_sync" className="header-notice">
      <IconCloudOff size={15} />
      {t('sync.link.down')}
    </Link>
  );
}
