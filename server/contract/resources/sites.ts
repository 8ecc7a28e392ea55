import { plainOptions } from '../fields.ts';
import { defineResource } from '../resource.ts';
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
  columns: ['name', 'code', 'type', 'districtId', 'status', 'priority', 'contactName', 'lockCount'],
  fields: {
    name: { kind: 'text', max: 100, input: 'required', label: text('Site name', '站点名称') },
    code: {
      kind: 'text',
      format: 'code',
      max: 64,
      input: 'required',
      label: text('Site code', '站点编码'),
    },
    type: {
      kind: 'choice',
      input: 'required',
      filter: true,
      label: text('Site type', '站点类型'),
      options: plainOptions({
        'server-room': text('Server room', '机房'),
        'cross-box': text('Optical cross-box', '光交箱'),
      }),
    },
    districtId: { ...common.district, input: 'optional' },
    longitude: {
      ...common.longitude,
      input: 'required',
      hint: text('WGS-84, east positive', 'WGS-84，东经为正'),
    },
    latitude: {
      ...common.latitude,
      input: 'required',
      hint: text('WGS-84, north positive', 'WGS-84，北纬为正'),
    },
    location: { kind: 'text', max: 200, input: 'optional', label: text('Location', '详细地址') },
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
    lockCount: { kind: 'number', label: text('Locks', '锁数量') },
    remark: common.remark,
    createdAt: common.createdAt,
    updatedAt: common.updatedAt,
  },
});
