import { plainOptions } from '../fields.ts';
import { MARKS, type Mark } from '../marks.ts';
import { defineResource, type RowOf } from '../resource.ts';
import { type Text, text } from '../text.ts';
import { bilingualName, common } from './common.ts';

const ICONS = {
  dashboard: text('Dashboard', '工作台'),
  wall: text('Wall screen', '大屏'),
  chart: text('Chart', '图表'),
  radar: text('Radar', '雷达'),
  pulse: text('Pulse', '脉搏'),
  history: text('History', '历史'),
  tower: text('Tower', '基站'),
  lock: text('Lock', '锁'),
  key: text('Key', '钥匙'),
  door: text('Door', '门'),
  tree: text('Tree', '层级'),
  map: text('Map', '地图'),
  briefcase: text('Briefcase', '公文包'),
  people: text('People', '人员'),
  review: text('Review', '审核'),
  shield: text('Shield', '盾牌'),
  menu: text('Menu', '菜单'),
  log: text('Log', '日志'),
  book: text('Book', '字典'),
  settings: text('Settings', '设置'),
  mail: text('Mail', '邮件'),
  health: text('Heartbeat', '健康'),
  stethoscope: text('Stethoscope', '诊断'),
  bell: text('Bell', '铃铛'),
  warning: text('Warning', '警告'),
  star: text('Star', '星标'),
  checklist: text('Checklist', '清单'),
  cabinet: text('Cabinet', '机柜'),
  truck: text('Truck', '货车'),
  bluetooth: text('Bluetooth', '蓝牙'),
  router: text('Gateway', '网关'),
  offline: text('Offline', '离线'),
  badge: text('Badge', '证件'),
  certificate: text('Certificate', '授权'),
  sync: text('Sync', '同步'),
  cpu: text('Controller', '控制器'),
  snowflake: text('Snowflake', '雪花'),
  toggle: text('Switch', '开关'),
  camera: text('Camera', '摄像头'),
  video: text('Video', '视频'),
  upgrade: text('Upgrade', '升级'),
  package: text('Package', '安装包'),
  file: text('File', '文件'),
  folder: text('Folder', '文件夹'),
};

export type MenuIcon = keyof typeof ICONS;

const markLabels = Object.fromEntries(MARKS.map((mark) => [mark, text(mark, mark)]));

export const menus = defineResource({
  name: 'menus',
  noun: text('menu', '菜单'),
  titleField: 'title',
  subtitleField: 'parentName',
  sort: 'sortNo',
  rowLimit: 1000,
  marks: {
    view: ['menus:view', 'roles:view', 'roles:create', 'roles:edit'],
    create: 'menus:create',
    edit: 'menus:edit',
    delete: 'menus:delete',
  },
  columns: ['title', 'type', 'route', 'mark', 'sortNo', 'visible'],
  fields: {
    type: {
      kind: 'choice',
      input: 'required',
      fixed: true,
      filter: true,
      label: text('Type', '类型'),
      options: plainOptions({
        catalog: text('Catalog', '目录'),
        menu: text('Menu', '菜单'),
        button: text('Button', '按钮'),
      }),
    },
    parentId: {
      kind: 'reference',
      resource: 'menus',
      nameField: 'parentName',
      input: 'optional',
      label: text('Parent', '上级菜单'),
    },
    ...bilingualName(text('Menu', '菜单')),
    route: {
      kind: 'text',
      format: 'code',
      max: 500,
      input: 'optional',
      label: text('Route', '路由地址'),
      note: text(
        'A screen, with filters if you like: /records_query?illegal=true',
        '页面地址，可带筛选条件，如 /records_query?illegal=true',
      ),
    },
    mark: {
      kind: 'choice',
      input: 'optional',
      label: text('Permission mark', '权限标识'),
      options: plainOptions(markLabels as Record<Mark, Text>),
    },
    icon: {
      kind: 'choice',
      input: 'optional',
      label: text('Icon', '图标'),
      options: plainOptions(ICONS),
    },
    sortNo: common.sortNo,
    visible: {
      kind: 'flag',
      input: 'optional',
      initial: true,
      label: text('In the navigation', '在导航中显示'),
      yes: { label: text('Shown', '显示') },
      no: { label: text('Hidden', '隐藏'), tone: 'neutral' },
    },
    remark: common.remark,
    builtIn: common.builtIn,
    createdAt: common.createdAt,
    updatedAt: common.updatedAt,
  },
});

export type Menu = RowOf<typeof menus>;
