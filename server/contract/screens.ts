import type { Mark } from './marks.ts';
import { type Text, text } from './text.ts';

const screen = (mark: Mark, title: Text) => ({ mark, title });

/** Each screen by route name (its path without the slash), with the mark that its data needs. */
export const SCREENS = {
  dashboard: screen('dashboard:view', text('Dashboard', '工作台')),
  data_statistics: screen('wall:view', text('Monitoring center', '监控中心')),
  two_data_statistics: screen('statistics:view', text('Statistics center', '统计中心')),
  three_data_statistics: screen('findings:view', text('Anomaly center', '异常中心')),
  Alarm_center_details: screen('findings:view', text('Anomaly details', '异常详情')),
  real_time_status: screen('locks:view', text('Real-time status', '实时状态')),
  alarm_record: screen('alarms:view', text('Alarms', '告警记录')),
  notifications: screen('notifications:view', text('Notifications', '告警通知')),
  workorder_management: screen('work-orders:view', text('Work orders', '工单管理')),
  Sign_record: screen('sign-ins:view', text('Sign-ins on site', '签到记录')),
  Report_management: screen('reports:view', text('Reports', '上报管理')),
  records_query: screen('open-records:view', text('Open records', '开门记录')),
  Off_linere_cording: screen('outages:view', text('Offline records', '离线记录')),
  Alarm_setting: screen('parameters:view', text('Alarm settings', '告警设置')),
  authorization_management: screen('authorizations:view', text('Authorizations', '授权管理')),
  Electronic_Management: screen('keys:view', text('Electronic keys', '电子钥匙管理')),
  Temporary_station: screen('applications:view', text('Temporary applications', '临时进站申请')),
  Intelligent_Gateway: screen('gateways:view', text('Gateways', '智能网关')),
  Equipment_Management: screen('controllers:view', text('Equipment', '动环设备管理')),
  Air_conditioning_Settings: screen('air-conditioners:view', text('Air conditioners', '空调设置')),
  relay: screen('relays:view', text('Relays', '继电器管理')),
  video_surveillance: screen('video:view', text('Video surveillance', '视频监控')),
  Camera_management: screen('cameras:view', text('Cameras', '摄像头管理')),
  Firmware_Upgrade: screen('firmware:view', text('Firmware upgrade', '固件升级')),
  system_upgrade: screen('packages:view', text('Version center', '版本中心')),
  configuration_files: screen(
    'configuration-files:create',
    text('Configuration files', '配置文件生成'),
  ),
  site_administration: screen('sites:view', text('Sites', '站点管理')),
  base_station: screen('sites:view', text('Site map', '站点地图')),
  View_details: screen('sites:view', text('Site details', '站点详情')),
  Collection_management: screen('sites:view', text('Favourite sites', '站点收藏')),
  Cabinet_management: screen('cabinets:view', text('Cabinets', '机柜管理')),
  commissioning: screen('locks:view', text('Commissioning', '安装验收')),
  Manifestmanagement: screen('manifests:view', text('Manifests', '发货单管理')),
  Electronic_lock_management: screen('locks:view', text('Locks', '电子锁管理')),
  Limit_set: screen('districts:view', text('Districts', '区域管理')),
  Client_management: screen('customers:view', text('Customers', '客户管理')),
  account_management: screen('accounts:view', text('Accounts', '账号管理')),
  User_Audit: screen('registrations:view', text('Registrations', '注册审核')),
  role_management: screen('roles:view', text('Roles', '角色管理')),
  menu_management: screen('menus:view', text('Menus', '菜单管理')),
  operation_log: screen('operations:view', text('Operation log', '操作日志')),
  dictionary_management: screen('dictionaries:view', text('Dictionaries', '字典管理')),
  data_dictionary: screen('dictionaries:view', text('Dictionary data', '字典数据')),
  system_configuration: screen('settings:view', text('System configuration', '系统配置')),
  Email_configuration: screen('mail:view', text('Email configuration', '邮件配置')),
  system_health: screen('health:view', text('System health', '系统健康')),
  central_sync: screen('sync:view', text('Central sync', '中心同步')),
  device_diagnostics: screen('diagnostics:view', text('Device diagnostics', '设备诊断')),
};

export type ScreenName = keyof typeof SCREENS;

export const isScreen = (name: string): name is ScreenName => Object.hasOwn(SCREENS, name);

/** It fills the window, and is always dark. */
export const WALL = 'data_statistics';

export const ALWAYS_PERMITTED = ['login', '403', 'data_dictionary'];

/** The screen that a menu's route opens. A route may carry filters: `/records_query?illegal=true`. */
export function screenOf(route: string | null): ScreenName | undefined {
  const name = /^\/(\w+)(\?\S*)?$/.exec(route ?? '')?.[1] ?? '';
  return isScreen(name) ? name : undefined;
}

/** Labels stay on doors for years, so this path can never change. */
export const labelPath = (number: string) => `/m/lock/${number}`;
