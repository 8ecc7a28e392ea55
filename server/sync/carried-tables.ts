import type { Tables } from '../db/tables.ts';

export type TableName = keyof Tables;

/** The lower goes first. */
export const Lane = {
  /** The estate, what is so now, and what people are working on. */
  present: 0,
  /** Goes with the journal. */
  history: 1,
  /** Values that move with every heartbeat or poll. */
  levels: 2,
  hourly: 3,
  files: 4,
} as const;

/** How the rows of one of an edge's tables reach its centre. */
export interface Carried {
  key: string[];
  lane: number;
  /** The column that names the row which this is part of. Without it, the table has a `nodeId`. */
  partOf?: string;
  /** Equal keys mean equal rows, whichever edge has them. */
  common?: true;
  /** The centre makes such rows too, and only the edge's own go up. */
  shared?: true;
  /** No two living rows have the same value in this column. */
  unique?: string;
  /** The centre learns only whether these are set. */
  secrets?: string[];
  /** Each node seals these with its own key. */
  sealed?: string[];
  /** Each node has its own values in these. */
  local?: string[];
  /** A change of these alone waits for the lane of levels. */
  levels?: string[];
  /** Rows leave it only by age, which is each node's own business. */
  ages?: true;
  /** The lists that show it, by the ids in its first key column, besides those of its own table. */
  shownIn?: string[];
}

const own = (more?: Partial<Carried>): Carried => ({ key: ['id'], lane: Lane.present, ...more });
const shared = (unique?: string, more?: Partial<Carried>) => own({ shared: true, unique, ...more });
const history = (more?: Partial<Carried>) => own({ lane: Lane.history, ...more });
/** Its key begins with the column that it is part of. */
const part = (key: string, more?: Partial<Carried>): Carried => {
  const columns = key.split(' ');
  return own({ key: columns, partOf: columns[0], ...more });
};
const member = (key: string, ...shownIn: string[]) => part(key, { shared: true, shownIn });

const LOCK_LISTS = ['locks', 'field-devices', 'parameter-devices'];
const GATEWAY_LISTS = ['gateways', 'field-devices', 'parameter-devices'];
const DEVICE_LISTS = ['locks', ...GATEWAY_LISTS];
const EQUIPMENT_LISTS = ['controllers', 'site-readings', 'air-conditioners'];

