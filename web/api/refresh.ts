import { FIGURES, type Figure } from '../../server/contract/figures.ts';
import { queryClient } from './index.ts';

/** A busy fleet changes all the time, so one resource is read again no more often than this. */
const SPACING_MS = 400;

/** The keys of what maps read. All sites in one reply is heavy, so it is read less often. */
export const SITE_MAP = 'site-map';
export const BOUNDARIES = 'boundaries';

/** The keys of the figures on the dashboard and in the centers, and the lists that they are made from. */
export const COUNTS = 'counts';
export const SUMS = 'sums';
const FIGURES_OF: Record<string, string[]> = {
  [COUNTS]: [
    ...Object.values(FIGURES).flatMap((group) =>
      Object.values<Figure>(group).map(({ resource }) => resource),
    ),
    ...['accounts', 'authorizations', 'notification-rules'],
  ],
  [SUMS]: ['open-records', 'outages', 'alarms', 'work-orders', 'energy-days', 'sites'],
};

/** Lists of equipment, which change with every poll of every device. */
const POLLED = ['controllers', 'site-readings', 'air-conditioners'];

const WIDER_SPACING_MS: Record<string, number> = {
  [SITE_MAP]: 2000,
  [COUNTS]: 2000,
  [SUMS]: 10_000,
  ...Object.fromEntries(POLLED.map((name) => [name, 1500])),
};

/** The key of what is read of one device, which follows that device's changes and no other's. */
export const deviceKey = (id: string) => `device/${id}`;

/** The key of the answers about who may open a door. */
export const ACCESS = 'access';

const PARAMETERS = ['parameter-devices', 'parameter-configurations'];

/** Lists that show names or counts from another resource. */
const SHOWN_IN: Record<string, string[]> = {
  districts: ['sites', 'accounts', 'keys', 'lockdowns', BOUNDARIES],
  sites: [
    'districts',
    'customers',
    'locks',
    'cabinets',
    'gateways',
    'brokers',
    'authorizations',
    'lockdowns',
    'open-records',
    'refusals',
    'commands',
    ...POLLED,
    'relays',
    'cameras',
    'controller-events',
    'edges',
    SITE_MAP,
  ],
  customers: ['sites', 'accounts', 'manifests'],
  locks: [
    'sites',
    'event-gaps',
    'cabinets',
    'lock-models',
    'manifests',
    'gateways',
    'brokers',
    'revocations',
    'exposures',
    'lockdowns',
    'relays',
    ...PARAMETERS,
    SITE_MAP,
  ],
  alarms: ['sites', 'locks', SITE_MAP],
  'lock-models': ['locks'],
  cabinets: ['locks', 'gateways'],
  gateways: ['locks', ...PARAMETERS],
  'parameter-devices': ['parameter-configurations'],
  brokers: ['locks'],
  manifests: ['locks'],
  profiles: POLLED,
  relays: ['locks'],
  keys: ['authorizations', ACCESS],
  authorizations: ['authorization-versions', 'applications', ACCESS],
  revocations: ['exposures', 'keys'],
  lockdowns: ['sites', 'locks', ACCESS],
  applications: ['authorizations', 'accounts'],
  'work-orders': ['sign-ins', ACCESS],
  'late-events': ['outages'],
  explanations: ['open-records'],
  accounts: [
    'former-accounts',
    'companies',
    'customers',
    'roles',
    'keys',
    'authorizations',
    ACCESS,
  ],
  'notification-channels': ['notification-rules'],
  deliveries: ['notification-channels'],
  'firmware-upgrades': ['firmware-images'],
  companies: ['accounts'],
  roles: ['accounts', ACCESS],
  menus: ['roles'],
  'edge-requests': ['own-requests'],
  'own-requests': ['edge-requests'],
  'set-aside-rows': ['edges'],
  'dictionary-types': ['dictionary-entries'],
  'dictionary-entries': ['dictionary-types'],
};

/** Resources being read again, and whether they have changed once more since that began. */
const changedAgain = new Map<string, boolean>();

/** Reads again whatever is on screen of a resource that has changed: these rows, or any. */
export function refresh(resource: string, ids?: string[] | null) {
  const devices = POLLED.includes(resource) ? devicesShown(ids) : [];
  const figures = Object.keys(FIGURES_OF).filter((key) => FIGURES_OF[key]?.includes(resource));
  for (const name of [resource, ...(SHOWN_IN[resource] ?? []), ...devices, ...figures]) {
    const running = changedAgain.has(name);
    changedAgain.set(name, true);
    if (!running) void readUntilCurrent(name);
  }
}

export function refreshAll() {
  for (const name of keysInUse()) refresh(name);
}

function keysInUse(): string[] {
  const queries = queryClient.getQueryCache().getAll();
  return [...new Set(queries.map(({ queryKey }) => String(queryKey[0])))];
}

function devicesShown(ids: string[] | null | undefined): string[] {
  const changed = ids?.map(deviceKey);
  return keysInUse().filter((key) => changed?.includes(key) ?? key.startsWith(deviceKey('')));
}

async function readUntilCurrent(resource: string) {
  const queryKey = [resource];
  while (changedAgain.get(resource)) {
    // A read that is already under way may have missed the change: let it finish, then go again.
    changedAgain.set(resource, queryClient.isFetching({ queryKey }) > 0);
    await queryClient.invalidateQueries({ queryKey }, { cancelRefetch: false });
    const spacingMs = WIDER_SPACING_MS[resource] ?? SPACING_MS;
    await new Promise((resolve) => setTimeout(resolve, spacingMs));
  }
  changedAgain.delete(resource);
}
