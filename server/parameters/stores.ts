import { sql } from 'kysely';
import { parameterConfigurations } from '../contract/resources/parameter-configurations.ts';
import { parameterDevices } from '../contract/resources/parameter-devices.ts';
import { text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import { ALWAYS, type Condition, inLanguage } from '../db/expressions.ts';
import type { Db } from '../db/tables.ts';
import { lockInScope } from '../devices/lock-conditions.ts';
import { ApiError } from '../http/api-error.ts';
import type { Viewer } from '../identity/rights.ts';
import { WHOLE_ESTATE } from '../identity/scope.ts';
import { checkBuiltIn } from '../resources/checks.ts';
import { visibleRows } from '../resources/scoped-rows.ts';
import type { ResourceStore } from '../resources/store.ts';
import { districtFilter } from '../sites/district-tree.ts';
import { isAtSilentSite } from '../sync/silence.ts';
import { checkSettings, settingsText } from './checks.ts';
import {
  DEVICE_JOINS,
  deviceCause,
  deviceOnline,
  deviceRefusal,
  deviceState,
  orderState,
} from './states.ts';

export const deviceStore: ResourceStore = {
  resource: parameterDevices,
  table: 'parameter_devices',
  local: true,
  joins: [
    ['sites', 'sites.id', 'parameter_devices.siteId'],
    ['districts', 'districts.id', 'sites.districtId'],
    ...DEVICE_JOINS,
  ],
  columns: {
    siteName: 'sites.name',
    districtId: 'sites.districtId',
    districtName: 'districts.name',
    online: sql`case when ${isAtSilentSite('parameter_devices.siteId')} then 0 else ${deviceOnline} end`,
    configurationId: 'wanted.configurationId',
    configurationName: inLanguage('source.name'),
    state: deviceState,
    cause: deviceCause,
    refusal: deviceRefusal,
    orderedAt: 'parameter_orders.orderedAt',
  },
  filters: districtFilter(),
  search: ['deviceNo', 'name', 'siteName'],
  inScope: (scope) => lockInScope(scope, 'parameter_devices'),
};

/** The devices in scope are listed once. A join or an `exists` would read the view again for each row. */
const countOf =
  (among: Condition) =>
  ({ scope }: Viewer) =>
    sql`(select count(*) from parameter_versions as wanted
      join parameter_configurations as source on source.id = wanted."configurationId"
      join parameter_orders on parameter_orders.version = wanted.version
      left join lock_readings on lock_readings."lockId" = parameter_orders."deviceId"
      left join gateway_states on gateway_states."gatewayId" = parameter_orders."deviceId"
      where wanted."configurationId" = parameter_configurations.id and ${among}
      and parameter_orders."deviceId" in (
        select parameter_devices.id from parameter_devices where ${deviceStore.inScope(scope)}))`;

async function checkUnused(db: Db, id: string, name: unknown) {
  const user = await visibleRows(db, deviceStore, WHOLE_ESTATE)
    .select('parameter_devices.id')
    .where('wanted.configurationId', '=', id)
    .limit(1)
    .executeTakeFirst();
  if (!user) return;
  const message = text(
    `“${name}” still has devices. Cancel it on them, or give them another, first`,
    `仍有设备使用“${name}”，请先取消这些设备的配置或改用其他配置`,
  );
  throw new ApiError('in-use', { message });
}

/** Configurations belong to no site: everyone sees them all, and only the whole estate's staff write them. */
export function configurationStore({ changes: feed }: Core): ResourceStore {
  const store: ResourceStore = {
    resource: parameterConfigurations,
    table: 'parameter_configurations',
    joins: [],
    columns: {
      title: inLanguage('parameter_configurations.name'),
      deviceCount: countOf(ALWAYS),
      synchronizedCount: countOf(sql`${orderState} = 'synchronized'`),
      outdatedCount: countOf(sql`wanted.settings != source.settings`),
    },
    search: ['name', 'nameEn', 'remark'],
    inScope: () => ALWAYS,
    rules: {
      unique: 'name',
      async check({ db }, write) {
        const { action, id, before, changes } = write;
        checkBuiltIn(store, write, []);
        if (action === 'deleted') return void (await checkUnused(db, id, before?.title));
        const settings = settingsText({ ...before, ...changes });
        checkSettings(JSON.parse(settings), changes);
        return { settings };
      },
      async written(tx, { action }) {
        if (action === 'updated') feed.changed(tx, parameterDevices.name, null);
      },
    },
  };
  return store;
}