/** In the order in which they are sent: a row comes after what it is part of. */
export const CARRIED: Partial<Record<TableName, Carried>> = {
  districts: shared(),
  district_boundaries: member('districtId', 'districts'),
  customers: shared('name'),
  companies: shared('name'),
  menus: shared(),
  roles: shared('identifier'),
  role_menus: member('roleId menuId', 'roles'),
  dictionary_types: shared('type'),
  dictionary_entries: shared(),
  lock_models: shared('name'),
  manifests: shared('batch'),
  profiles: shared(),
  parameter_configurations: shared('name'),
  firmware_images: shared(),
  sites: own({ unique: 'code' }),
  cabinets: own({ unique: 'code' }),
  gateways: own({ unique: 'deviceNo', secrets: ['secretHash'], shownIn: GATEWAY_LISTS }),
  brokers: own({ unique: 'name', secrets: ['sealedPassword'] }),
  controllers: own({ unique: 'deviceNo', secrets: ['credentials'], shownIn: ['field-devices'] }),
  relays: own({ unique: 'number' }),
  locks: own({ unique: 'deviceNo', secrets: ['secretHash', 'eventKey'], shownIn: LOCK_LISTS }),
  cameras: own({ unique: 'deviceNo', secrets: ['sealedPassword'] }),
  camera_locks: part('cameraId lockId', { shownIn: ['cameras'] }),
  accounts: shared('username', {
    sealed: ['totpSecret'],
    local: ['totpStep', 'listedElsewhere', 'erasedHere'],
  }),
  account_sites: member('accountId siteId', 'accounts', 'api-tokens'),

  alarms: own({ local: ['dueAt'] }),
  lock_states: part('lockId', {
    levels: ['lastSeenAt', 'stateAt', 'stateEpoch', 'stateSeq'],
    shownIn: LOCK_LISTS,
  }),
  lock_readings: part('lockId', {
    levels: 'readingsAt battery temperature humidity meter runningS clockSkewS asOf'.split(' '),
    shownIn: LOCK_LISTS,
  }),
  gateway_states: part('gatewayId', {
    levels: ['lastSeenAt', 'readingsAt', 'buffered', 'battery'],
    shownIn: GATEWAY_LISTS,
  }),
  controller_states: part('controllerId', {
    levels: ['lastSeenAt', 'readings'],
    shownIn: EQUIPMENT_LISTS,
  }),
  camera_states: part('cameraId', { shownIn: ['cameras'] }),
  broker_states: part('brokerId', { shownIn: ['brokers'] }),
  commands: own(),

  keys: shared('deviceNo'),
  tasks: shared('name'),
  task_people: member('taskId userId', 'authorizations'),
  task_keys: member('taskId keyId', 'authorizations'),
  task_sites: member('taskId siteId', 'authorizations'),
  task_locks: member('taskId lockId', 'authorizations'),
  grants: own({ shared: true, partOf: 'taskId' }),
  grant_people: member('grantId userId'),
  grant_keys: member('grantId keyId'),
  grant_sites: member('grantId siteId'),
  grant_locks: member('grantId lockId'),
  past_values: member('subjectId revision field'),
  revocations: own(),
  exposures: own({ partOf: 'revocationId' }),
  lockdowns: own(),
  lockdown_sites: part('lockdownId siteId', { shownIn: ['lockdowns'] }),
  lockdown_orders: part('lockId', { shownIn: ['locks'] }),
  io_configurations: part('deviceId version', { shownIn: DEVICE_LISTS }),
  parameter_versions: own({ key: ['version'], common: true }),
  parameter_orders: part('deviceId', { shownIn: DEVICE_LISTS }),
  controller_settings: part('controllerId point', { shownIn: EQUIPMENT_LISTS }),
  fingerprints: own(),
  alarm_rules: shared('name'),
  maintenance_windows: shared('name'),
  applications: own(),
  work_orders: own({ unique: 'number' }),
  work_order_crew: part('orderId userId', { shownIn: ['work-orders'] }),
  work_order_steps: own({ partOf: 'orderId' }),
  sign_ins: own(),
  reports: own({ unique: 'number' }),
  explanations: own(),
  findings: own(),
  firmware_states: part('deviceId', { shownIn: ['field-devices'] }),
  firmware_rollouts: own(),
  firmware_upgrades: own(),
  media: own(),

  open_records: history(),
  refusals: history(),
  outages: history(),
  service_spans: history({ partOf: 'siteId' }),
  late_events: history({ partOf: 'lockId' }),
  event_gaps: history({ partOf: 'lockId' }),
  set_aside_messages: history({ partOf: 'siteId' }),
  controller_events: history({ partOf: 'controllerId', ages: true }),
  lock_sets: history({ key: ['digest'], common: true }),
  passes: history(),
  operations: history(),
  operation_people: part('operationId accountId', { lane: Lane.history }),

  reading_hours: part('controllerId at', { lane: Lane.hourly, ages: true }),
  energy_days: own({ lane: Lane.hourly, partOf: 'siteId' }),

  images: own({ key: ['key'], lane: Lane.files, partOf: 'key', shared: true }),
  attachments: own({ lane: Lane.files, partOf: 'ownerId' }),
};

export const carried = (table: string): Carried | undefined =>
  Object.hasOwn(CARRIED, table) ? CARRIED[table as TableName] : undefined;

/** The centre cannot give these back in working order: it has no device's secret. Each comes after what it names. */
export const DEVICE_TABLES = [
  'manifests',
  'cabinets',
  'gateways',
  'brokers',
  'controllers',
  'relays',
  'locks',
  'cameras',
] as const;

/** In the outbox, beside those tables: entries whose personal data has been erased, and media's files. */
export const ERASURES = 'journal';
export const MEDIA_FILES = 'media_files';

/** Where the row that a column names is to be found. */
export const NAMED_BY: Record<string, TableName[]> = {
  siteId: ['sites'],
  otherSiteId: ['sites'],
  lockId: ['locks'],
  gatewayId: ['gateways'],
  controllerId: ['controllers'],
  cameraId: ['cameras'],
  brokerId: ['brokers'],
  cabinetId: ['cabinets'],
  deviceId: ['locks', 'gateways', 'controllers', 'cameras'],
  orderId: ['work_orders'],
  districtId: ['districts'],
  roleId: ['roles'],
  accountId: ['accounts'],
  taskId: ['tasks'],
  grantId: ['grants'],
  revocationId: ['revocations'],
  lockdownId: ['lockdowns'],
  operationId: ['operations'],
  ownerId: ['applications', 'work_orders', 'reports'],
  subjectId: ['accounts', 'companies', 'keys', 'locks', 'sites'],
  /** After its prefix. */
  key: ['accounts', 'locks', 'commands', 'sign_ins'],
};

/** A row of one edge never names another's in these. */
export const PLACE_COLUMNS = Object.keys(NAMED_BY).slice(
  0,
  Object.keys(NAMED_BY).indexOf('districtId'),
);

/** The pictures that belong to a row. The logo and the like stay where they are. */
export const PICTURE_KEY = /^(?:photo|lock|face)\/(.+)$/;

/** Shipped rows have fixed ids, and are the centre's once there is one. */
export const isShipped = (table: string, row: Record<string, unknown>) =>
  table === 'profiles' ? row.builtIn === 1 : !/^[0-9a-f-]{36}$/.test(String(row.id));
