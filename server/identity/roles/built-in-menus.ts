import type { Mark } from '../../contract/marks.ts';
import type { MenuIcon } from '../../contract/resources/menus.ts';
import { SCREENS, type ScreenName } from '../../contract/screens.ts';
import { type Text, text } from '../../contract/text.ts';
import { PRODUCT_GROUPS } from './product-groups.ts';

type Buttons = Partial<Record<Mark, Text>>;

interface Page {
  icon: MenuIcon;
  hidden?: true;
  buttons?: Buttons;
}

const editing = (resource: string, english: string, chinese: string): Buttons => ({
  [`${resource}:create`]: text(`Add ${english}`, `新增${chinese}`),
  [`${resource}:edit`]: text(`Edit ${english}`, `编辑${chinese}`),
  [`${resource}:delete`]: text(`Delete ${english}`, `删除${chinese}`),
});

const CATALOGS: Record<string, { name: Text; pages: Partial<Record<ScreenName, Page>> }> = {
  overview: {
    name: text('Overview', '总览'),
    pages: {
      dashboard: { icon: 'dashboard' },
      data_statistics: { icon: 'wall' },
      two_data_statistics: { icon: 'chart' },
      three_data_statistics: {
        icon: 'radar',
        buttons: { 'findings:check': text('Check findings', '核查异常') },
      },
    },
  },
  operations: {
    name: text('Operations', '运行监控'),
    pages: {
      real_time_status: {
        icon: 'pulse',
        buttons: {
          'locks:unlock': text('Remote unlock', '远程开锁'),
          'locks:approve': text('Approve others’ unlocks', '复核他人的远程开锁'),
        },
      },
      base_station: { icon: 'map' },
      records_query: {
        icon: 'history',
        buttons: {
          'open-records:explain': text('Explain records', '填写情况说明'),
          'audit:view': text('Audit export and the journal’s state', '审计导出和日志链状态'),
        },
      },
      Off_linere_cording: { icon: 'offline' },
      Collection_management: { icon: 'star' },
    },
  },
  alarms: {
    name: text('Alarms and work', '告警与工单'),
    pages: {
      alarm_record: {
        icon: 'bell',
        buttons: {
          'alarms:handle': text('Review and process alarms', '查阅和处理告警'),
          'alarms:shelve': text('Shelve alarms', '搁置告警'),
          'maintenance-windows:edit': text('Plan maintenance windows', '设置维护时段'),
        },
      },
      workorder_management: {
        icon: 'checklist',
        buttons: {
          'work-orders:create': text('Make work orders', '创建工单'),
          'work-orders:review': text('Review, dispatch and confirm', '审核、派单和确认'),
          'work-orders:work': text('Work one’s own orders', '执行本人的工单'),
        },
      },
      Sign_record: { icon: 'badge' },
      Report_management: {
        icon: 'warning',
        buttons: {
          'reports:create': text('Report problems', '上报问题'),
          'reports:process': text('Process reports', '处理上报'),
        },
      },
      notifications: {
        icon: 'mail',
        buttons: {
          'notifications:retry': text('Send failed notices again', '重发失败的通知'),
          'notifications:edit': text('Edit notification rules and channels', '编辑通知规则和通道'),
        },
      },
      Alarm_setting: {
        icon: 'settings',
        buttons: {
          ...editing('parameters', 'parameter configurations', '参数配置'),
          'parameters:sync': text('Sync and cancel parameters', '同步和取消参数配置'),
          'alarm-rules:edit': text(
            'Edit alarm types and threshold rules',
            '编辑告警类型和越限规则',
          ),
        },
      },
    },
  },
  access: {
    name: text('Access', '门禁授权'),
    pages: {
      authorization_management: {
        icon: 'certificate',
        buttons: {
          ...editing('authorizations', 'tasks', '授权任务'),
          'authorizations:edit': text('Edit and end tasks', '编辑和终止授权任务'),
          'lockdowns:create': text('Lock down', '封控'),
          'lockdowns:lift': text('Lift lockdowns', '解除封控'),
          'doors:open': text('Open by phone under a task', '凭任务用手机开门'),
        },
      },
      Electronic_Management: {
        icon: 'key',
        buttons: {
          ...editing('keys', 'keys', '电子钥匙'),
          'keys:issue': text('Issue, take back and report lost', '发放、归还和挂失'),
          'keys:dock': text('Act as a key dock', '作为钥匙座同步'),
        },
      },
      Temporary_station: {
        icon: 'badge',
        buttons: { 'applications:review': text('Approve and reject', '通过和驳回') },
      },
    },
  },
  estate: {
    name: text('Sites and devices', '站点与设备'),
    pages: {
      site_administration: { icon: 'tower', buttons: editing('sites', 'sites', '站点') },
      Electronic_lock_management: {
        icon: 'lock',
        buttons: {
          ...editing('locks', 'locks', '电子锁'),
          'locks:secret': text('New lock or gateway secret', '重置设备密钥'),
          'locks:replace': text('Replace locks', '更换电子锁'),
          ...editing('lock-models', 'lock models', '锁型号'),
          ...editing('brokers', 'brokers', ' MQTT 服务器'),
        },
      },
      commissioning: {
        icon: 'checklist',
        buttons: {
          'locks:commission': text('Install and test locks', '安装和测试电子锁'),
          'locks:accept': text('Accept locks', '验收电子锁'),
        },
      },
      Cabinet_management: { icon: 'cabinet', buttons: editing('cabinets', 'cabinets', '机柜') },
      Intelligent_Gateway: {
        icon: 'router',
        buttons: {
          ...editing('gateways', 'gateways', '网关'),
          'io:edit': text('Configure DI/DO', '配置 DI/DO'),
        },
      },
      Manifestmanagement: { icon: 'truck', buttons: editing('manifests', 'manifests', '发货单') },
      Limit_set: { icon: 'tree', buttons: editing('districts', 'districts', '区域') },
      Client_management: { icon: 'briefcase', buttons: editing('customers', 'customers', '客户') },
    },
  },
  equipment: {
    name: text('Power and environment', '动力环境'),
    pages: {
      Equipment_Management: {
        icon: 'cpu',
        buttons: {
          ...editing('controllers', 'equipment', '动环设备'),
          'controllers:operate': text('Test and set equipment', '测试和设置动环设备'),
          'profiles:edit': text('Upload and delete profiles', '上传和删除设备模板'),
        },
      },
      Air_conditioning_Settings: {
        icon: 'snowflake',
        buttons: { 'air-conditioners:set': text('Set air conditioners', '设置空调') },
      },
      relay: {
        icon: 'toggle',
        buttons: {
          ...editing('relays', 'relays', '继电器'),
          'relays:switch': text('Switch relays', '控制继电器'),
        },
      },
    },
  },
  video: {
    name: text('Video', '视频'),
    pages: {
      video_surveillance: {
        icon: 'video',
        buttons: {
          'video:watch': text('Watch live', '实时预览'),
          'video:capture': text('Take pictures and clips', '抓拍和录像'),
          'video:delete': text('Delete what was taken by hand', '删除手动拍摄的文件'),
        },
      },
      Camera_management: { icon: 'camera', buttons: editing('cameras', 'cameras', '摄像头') },
    },
  },
  updates: {
    name: text('Updates', '升级与配置'),
    pages: {
      Firmware_Upgrade: {
        icon: 'upgrade',
        buttons: {
          'firmware:upload': text('Upload and delete firmware', '上传和删除固件'),
          'firmware:upgrade': text('Start and steer rollouts', '发起和管理升级任务'),
        },
      },
      system_upgrade: {
        icon: 'package',
        buttons: {
          'packages:upload': text('Upload packages', '上传安装包'),
          'packages:edit': text('Edit, enable and disable packages', '编辑、启用和停用安装包'),
          'packages:delete': text('Delete and restore packages', '删除和还原安装包'),
          'packages:purge': text('Purge packages', '彻底删除安装包'),
        },
      },
      configuration_files: { icon: 'file' },
    },
  },
  people: {
    name: text('People and permissions', '人员与权限'),
    pages: {
      account_management: {
        icon: 'people',
        buttons: {
          ...editing('accounts', 'accounts', '账号'),
          'accounts:reset': text('Reset passwords', '重置密码'),
          'accounts:id-number': text('See ID numbers', '查看完整证件号'),
          'accounts:fingerprints': text('Enrol and erase fingerprints', '录入和删除指纹'),
          'accounts:erase': text('Erase personal data', '清除个人数据'),
          ...editing('companies', 'companies', '单位'),
          'companies:edit': text('Edit and suspend companies', '编辑和冻结单位'),
          'api-tokens:view': text('See API tokens', '查看 API 令牌'),
          'api-tokens:create': text('Issue API tokens', '签发 API 令牌'),
          'api-tokens:delete': text('Revoke API tokens', '吊销 API 令牌'),
        },
      },
      User_Audit: {
        icon: 'review',
        buttons: { 'registrations:review': text('Approve and reject', '通过和驳回') },
      },
      role_management: { icon: 'shield', buttons: editing('roles', 'roles', '角色') },
      menu_management: { icon: 'menu', buttons: editing('menus', 'menus', '菜单') },
    },
  },
  system: {
    name: text('System', '系统'),
    pages: {
      operation_log: { icon: 'log' },
      dictionary_management: {
        icon: 'book',
        buttons: editing('dictionaries', 'dictionaries', '字典'),
      },
      data_dictionary: { icon: 'book', hidden: true },
      system_configuration: {
        icon: 'settings',
        buttons: { 'settings:edit': text('Edit the configuration', '修改系统配置') },
      },
      Email_configuration: {
        icon: 'mail',
        buttons: { 'mail:edit': text('Edit and test mail', '修改和测试邮件') },
      },
      device_diagnostics: { icon: 'stethoscope' },
      system_health: {
        icon: 'health',
        buttons: { 'upkeep:edit': text('Backups, retention and keys', '备份、数据保留和密钥') },
      },
      central_sync: {
        icon: 'sync',
        buttons: { 'sync:edit': text('Manage edges and the link', '管理节点和同步连接') },
      },
    },
  },
};

