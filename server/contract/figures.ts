import type { Mark } from './marks.ts';
import type { Filters } from './statistics.ts';

/** A count of the present moment. It is its list's own query, so the two cannot differ. */
export interface Figure {
  resource: string;
  filters: Filters;
  /** Counts each value of this field apart. */
  by?: string;
  /** It is only for those who can act on it. */
  needs?: Mark;
}

const UNFINISHED = { unfinished: 'true' };
const toReview = (filters: Filters): Figure => ({
  resource: 'work-orders',
  filters,
  needs: 'work-orders:review',
});
const pending = (resource: string, needs: Mark): Figure => ({
  resource,
  filters: { status: 'pending' },
  needs,
});
const alarmsIn = (status: string): Figure => ({ resource: 'alarms', filters: { status } });

/** Each group is one call. */
export const FIGURES = {
  attention: {
    alarms: { resource: 'alarms', filters: { current: 'true' } },
    alarmLevels: { resource: 'alarms', filters: { current: 'true' }, by: 'level' },
    pendingAlarms: { resource: 'alarms', filters: { current: 'true', status: 'pending' } },
    unlocksToApprove: {
      resource: 'commands',
      filters: { status: 'awaiting-approval' },
      needs: 'locks:approve',
    },
    applications: pending('applications', 'applications:review'),
    registrations: pending('registrations', 'registrations:review'),
    reports: pending('reports', 'reports:process'),
    ordersToApprove: toReview({ status: 'pending' }),
    ordersToConfirm: toReview({ status: 'completed' }),
    overdueOrders: { resource: 'work-orders', filters: { ...UNFINISHED, overdue: 'true' } },
    ownOrders: {
      resource: 'work-orders',
      filters: { ...UNFINISHED, mine: 'true' },
      needs: 'work-orders:work',
    },
    doorsOpen: { resource: 'locks', filters: { doorState: 'open' } },
    onSite: { resource: 'sign-ins', filters: { onSite: 'true' } },
    overstaying: { resource: 'sign-ins', filters: { onSite: 'true', presence: 'overstaying' } },
    findings: { resource: 'findings', filters: { status: 'open' } },
  },
  fleet: {
    locks: { resource: 'locks', filters: {}, by: 'presence' },
    gateways: { resource: 'gateways', filters: {}, by: 'presence' },
    controllers: { resource: 'controllers', filters: {}, by: 'presence' },
    cameras: { resource: 'cameras', filters: {}, by: 'presence' },
  },
  power: { power: { resource: 'sites', filters: {}, by: 'power' } },
  anomalies: {
    pending: alarmsIn('pending'),
    accessed: alarmsIn('accessed'),
    transferred: alarmsIn('transferred'),
    repairing: alarmsIn('repairing'),
    rules: { resource: 'findings', filters: { status: 'open' }, by: 'rule' },
  },
} as const satisfies Record<string, Record<string, Figure>>;

export type FigureGroup = keyof typeof FIGURES;

/** Who may read any of a group's lists. Stated, so that the dashboard need not load every declaration. */
export const COUNTED_FOR: Record<FigureGroup, readonly Mark[]> = {
  attention: [
    'alarms:view',
    'open-records:view',
    'findings:view',
    'sign-ins:view',
    'reports:view',
    'locks:view',
    'locks:unlock',
    'locks:approve',
    'locks:commission',
    'applications:view',
    'applications:review',
    'work-orders:view',
    'work-orders:work',
    'registrations:view',
    'registrations:review',
  ],
  fleet: ['locks:view', 'gateways:view', 'controllers:view', 'cameras:view', 'video:view'],
  power: ['sites:view'],
  anomalies: ['alarms:view', 'findings:view'],
};

/** A figure whose list the caller may not read is left out. */
export type Counts<Group extends FigureGroup> = {
  [Name in keyof (typeof FIGURES)[Group]]?: (typeof FIGURES)[Group][Name] extends { by: string }
    ? Record<string, number | undefined>
    : number;
};

/** In their natural order, each with the mark of those who can do it. */
export const SETUP_STEPS = {
  timeZone: 'settings:edit',
  site: 'sites:create',
  lock: 'locks:create',
  connection: 'locks:create',
  people: 'accounts:create',
  task: 'authorizations:create',
  notification: 'notifications:edit',
} as const satisfies Record<string, Mark>;

export type SetupStep = keyof typeof SETUP_STEPS;

export interface Dashboard {
  /** A technician works orders, and does not review them. */
  suits: 'operator' | 'technician' | 'customer';
  hasSites: boolean;
  /** Whether each step that is open to the caller has been done. */
  setup: Partial<Record<SetupStep, boolean>>;
}

export interface Wall {
  refreshS: number;
  timeZone: string;
  enterprise: string | null;
  now: string;
}
