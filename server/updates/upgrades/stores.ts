import { sql } from 'kysely';
import { RETRIED_UPGRADES, UPGRADE_STATES } from '../../contract/firmware.ts';
import {
  fieldDevices,
  firmwareRollouts,
  firmwareUpgrades,
} from '../../contract/resources/firmware.ts';
import {
  ALWAYS,
  type Condition,
  flagOf,
  inLanguage,
  isOneOf,
  NEVER,
  personName,
} from '../../db/expressions.ts';
import { lockInScope } from '../../devices/lock-conditions.ts';
import type { Viewer } from '../../identity/rights.ts';
import { isWholeEstate, type Scope, siteInScope } from '../../identity/scope.ts';
import type { ResourceStore } from '../../resources/store.ts';
import { districtFilter } from '../../sites/district-tree.ts';
import { isAtSilentSite } from '../../sync/silence.ts';
import { isOnline, limitOf, modelOf, runningVersion, stateJoins } from './devices.ts';
import { imageTitle } from './images.ts';

const joinsOf = (table: string, id: string): ResourceStore['joins'] => [
  ['sites', 'sites.id', `${table}.siteId`],
  ['districts', 'districts.id', 'sites.districtId'],
  ['cabinets', 'cabinets.id', `${table}.cabinetId`],
  ...stateJoins(`${table}.${id}`),
];

const ROLLOUT_JOINS: ResourceStore['joins'] = [
  ['firmware_rollouts', 'firmware_rollouts.id', 'firmware_upgrades.rolloutId'],
  ['firmware_images', 'firmware_images.id', 'firmware_rollouts.imageId'],
];

const SHARED_COLUMNS = {
  siteName: 'sites.name',
  districtId: 'sites.districtId',
  districtName: 'districts.name',
  cabinetName: 'cabinets.name',
  online: sql`case when ${isAtSilentSite('sites.id')} then 0 else ${isOnline} end`,
  hardware: 'firmware_states.hardware',
  version: runningVersion,
  rolloutName: imageTitle,
  toVersion: 'firmware_images.version',
  method: 'firmware_rollouts.method',
  retriable: flagOf(sql`${isOneOf('firmware_upgrades.status', RETRIED_UPGRADES)}
    and firmware_rollouts.status <> 'cancelled' and firmware_images."deletedAt" is null
    and (firmware_rollouts."endsAt" is null or firmware_rollouts."endsAt" > firmware_upgrades."endedAt")`),
  // What all of a rollout's devices wait for is not stored for each of them.
  cause: sql`coalesce(firmware_upgrades.cause, case when firmware_upgrades.status = 'waiting' then
    case when firmware_rollouts.status in ('paused', 'halted') then firmware_rollouts.status else 'turn' end end)`,
};

const OF_LATEST = ['rolloutId', 'status', 'phase', 'ownWords', 'progress', 'startedAt', 'endedAt'];

export const fieldDeviceStore: ResourceStore = {
  resource: fieldDevices,
  table: 'field_devices',
  local: true,
  joins: [
    ...joinsOf('field_devices', 'id'),
    ['latest_upgrades as firmware_upgrades', 'firmware_upgrades.deviceId', 'field_devices.id'],
    ...ROLLOUT_JOINS,
  ],
  columns: {
    ...SHARED_COLUMNS,
    ...Object.fromEntries(OF_LATEST.map((name) => [name, `firmware_upgrades.${name}`])),
    upgradeId: 'firmware_upgrades.id',
    model: (viewer) => sql`coalesce((select ${inLanguage('profiles.name')(viewer)} from profiles
      where stranger = 'profile' and profiles.id = field_devices.type), ${modelOf})`,
    limit: limitOf,
    upgradable: flagOf(sql`${limitOf} is null`),
    configurable: flagOf(sql`stranger is null`),
    lastSeenAt: sql`coalesce(lock_states."lastSeenAt", gateway_states."lastSeenAt", controller_states."lastSeenAt")`,
  },
  filters: districtFilter(),
  search: ['deviceNo', 'name', 'siteName', 'cabinetName', 'model', 'version'],
  inScope: (scope) => lockInScope(scope, 'field_devices'),
};

export const upgradeStore: ResourceStore = {
  resource: firmwareUpgrades,
  table: 'firmware_upgrades',
  joins: [...joinsOf('firmware_upgrades', 'deviceId'), ...ROLLOUT_JOINS],
  columns: SHARED_COLUMNS,
  filters: districtFilter(),
  search: ['deviceNo', 'siteName', 'rolloutName'],
  inScope: (scope) => siteInScope(scope, 'firmware_upgrades.siteId'),
};

const ofRollout = (scope: Scope, among: Condition = ALWAYS) => sql`from firmware_upgrades as part
  where part."rolloutId" = firmware_rollouts.id and ${among} and ${siteInScope(scope, 'part.siteId')}`;

const countOf =
  (among?: Condition) =>
  ({ scope }: Viewer) =>
    sql`(select count(*) ${ofRollout(scope, among)})`;

/** A rollout is seen by whoever sees one of its devices, and counts only those. */
export const rolloutStore: ResourceStore = {
  resource: firmwareRollouts,
  table: 'firmware_rollouts',
  joins: [
    ['firmware_images', 'firmware_images.id', 'firmware_rollouts.imageId'],
    ['accounts', 'accounts.id', 'firmware_rollouts.createdBy'],
  ],
  columns: {
    title: imageTitle,
    total: countOf(),
    ...Object.fromEntries(
      Object.keys(UPGRADE_STATES).map((status) => [status, countOf(sql`part.status = ${status}`)]),
    ),
    creatorId: 'firmware_rollouts.createdBy',
    creatorName: personName('accounts'),
  },
  search: ['title', 'remark', 'creatorName'],
  inScope(scope) {
    if (isWholeEstate(scope)) return ALWAYS;
    const isOwn = scope.accountId ? sql`firmware_rollouts."createdBy" = ${scope.accountId}` : NEVER;
    return sql`(${isOwn} or exists (select 1 ${ofRollout(scope)}))`;
  },
};
