import { sql } from 'kysely';
import { ALARM_TYPES } from '../contract/alarms.ts';
import { alarms } from '../contract/resources/alarms.ts';
import type { Language } from '../contract/text.ts';
import type { Core } from '../core.ts';
import {
  ALWAYS,
  type Condition,
  flagOf,
  inLanguage,
  personName,
  secondsBetween,
} from '../db/expressions.ts';
import { isSiteInScope, isWholeEstate, siteInScope } from '../identity/scope.ts';
import { namesOneOf } from '../resources/matching.ts';
import type { ResourceStore } from '../resources/store.ts';
import { PLACE_FILTERS, placeFilters } from '../sites/district-tree.ts';

/** Spelt out, so that the index on the status serves it. */
export const isUnlifted: Condition = sql`alarms.status in ('pending', 'accessed', 'transferred', 'repairing')`;

/** A literal, so that the index of the active ones serves it. */
export const isActive: Condition = sql`alarms.active = 1`;

export const isCurrent: Condition = sql`(${isUnlifted} and coalesce(alarms.quiet, '') not in ('shelved', 'root'))`;

/** The name of the type in `column`. */
export const typeName = (column: string, language: Language) =>
  sql<string>`(case ${sql.ref(column)} ${sql.join(
    Object.entries(ALARM_TYPES).map(
      ([type, { label }]) => sql`when ${sql.lit(type)} then ${sql.lit(label[language])}`,
    ),
    sql` `,
  )} end)`;

const detail = inLanguage('alarms.detail');

/** An alarm about an edge is at no site, and concerns whoever has one of the edge's. */
const AT_A_CENTRE: Partial<ResourceStore> = {
  inScope: (scope) =>
    isWholeEstate(scope)
      ? ALWAYS
      : sql`alarms."siteId" in (select scoped.id from sites as scoped where ${isSiteInScope(scope, 'scoped')}
          union all select scoped."nodeId" from sites as scoped where ${isSiteInScope(scope, 'scoped')})`,
};

export function alarmStore({ role }: Core): ResourceStore {
  return {
    resource: alarms,
    table: 'alarms',
    history: 'raisedAt',
    present: (row) =>
      row.deviceKind === 'edge' || row.deviceKind === 'appliance' ? { ...row, siteId: null } : row,
    joins: [
      ['sites', 'sites.id', 'alarms.siteId'],
      ['districts', 'districts.id', 'sites.districtId'],
      ['locks', 'locks.id', 'alarms.deviceId'],
      ['gateways', 'gateways.id', 'alarms.deviceId'],
      ['controllers', 'controllers.id', 'alarms.deviceId'],
      ['cameras', 'cameras.id', 'alarms.deviceId'],
      ['work_orders', 'work_orders.id', 'alarms.orderId'],
      ['alarms as root', 'root.id', 'alarms.rootId'],
      ['accounts as acknowledger', 'acknowledger.id', 'alarms.acknowledgerId'],
      ['accounts as processor', 'processor.id', 'alarms.processorId'],
    ],
    columns: {
      // The types that say little by themselves go by what they are about.
      title: (
        viewer,
      ) => sql`coalesce(case when alarms.type in ('threshold', 'equipment', 'air-conditioner', 'trap', 'other')
        then ${detail(viewer)} end, ${typeName('alarms.type', viewer.language)})`,
      detail,
      device: 'alarms.deviceNo',
      lockId: 'locks.id',
      deviceNo: 'locks.deviceNo',
      gatewayId: 'gateways.id',
      gatewayNo: 'gateways.deviceNo',
      controllerId: 'controllers.id',
      controllerNo: 'controllers.deviceNo',
      cameraId: 'cameras.id',
      cameraNo: 'cameras.deviceNo',
      cabinetId: sql`coalesce(locks."cabinetId", gateways."cabinetId")`,
      cabinetName: sql`(select name from cabinets where id = coalesce(locks."cabinetId", gateways."cabinetId"))`,
      siteName: 'sites.name',
      districtId: 'sites.districtId',
      districtName: 'districts.name',
      ...PLACE_FILTERS,
      current: flagOf(isCurrent),
      urgency: sql`((case alarms.level when 'critical' then 6 when 'major' then 4 when 'minor' then 2 else 0 end
        + ${flagOf(sql`alarms.status = 'pending'`)}) * 1e13 + alarms."raisedAt")`,
      acknowledged: flagOf(sql`alarms."acknowledgedAt" is not null`),
      acknowledgeS: secondsBetween('alarms.firstRaisedAt', 'alarms.acknowledgedAt'),
      repairS: secondsBetween('alarms.firstRaisedAt', 'alarms.clearedAt'),
      acknowledgerName: personName('acknowledger'),
      processorName: personName('processor'),
      processed: flagOf(sql`alarms."processedAt" is not null`),
      flapping: flagOf(sql`alarms."flapsUntil" is not null`),
      orderNo: 'work_orders.number',
      rootDevice: 'root.deviceNo',
      affected: sql`(select count(*) from alarms as behind where behind."rootId" = alarms.id)`,
    },
    filters: {
      ...placeFilters('alarms'),
      // Left to itself, SQLite would go through all alarms in the order of their times.
      active: (value) =>
        value === 'true' ? namesOneOf('alarms.id', 'alarms', isActive) : sql`not ${isActive}`,
      current: (value) => (value === 'true' ? isCurrent : sql`not ${isCurrent}`),
    },
    search: ['title', 'device', 'siteName', 'opinion'],
    inScope: (scope) => siteInScope(scope, 'alarms.siteId'),
    ...(role === 'central' && AT_A_CENTRE),
  };
}
