import { Anchor, Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ScreenName } from '../../server/contract/screens.ts';
import { useWords } from '../i18n.ts';
import { titleOfScreen } from '../shell/menu.ts';
import { useSession } from '../shell/session.ts';

type Query = Record<string, string>;

/** The screen, and its tab, on which each resource's rows are managed. */
const HOMES: Record<string, [ScreenName, tab?: string] | undefined> = {
  districts: ['Limit_set'],
  sites: ['site_administration'],
  customers: ['Client_management'],
  locks: ['Electronic_lock_management'],
  'lock-models': ['Electronic_lock_management', 'models'],
  brokers: ['Electronic_lock_management', 'brokers'],
  cabinets: ['Cabinet_management'],
  manifests: ['Manifestmanagement'],
  gateways: ['Intelligent_Gateway'],
  controllers: ['Equipment_Management'],
  profiles: ['Equipment_Management', 'profiles'],
  'controller-events': ['Equipment_Management', 'events'],
  'air-conditioners': ['Air_conditioning_Settings'],
  relays: ['relay'],
  cameras: ['Camera_management'],
  media: ['video_surveillance', 'library'],
  'firmware-rollouts': ['Firmware_Upgrade', 'rollouts'],
  'firmware-upgrades': ['Firmware_Upgrade', 'upgrades'],
  'firmware-images': ['Firmware_Upgrade', 'images'],
  'parameter-configurations': ['Alarm_setting', 'configurations'],
  'parameter-devices': ['Alarm_setting', 'devices'],
  keys: ['Electronic_Management'],
  authorizations: ['authorization_management'],
  revocations: ['authorization_management', 'revocations'],
  lockdowns: ['authorization_management', 'lockdowns'],
  applications: ['Temporary_station'],
  'open-records': ['records_query'],
  refusals: ['records_query', 'refusals'],
  commands: ['records_query', 'commands'],
  alarms: ['alarm_record', 'all'],
  'notification-channels': ['notifications', 'channels'],
  deliveries: ['notifications', 'log'],
  'work-orders': ['workorder_management'],
  'sign-ins': ['Sign_record'],
  reports: ['Report_management'],
  outages: ['Off_linere_cording'],
  'late-events': ['Off_linere_cording', 'late-events'],
  'event-gaps': ['device_diagnostics', 'gaps'],
  findings: ['Alarm_center_details', 'findings'],
  'energy-days': ['two_data_statistics', 'energy'],
  registrations: ['User_Audit'],
  accounts: ['account_management'],
  companies: ['account_management', 'companies'],
  edges: ['central_sync'],
  roles: ['role_management'],
  menus: ['menu_management'],
  'dictionary-types': ['dictionary_management'],
};

/** The part of an address that opens a resource's tab, if this screen has it on one. */
export function tabOf(resource: string, screen: ScreenName | undefined): Query {
  const [home, tab] = HOMES[resource] ?? [];
  return tab && home === screen ? { tab } : {};
}

export function homeOf(resource: string, query: Query): Target {
  if (resource === 'sites' && query.open)
    return { screen: 'View_details', query: { id: query.open } };
  const [screen] = HOMES[resource] ?? [];
  return { screen, query: { ...tabOf(resource, screen), ...query } };
}

export interface Target {
  screen: ScreenName | undefined;
  query?: Query;
}

/** Undefined when the user may not open the screen. */
export function addressOf(
  routes: string[] | undefined,
  { screen, query }: Target,
): string | undefined {
  if (!routes?.includes(screen ?? '')) return undefined;
  return query ? `/${screen}?${new URLSearchParams(query)}` : `/${screen}`;
}

/** Plain text for a user who may not follow it. */
export function ScreenLink(props: Target & { children: ReactNode }) {
  const href = addressOf(useSession()?.routes, props);
  if (!href) return props.children;
  return (
    <Anchor component={Link} href={href} inherit>
      {props.children}
    </Anchor>
  );
}

/** Named after its screen unless it has a label, and absent for a user who may not go there. */
export function ScreenButton(props: Target & { screen: ScreenName; label?: string }) {
  const { say } = useWords();
  const session = useSession();
  const href = addressOf(session?.routes, props);
  if (!session || !href) return null;
  return (
    <Button component={Link} href={href} size="xs" variant="default">
      {props.label ?? say(titleOfScreen(session.menu, props.screen))}
    </Button>
  );
}

/** A table cell: a count that opens the list of the rows that it counts. */
export const countLink =
  (property: string, screen: ScreenName, filter: string) =>
  (row: Record<string, unknown> & { id: string }) => (
    <ScreenLink screen={screen} query={{ [filter]: row.id }}>
      {String(row[property])}
    </ScreenLink>
  );
