import { alarmTypeOptions, LEVELS } from '../alarms.ts';
import { type Fields, plainOptions } from '../fields.ts';
import { defineResource, type RowOf } from '../resource.ts';
import { text } from '../text.ts';
import { common, placeFields } from './common.ts';
import { orderField } from './work-orders.ts';

const person = (nameField: string, english: string, chinese: string) =>
  ({ kind: 'reference', resource: 'accounts', nameField, label: text(english, chinese) }) as const;

export const alarmFields = {
  type: {
    kind: 'choice',
    filter: true,
    label: text('Type', '告警类型'),
    options: alarmTypeOptions,
  },
  level: { kind: 'choice', filter: true, label: text('Level', '告警级别'), options: LEVELS },
} as const satisfies Fields;

export const processFields = {
  opinion: {
    kind: 'text',
    format: 'multiline',
    max: 1000,
    input: 'required',
    label: text('Processing opinion', '处理意见'),
  },
  lift: {
    kind: 'flag',
    input: 'optional',
    initial: false,
    label: text('Lift it though the device has not cleared it', '即使设备未恢复也解除'),
    note: text('It comes back if the device still reports it', '若设备仍在上报，告警会再次出现'),
  },
} as const satisfies Fields;

export const shelveFields = {
  minutes: {
    kind: 'number',
    whole: true,
    range: [1, 7 * 24 * 60],
    unit: 'min',
    input: 'required',
    label: text('Shelve for', '搁置时长'),
    note: text('In minutes, a week at most', '单位为分钟，最长一周'),
  },
  reason: { kind: 'text', max: 200, input: 'optional', label: text('Reason', '搁置原因') },
} as const satisfies Fields;

export const MAX_HANDLED_TOGETHER = 2000;

export const alarms = defineResource({
  name: 'alarms',
  noun: text('alarm', '告警'),
  titleField: 'title',
  subtitleField: 'siteName',
  sort: '-raisedAt',
  sums: ['repairS', 'acknowledgeS'],
  marks: { view: ['alarms:view'] },
  columns: ['raisedAt', 'level', 'title', 'device', 'siteId', 'active', 'count', 'status'],
  fields: {
    raisedAt: { kind: 'time', filter: true, label: text('Raised', '告警时间') },
    title: { kind: 'text', derived: true, label: text('Alarm', '告警') },
    ...alarmFields,
    detail: { kind: 'text', label: text('About', '告警内容') },
    value: { kind: 'number', label: text('Value when raised', '告警值') },
    unit: { kind: 'text', label: text('Unit', '单位') },
    battery: { kind: 'number', unit: '%', label: text('Battery when raised', '告警时电量') },
    device: { kind: 'text', format: 'code', label: text('Device', '设备') },
    deviceId: { kind: 'text', format: 'code', derived: true, label: text('Device id', '设备 ID') },
    deviceKind: {
      kind: 'choice',
      label: text('Kind of device', '设备类别'),
      options: plainOptions({
        lock: text('Lock', '电子锁'),
        gateway: text('Gateway', '网关'),
        controller: text('Equipment', '动环设备'),
        camera: text('Camera', '摄像头'),
        bus: text('Bus', '总线'),
        broker: text('Site’s broker', '站点 MQTT 服务器'),
        edge: text('Edge', '边缘节点'),
        appliance: text('Appliance', '站卫主机'),
      }),
    },
    lockId: { ...common.lock, filter: undefined },
    gatewayId: { ...common.gateway, filter: undefined },
    controllerId: { ...common.controller, filter: undefined },
    cameraId: { ...common.camera, filter: undefined },
    cabinetId: {
      kind: 'reference',
      resource: 'cabinets',
      nameField: 'cabinetName',
      label: text('Cabinet', '机柜'),
    },
    siteId: common.site,
    districtId: common.district,
    ...placeFields,
    active: {
      kind: 'flag',
      filter: true,
      label: text('Condition', '设备状态'),
      yes: { label: text('Active', '告警中'), tone: 'bad' },
      no: { label: text('Cleared', '已恢复'), tone: 'good' },
    },
    count: { kind: 'number', label: text('Times', '次数') },
    firstRaisedAt: { kind: 'time', label: text('First raised', '首次告警') },
    clearedAt: { kind: 'time', label: text('Cleared', '恢复时间') },
    status: {
      kind: 'choice',
      filter: true,
      label: text('Status', '处理状态'),
      options: {
        pending: { label: text('Pending', '待处理'), tone: 'bad' },
        accessed: { label: text('Reviewed', '已查阅'), tone: 'warning' },
        transferred: { label: text('Transferred to work order', '已转工单'), tone: 'warning' },
        repairing: { label: text('Under repair', '维修中'), tone: 'warning' },
        lifted: { label: text('Lifted', '已解除'), tone: 'good' },
      },
    },
    /** Not lifted, not shelved and not behind another: what an operator works through. */
    current: { kind: 'flag', derived: true, label: text('Current', '当前告警') },
    /** To sort by: the level first, then whether it is pending, then the time. */
    urgency: { kind: 'number', filterOnly: true, label: text('Urgency', '紧急程度') },
    acknowledgedAt: { kind: 'time', label: text('Reviewed', '查阅时间') },
    acknowledged: { kind: 'flag', filterOnly: true, label: text('Reviewed', '已查阅') },
    acknowledgeS: { kind: 'duration', label: text('Time to acknowledge', '响应时长') },
    repairS: { kind: 'duration', label: text('Time to repair', '修复时长') },
    acknowledgerId: person('acknowledgerName', 'Reviewed by', '查阅人'),
    processed: {
      kind: 'flag',
      label: text('Processing', '是否处理'),
      yes: { label: text('Processed', '已处理') },
      no: { label: text('Unprocessed', '未处理') },
    },
    processedAt: { kind: 'time', label: text('Processing time', '处理时间') },
    processorId: person('processorName', 'Processed by', '处理人'),
    opinion: { ...processFields.opinion, input: undefined },
    orderId: orderField,
    liftedAt: { kind: 'time', label: text('Lifted', '解除时间') },
    quiet: {
      kind: 'choice',
      label: text('Notices held back', '暂不通知'),
      options: plainOptions({
        shelved: text('Shelved', '已搁置'),
        maintenance: text('Maintenance window', '维护时段内'),
        root: text('Behind another alarm', '由根源告警引起'),
        visit: text('Authorized visit', '授权进站期间'),
      }),
    },
    flapping: { kind: 'flag', label: text('Flapping', '频繁抖动') },
    shelvedUntil: { kind: 'time', label: text('Shelved until', '搁置至') },
    shelveReason: { kind: 'text', label: text('Shelved because', '搁置原因') },
    rootId: {
      kind: 'reference',
      resource: 'alarms',
      nameField: 'rootDevice',
      label: text('Root alarm', '根源告警'),
    },
    affected: { kind: 'number', label: text('Alarms behind it', '关联告警数') },
    notifiedAt: { kind: 'time', label: text('Last announced', '最近通告') },
    escalation: { kind: 'number', label: text('Times escalated', '升级次数') },
    recordId: {
      kind: 'text',
      format: 'code',
      derived: true,
      label: text('Open record', '开门记录'),
    },
  },
});

export type Alarm = RowOf<typeof alarms>;

/** Of the current alarms in scope. */
export interface AlarmSummary {
  current: number;
  pending: number;
  shelved: number;
  byLevel: Record<keyof typeof LEVELS, number>;
}
