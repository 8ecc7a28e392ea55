import type { Mark } from '../../contract/marks.ts';
import { ADMINISTRATOR_ROLE } from '../../contract/resources/roles.ts';
import { type ScreenName, screenOf } from '../../contract/screens.ts';
import { type Text, text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { bit } from '../../db/column-types.ts';
import type { DataScope } from '../../db/identity-tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { addBuiltIn } from '../../system/built-in.ts';
import { BUILT_IN_MENUS, buttonIdOf, menuIdOf } from './built-in-menus.ts';

interface ShippedRole {
  name: Text;
  dataScope: DataScope;
  customersOnly?: true;
  forVisitors?: true;
  menuIds: string[];
}

const screens = (...names: ScreenName[]) => names.map(menuIdOf);
/** With their entries in the product groups. */
const everywhere = (...names: ScreenName[]) =>
  BUILT_IN_MENUS.filter(({ route }) => names.some((name) => name === screenOf(route))).map(
    ({ id }) => id,
  );
const buttons = (...marks: Mark[]) => marks.map(buttonIdOf);
const DOORS: ScreenName[] = [
  'dashboard',
  'real_time_status',
  'base_station',
  'records_query',
  'alarm_record',
  'Collection_management',
  'site_administration',
];
const EQUIPMENT: ScreenName[] = [
  'Electronic_lock_management',
  'commissioning',
  'Cabinet_management',
  'Intelligent_Gateway',
  'Alarm_setting',
  'Equipment_Management',
  'Air_conditioning_Settings',
  'relay',
  'Off_linere_cording',
  'device_diagnostics',
];

const WORK: ScreenName[] = ['workorder_management', 'Sign_record', 'Report_management'];

const VIDEO = [
  ...screens('video_surveillance', 'Camera_management'),
  ...buttons('video:watch', 'video:capture'),
];

const SHIPPED: Record<string, ShippedRole> = {
  administrator: {
    name: text('Administrator', '管理员'),
    dataScope: 'all',
    menuIds: BUILT_IN_MENUS.map(({ id }) => id),
  },
  operator: {
    name: text('Operator', '值班员'),
    dataScope: 'all',
    menuIds: [
      ...everywhere(...DOORS, ...EQUIPMENT, 'authorization_management', 'Electronic_Management'),
      ...screens('data_statistics', 'two_data_statistics', 'three_data_statistics'),
      ...buttons('findings:check'),
      ...screens('Limit_set', 'Client_management', 'Temporary_station'),
      ...buttons('locks:unlock', 'locks:approve', 'lockdowns:create', 'doors:open'),
      ...buttons('controllers:operate', 'air-conditioners:set', 'relays:switch'),
      ...screens('notifications', 'Firmware_Upgrade'),
      ...buttons('notifications:retry'),
      ...buttons('alarms:handle', 'alarms:shelve', 'maintenance-windows:edit'),
      ...VIDEO,
      ...screens(...WORK),
      ...buttons('work-orders:create', 'work-orders:review', 'reports:create', 'reports:process'),
    ],
  },
  maintenance: {
    name: text('Maintenance', '维护人员'),
    dataScope: 'district-and-below',
    menuIds: [
      ...screens(...DOORS, ...EQUIPMENT),
      ...buttons('locks:commission', 'doors:open', 'controllers:operate', 'alarms:handle'),
      ...VIDEO,
      ...screens(...WORK),
      ...buttons('work-orders:work', 'reports:create'),
    ],
  },
  customer: {
    name: text('Customer', '客户'),
    dataScope: 'all',
    customersOnly: true,
    menuIds: screens(...DOORS, 'two_data_statistics', 'Off_linere_cording'),
  },
  auditor: {
    name: text('Auditor', '审计员'),
    dataScope: 'all',
    menuIds: BUILT_IN_MENUS.filter(({ mark }) => mark?.endsWith(':view')).map(({ id }) => id),
  },
  visitor: {
    name: text('Visitor', '访客'),
    dataScope: 'self',
    forVisitors: true,
    menuIds: buttons('doors:open'),
  },
  dock: { name: text('Key dock', '钥匙座'), dataScope: 'all', menuIds: buttons('keys:dock') },
};

/** A shipped role gets a shipped menu when either is new, and never gets back what was taken away. */
export async function addBuiltInRoles(core: Core, tx: Tx) {
  const shipped = Object.entries(SHIPPED).map(([identifier, role]) => ({
    id: `role-${identifier}`,
    identifier,
    ...role,
  }));
  const roles = shipped.map(({ id, identifier, name, dataScope, customersOnly, forVisitors }) => ({
    id,
    identifier,
    name: name['zh-CN'],
    nameEn: name['en-US'],
    dataScope,
    manages: bit(id === ADMINISTRATOR_ROLE),
    requireTotp: 0,
    customersOnly: bit(customersOnly),
    forVisitors: bit(forVisitors),
    builtIn: 1,
  }));
  const added = new Set([
    ...(await addBuiltIn(core, tx, 'menus', BUILT_IN_MENUS)),
    ...(await addBuiltIn(core, tx, 'roles', roles)),
  ]);
  const grants = shipped
    .flatMap(({ id: roleId, menuIds }) => menuIds.map((menuId) => ({ roleId, menuId })))
    .filter(({ roleId, menuId }) => added.has(roleId) || added.has(menuId));
  if (grants.length > 0) await tx.db.insertInto('role_menus').values(grants).execute();
}
