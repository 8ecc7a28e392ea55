import { plainOptions } from '../fields.ts';
import { defineResource, type RowOf } from '../resource.ts';
import { text } from '../text.ts';
import { common } from './common.ts';

export const sites = defineResource({
  name: 'sites',
  noun: text('site', '站点'),
  titleField: 'name',
  subtitleField: 'code',
  sort: '-createdAt',
  marks: {
    view: ['sites:view'],
    create: 'sites:create',
    edit: 'sites:edit',
    delete: 'sites:delete',
  },
  columns: ['name', 'code', 'type', 'districtId', 'status', 'health', 'priority', 'lockCount'],
  fields: {
    name: {
      kind: 'text',
      max: 100,
      input: 'required',
      individual: true,
      label: text('Site name', '站点名称'),
      aliases: ['名称', '站名'],
    },
    code: {
      kind: 'text',
      format: 'code',
      max: 64,
      input: 'required',
      individual: true,
      label: text('Site code', '站点编码'),
      aliases: ['编码', '站点编号', '站址编码'],
    },
    type: {
      kind: 'choice',
      input: 'required',
      filter: true,
      label: text('Site type', '站点类型'),
      aliases: ['类型'],
      options: {
        'server-room': {
          label: text('Server room', '机房'),
          aliases: ['server-room station', '机房站'],
        },
        'cross-box': {
          label: text('Optical cross-box', '光交箱'),
          aliases: ['optical cross-box station', '光交箱站', '光交'],
        },
      },
    },
    districtId: { ...common.district, input: 'optional' },
    longitude: {
      ...common.longitude,
      input: 'required',
      hint: text('East is positive', '东经为正'),
    },
    latitude: {
      ...common.latitude,
      input: 'required',
      hint: text('North is positive', '北纬为正'),
    },
    location: {
      kind: 'text',
      max: 200,
      input: 'optional',
      label: text('Location', '详细地址'),
      aliases: ['address', '地址', '位置'],
    },
    timeZone: {
      kind: 'text',
      format: 'timeZone',
      max: 64,
      input: 'optional',
      label: text('Time zone', '时区'),
      hint: text('The system’s, if left empty', '留空则使用系统时区'),
    },
    status: {
      kind: 'choice',
      input: 'optional',
      initial: 'running',
      filter: true,
      label: text('Status', '站点状态'),
      aliases: ['site status', '状态'],
      options: {
        installation: { label: text('Installation', '安装中'), tone: 'neutral' },
        running: { label: text('Running', '运行中'), tone: 'good' },
        maintenance: { label: text('Maintenance', '维护中'), tone: 'warning' },
      },
    },
    priority: {
      kind: 'choice',
      input: 'optional',
      initial: 'normal',
      filter: true,
      label: text('Priority', '优先级'),
      options: plainOptions({
        normal: text('Normal', '一般'),
        high: text('High', '重要'),
        critical: text('Critical', '核心'),
      }),
    },
    contactName: { ...common.contactName, label: text('Person in charge', '负责人') },
    contactPhone: common.phone,
    customerId: { ...common.customer, input: 'optional' },
    fsuBrand: {
      kind: 'text',
      dictionary: 'fsu-brand',
      max: 100,
      input: 'optional',
      label: text('FSU brand', 'FSU 品牌'),
    },
    secondApproval: {
      kind: 'flag',
      input: 'optional',
      initial: false,
      label: text('Remote unlock needs a second person', '远程开锁需第二人复核'),
    },
    lockedDown: {
      kind: 'flag',
      label: text('Lockdown', '封控状态'),
      yes: { label: text('Locked down', '封控中'), tone: 'bad' },
      no: { label: text('None', '未封控') },
    },
    lockCount: common.lockCount,
    health: {
      kind: 'choice',
      filter: true,
      label: text('Live status', '实时状态'),
      options: {
        abnormal: { label: text('Abnormal', '异常'), tone: 'bad' },
        offline: { label: text('Lock offline', '有锁离线'), tone: 'bad' },
        open: { label: text('Door open', '门已开'), tone: 'warning' },
        unknown: { label: text('Unknown: its edge is silent', '未知：节点失联'), tone: 'neutral' },
        normal: { label: text('Normal', '正常'), tone: 'good' },
        idle: { label: text('No lock in service', '无投用的锁'), tone: 'neutral' },
      },
    },
    power: {
      kind: 'choice',
      label: text('Mains', '市电状态'),
      options: {
        failed: { label: text('Mains failure', '市电停电'), tone: 'bad' },
        mains: { label: text('On mains', '市电正常'), tone: 'good' },
        unknown: { label: text('Not reported', '未上报'), tone: 'neutral' },
      },
    },
    favourite: { kind: 'flag', derived: true, label: text('Favourite', '已收藏') },
    remark: common.remark,
    createdAt: common.createdAt,
    updatedAt: common.updatedAt,
  },
});

export type Site = RowOf<typeof sites>;

/** Where a site goes next, in the ordinary course of things. */
export const NEXT_STATUS = {
  installation: 'running',
  running: 'maintenance',
  maintenance: 'running',
} as const;