export const menuIdOf = (screen: string) => `menu-${screen}`;
export const buttonIdOf = (mark: string) => `button-${mark.replace(':', '-')}`;

const row = (id: string, type: string, name: Text, place: number) => ({
  id,
  type,
  name: name['zh-CN'],
  nameEn: name['en-US'],
  sortNo: 10 * (place + 1),
  parentId: null as string | null,
  route: null as string | null,
  mark: null as string | null,
  icon: null as string | null,
  visible: 1,
  builtIn: 1,
});

function pageRows(parentId: string, screen: ScreenName, page: Page, place: number) {
  const { title, mark } = SCREENS[screen];
  const menu = {
    ...row(menuIdOf(screen), 'menu', title, place),
    parentId,
    route: `/${screen}`,
    mark,
    icon: page.icon,
    visible: page.hidden ? 0 : 1,
  };
  const buttons = Object.entries(page.buttons ?? {}).map(([buttonMark, name], order) => ({
    ...row(buttonIdOf(buttonMark), 'button', name, order),
    parentId: menu.id,
    mark: buttonMark,
  }));
  return [menu, ...buttons];
}

const ownRows = Object.entries(CATALOGS).flatMap(([key, { name, pages }], place) => {
  // The system's comes last, after the product groups.
  const order = key === 'system' ? place + Object.keys(PRODUCT_GROUPS).length : place;
  const catalog = row(`catalog-${key}`, 'catalog', name, order);
  const below = Object.entries(pages).flatMap(([screen, page], order) =>
    pageRows(catalog.id, screen as ScreenName, page, order),
  );
  return [catalog, ...below];
});

const groupRows = Object.entries(PRODUCT_GROUPS).flatMap(([key, { name, entries }], place) => {
  const catalog = row(`catalog-${key}`, 'catalog', name, Object.keys(CATALOGS).length - 1 + place);
  const below = Object.entries(entries).map(([entry, { title, icon, screen, query }], order) => ({
    ...row(menuIdOf(`${key}-${entry}`), 'menu', title, order),
    parentId: catalog.id,
    route: `/${screen}?${query}`,
    mark: SCREENS[screen].mark,
    icon,
  }));
  return [catalog, ...below];
});

/** Parents come before their children. */
export const BUILT_IN_MENUS = [...ownRows, ...groupRows];
