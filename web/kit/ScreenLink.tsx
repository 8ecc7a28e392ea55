import { Anchor, Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ScreenName } from '../../server/contract/screens.ts';
import { useWords } from '../i18n.ts';
import { useSession } from '../shell/session.ts';

/** The screen on which each resource's rows are managed. */
export const HOME_OF: Record<string, ScreenName | undefined> = {
  districts: 'Limit_set',
  sites: 'site_administration',
  locks: 'Electronic_lock_management',
};

type Query = Record<string, string>;

/** Undefined when the user may not open the screen. */
function useAddress(screen: ScreenName | undefined, query?: Query): string | undefined {
  if (!useSession()?.routes.includes(screen ?? '')) return undefined;
  return query ? `/${screen}?${new URLSearchParams(query)}` : `/${screen}`;
}

/** Plain text for a user who may not follow it. */
export function ScreenLink(props: {
  screen: ScreenName | undefined;
  query?: Query;
  children: ReactNode;
}) {
  const href = useAddress(props.screen, props.query);
  if (!href) return props.children;
  return (
    <Anchor component={Link} href={href} inherit>
      {props.children}
    </Anchor>
  );
}

/** Named after its screen, and absent for a user who may not go there. */
export function ScreenButton({ screen, query }: { screen: ScreenName; query?: Query }) {
  const { t } = useWords();
  const href = useAddress(screen, query);
  if (!href) return null;
  return (
    <Button component={Link} href={href} size="xs" variant="default">
      {t(`screens.${screen}`)}
    </Button>
  );
}
