import { connectionFields } from '../connection.ts';
import { faultOptions, type Reading } from '../equipment.ts';
import { type Fields, plainOptions } from '../fields.ts';
import { defineResource, type RowOf } from '../resource.ts';
import { text } from '../text.ts';
import { common } from './common.ts';
import { locks } from './locks.ts';
import { profiles } from './profiles.ts';

const lock = locks.fields;
const { activated, disabled } = lock.status.options;
const { online, offline, unknown } = lock.presence.options;

/** What every list of equipment says of which device a row is. */
export const deviceFields = {
  deviceNo: { kind: 'text', format: 'deviceNo', label: lock.deviceNo.label },
  name: { kind: 'text', label: text('Name', '名称') },
  siteId: common.site,
  districtId: common.district,
  profile: {
    kind: 'reference',
    resource: 'profiles',
    nameField: 'profileName',
    filter: true,
    label: text('Model', '型号'),
    aliases: ['profile id', '设备模板', '模板'],
  },
} as const satisfies Fields;

/** And of how it is doing. */
export const presenceFields = {
  online: lock.online,
  presence: {
    ...lock.presence,
    options: {
      online,
      offline,
      unknown,
      connecting: { label: text('Connecting', '连接中'), tone: 'neutral' },
      disabled,
    },
  },
  lastSeenAt: lock.lastSeenAt,
} as const satisfies Fields;

const summaryFields = {
  fault: { kind: 'choice', label: text('Last fault', '通信故障'), options: faultOptions },
  summary: { kind: 'text', derived: true, computed: true, label: text('Readings', '实时数据') },
  alarming: {
    kind: 'flag',
    filter: true,
    label: text('Its own alarms', '设备告警量'),
    yes: { label: text('Reports an alarm', '有告警'), tone: 'bad' },
    no: { label: text('None', '无'), tone: 'neutral' },
  },
} as const satisfies Fields;

export const controllers = defineResource({
  name: 'controllers',
  noun: text('device', '动环设备'),
  titleField: 'deviceNo',
  subtitleField: 'siteName',
  sort: '-createdAt',
  rowLimit: 5000,
  marks: {
    view: ['controllers:view'],
    create: 'controllers:create',
    edit: 'controllers:edit',
    delete: 'controllers:delete',
  },
  columns: ['deviceNo', 'siteId', 'profile', 'presence', 'summary'],
  fields: {
    deviceNo: {
      ...lock.deviceNo,
      aliases: ['device id', 'number', 'controller number', '设备号', '编号', '控制器编号'],
    },
    name: { ...deviceFields.name, max: 100, input: 'optional' },
    siteId: { ...common.site, input: 'required' },
    districtId: common.district,
    profile: { ...deviceFields.profile, input: 'required', individual: true },
    kind: profiles.fields.kind,
    protocol: profiles.fields.protocol,
    ...connectionFields,
    endpoint: {
      kind: 'text',
      format: 'code',
      derived: true,
      label: text('Reached at', '连接地址'),
    },
    credentialsAt: { kind: 'time', label: text('Credentials set', '凭据设置时间') },
    pollS: {
      kind: 'number',
      whole: true,
      range: [2, 3600],
      unit: 's',
      input: 'optional',
      initial: 30,
      label: text('Poll interval', '采集周期'),
    },
    status: { ...lock.status, options: { activated, disabled } },
    ...presenceFields,
    faultText: {
      kind: 'text',
      derived: true,
      computed: true,
      label: text('Cause in full', '故障说明'),
    },
    ...summaryFields,
    remark: common.remark,
    createdAt: common.createdAt,
    updatedAt: common.updatedAt,
  },
});

export type Controller = RowOf<typeof controllers>;

/** With `id`, credentials that are left empty are that device's own. */
export const connectionTestFields = {
  id: { kind: 'text', max: 64, input: 'optional', label: text('Id', '编号') },
  deviceNo: { ...deviceFields.deviceNo, max: 64, input: 'optional' },
  profile: controllers.fields.profile,
  ...connectionFields,
} as const satisfies Fields;

/** What a site's equipment measures, for whoever may see the site. It tells nothing of how it is reached. */
export const siteReadings = defineResource({
  name: 'site-readings',
  noun: text('device’s readings', '设备实时数据'),
  titleField: 'deviceNo',
  sort: 'deviceNo',
  marks: { view: ['sites:view'] },
  columns: ['deviceNo', 'name', 'kind', 'presence', 'summary', 'lastSeenAt'],
  fields: {
    ...deviceFields,
    profile: { ...deviceFields.profile, filter: undefined },
    kind: profiles.fields.kind,
    ...presenceFields,
    ...summaryFields,
  },
});

export type SiteReadings = RowOf<typeof siteReadings> & { readings: Reading[] };

export const controllerEvents = defineResource({
  name: 'controller-events',
  noun: text('device event', '设备事件'),
  titleField: 'title',
  sort: '-at',
  marks: { view: ['controllers:view'] },
  columns: ['at', 'controllerId', 'siteId', 'type', 'title', 'details'],
  fields: {
    at: { kind: 'time', filter: true, label: text('Time', '时间') },
    controllerId: common.controller,
    siteId: common.site,
    type: {
      kind: 'choice',
      filter: true,
      label: text('Type', '类型'),
      options: plainOptions({
        trap: text('Trap', 'Trap'),
        inform: text('Inform', 'Inform'),
        restarted: text('Restart', '重启'),
      }),
    },
    title: { kind: 'text', label: text('Event', '事件') },
    oid: { kind: 'text', format: 'code', label: text('OID', 'OID') },
    details: { kind: 'text', format: 'code', label: text('Values', '附带数据') },
  },
});
