import {
  type Icon,
  IconActivityHeartbeat,
  IconBuildingBroadcastTower,
  IconHistory,
  IconLock,
  IconSitemap,
  IconStethoscope,
} from '@tabler/icons-react';
import { type ComponentType, lazy } from 'react';
import type { ScreenName } from '../../server/contract/screens.ts';

export const GROUPS = ['operations', 'estate', 'system'] as const;

interface Screen {
  group: (typeof GROUPS)[number];
  icon: Icon;
  Page: ComponentType;
}

/** In menu order. Each screen's code is fetched when it is first opened. */
export const SCREENS: Record<ScreenName, Screen> = {
  real_time_status: {
    group: 'operations',
    icon: IconActivityHeartbeat,
    Page: lazy(() => import('../locks/StatusPage.tsx')),
  },
  records_query: {
    group: 'operations',
    icon: IconHistory,
    Page: lazy(() => import('../records/RecordsPage.tsx')),
  },
  site_administration: {
    group: 'estate',
    icon: IconBuildingBroadcastTower,
    Page: lazy(() => import('../sites/SitesPage.tsx')),
  },
  Electronic_lock_management: {
    group: 'estate',
    icon: IconLock,
    Page: lazy(() => import('../locks/LocksPage.tsx')),
  },
  Limit_set: {
    group: 'estate',
    icon: IconSitemap,
    Page: lazy(() => import('../sites/DistrictsPage.tsx')),
  },
  device_diagnostics: {
    group: 'system',
    icon: IconStethoscope,
    Page: lazy(() => import('../diagnostics/DiagnosticsPage.tsx')),
  },
};

export const isScreen = (name: string): name is ScreenName => Object.hasOwn(SCREENS, name);

export function permittedScreens(routes: readonly string[]): ScreenName[] {
  return Object.keys(SCREENS)
    .filter(isScreen)
    .filter((name) => routes.includes(name));
}
