import { sql } from 'kysely';
import { sites } from '../contract/resources/sites.ts';
import { UNFINISHED } from '../contract/resources/work-orders.ts';
import { text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import { type Condition, flagOf, isOneOf } from '../db/expressions.ts';
import { isNotRetired, siteHealth } from '../devices/lock-conditions.ts';
import { isSiteInScope } from '../identity/scope.ts';
import type { ResourceStore } from '../resources/store.ts';
import { countOfUsers, type Usage } from '../resources/usage.ts';
import { districtFilter } from './district-tree.ts';
import { sitePower } from './site-power.ts';

export const isLockedDown = (
  siteColumn: string,
): Condition => sql`exists (select 1 from lockdown_sites
  join lockdowns as closing on closing.id = lockdown_sites."lockdownId"
  where lockdown_sites."siteId" = ${sql.ref(siteColumn)} and closing."liftedAt" is null)`;

export const usedByLocks = (column: string, namedBy?: 'deviceNo'): Usage => ({
  table: 'locks',
  column,
  what: text('locks', '电子锁'),
  among: isNotRetired('used'),
  namedBy,
});

const USERS: Usage[] = [
  usedByLocks('siteId', 'deviceNo'),
  { table: 'cabinets', column: 'siteId', what: text('cabinets', '机柜'), namedBy: 'name' },
  { table: 'gateways', column: 'siteId', what: text('gateways', '网关'), namedBy: 'deviceNo' },
  {
    table: 'controllers',
    column: 'siteId',
    what: text('equipment', '动环设备'),
    namedBy: 'deviceNo',
  },
  { table: 'cameras', column: 'siteId', what: text('cameras', '摄像头'), namedBy: 'deviceNo' },
  {
    table: 'work_orders',
    column: 'siteId',
    what: text('unfinished work orders', '未结束的工单'),
    among: isOneOf('used.status', UNFINISHED),
  },
  { table: 'brokers', column: 'siteId', what: text('brokers', ' MQTT 服务器'), namedBy: 'name' },
];

export function siteStore({ config }: Core): ResourceStore {
  return {
    resource: sites,
    table: 'sites',
    joins: [
      ['districts', 'districts.id', 'sites.districtId'],
      ['customers', 'customers.id', 'sites.customerId'],
    ],
    columns: {
      districtName: 'districts.name',
      customerName: 'customers.name',
      lockCount: countOfUsers('locks', 'siteId', 'sites.id', isNotRetired('used')),
      health: siteHealth,
      power: sitePower,
      lockedDown: flagOf(isLockedDown('sites.id')),
      favourite: ({ scope }) =>
        flagOf(sql`exists (select 1 from favourite_sites
          where "accountId" = ${scope.accountId} and "siteId" = sites.id)`),
    },
    filters: districtFilter(),
    search: [
      'name',
      'code',
      'location',
      'contactName',
      'contactPhone',
      'districtName',
      'customerName',
      'fsuBrand',
    ],
    inScope: (scope) => isSiteInScope(scope, 'sites'),
    rules: {
      unique: 'code',
      defaults: { timeZone: () => config.timeZone },
      async check(_tx, { action, author: { scope }, changes }) {
        // A site in no district would be out of sight of the district's managers.
        if (changes.districtId === null && (action === 'created' || scope.kind === 'self'))
          changes.districtId = scope.homeDistrictId;
        return undefined;
      },
      usedBy: USERS,
    },
  };
}
