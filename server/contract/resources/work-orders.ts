import { taskField } from '../access.ts';
import { type Fields, plainOptions } from '../fields.ts';
import { defineResource, type RowOf } from '../resource.ts';
import { type Text, text } from '../text.ts';
import { common, placeFields } from './common.ts';

/** How long the doors stay open to a crew that has completed, to fetch tools and lock up. */
export const GRACE_MIN = 15;
export const MAX_WINDOW_DAYS = 30;
export const MAX_EMERGENCY_HOURS = 12;
export const MAX_CREW = 50;
export const MAX_ORDER_FILES = 20;

export const personField = <const Name extends string>(nameField: Name, label: Text) =>
  ({ kind: 'reference', resource: 'accounts', nameField, label }) as const;

export const prose = (label: Text) =>
  ({ kind: 'text', format: 'multiline', max: 1000, label }) as const;

export const orderField = {
  kind: 'reference',
  resource: 'work-orders',
  nameField: 'orderNo',
  label: text('Work order', '工单'),
} as const;

/** What the maker of an order decides, wherever it comes from. */
export const planFields = {
  type: {
    kind: 'choice',
    input: 'optional',
    initial: 'repair',
    filter: true,
    label: text('Type', '工单类型'),
    options: plainOptions({
      repair: text('Repair', '故障维修'),
      inspection: text('Inspection', '巡检'),
      maintenance: text('Upkeep', '维护保养'),
      installation: text('Installation', '安装施工'),
      other: text('Other', '其他'),
    }),
  },
  deviceType: {
    kind: 'choice',
    input: 'optional',
    label: text('Device type', '设备类型'),
    options: plainOptions({
      lock: text('Lock', '电子锁'),
      gateway: text('Gateway', '网关'),
      controller: text('Equipment', '动环设备'),
      camera: text('Camera', '摄像头'),
      other: text('Other', '其他'),
    }),
  },
  startsAt: {
    kind: 'time',
    input: 'optional',
    label: text('Estimated start', '预计开始时间'),
    note: text('Now, if left empty', '留空表示立即开始'),
  },
  endsAt: { kind: 'time', input: 'required', label: text('Estimated end', '预计结束时间') },
  leadId: { ...personField('leadName', text('Lead', '负责人')), input: 'optional', filter: true },
  crewIds: {
    kind: 'references',
    resource: 'accounts',
    input: 'optional',
    label: text('Maintenance staff', '维护人员'),
  },
  remark: common.remark,
  emergency: {
    kind: 'flag',
    input: 'optional',
    initial: false,
    label: text('Emergency', '紧急工单'),
    note: text(
      `Dispatched at once, for up to ${MAX_EMERGENCY_HOURS} hours. Someone else reviews it afterwards`,
      `立即派单，最长 ${MAX_EMERGENCY_HOURS} 小时，事后须由他人补审`,
    ),
  },
} as const satisfies Fields;

const id = (label: Text) => ({ kind: 'text', format: 'code', input: 'optional', label }) as const;

export const newOrderFields = {
  siteId: { ...common.site, input: 'required' },
  ...planFields,
  lockId: id(text('Offline lock', '离线的电子锁')),
  reportId: id(text('Report', '上报记录')),
} as const satisfies Fields;

const opinion = { ...prose(text('Opinion', '处理意见')), input: 'optional' } as const;
const reasoned = { ...opinion, input: 'required' } as const;
const crew = {
  leadId: { ...planFields.leadId, input: 'required' },
  crewIds: planFields.crewIds,
} as const;
const plannedStart = {
  ...planFields.startsAt,
  note: text('As planned, if left empty', '留空表示按原计划开始'),
} as const;
const newEnd = { ...planFields.endsAt, label: text('New end', '新的结束时间') } as const;

export const ORDER_STATUSES = {
  pending: { label: text('Pending review', '待审核'), tone: 'warning' },
  dispatched: { label: text('Dispatched', '已派单待完成'), tone: 'neutral' },
  executing: { label: text('In execution', '执行中'), tone: 'good' },
  completed: { label: text('Awaiting confirmation', '已完成待确认'), tone: 'warning' },
  archived: { label: text('Archived', '已归档'), tone: 'neutral' },
  cancelled: { label: text('Cancelled', '已取消'), tone: 'neutral' },
} as const;

export type OrderStatus = keyof typeof ORDER_STATUSES;

export const UNDER_WAY: readonly OrderStatus[] = ['dispatched', 'executing'];
export const UNFINISHED: readonly OrderStatus[] = ['pending', ...UNDER_WAY, 'completed'];

/** What is done to an order: by whom, in which states, and with which fields. */
export const STEPS = {
  approve: {
    by: 'reviewer',
    from: ['pending'],
    fields: { ...crew, startsAt: plannedStart, endsAt: planFields.endsAt, opinion },
  },
  review: {
    by: 'reviewer',
    from: [...UNDER_WAY, 'completed', 'cancelled'],
    fields: { opinion: reasoned },
  },
  reassign: { by: 'reviewer', from: UNDER_WAY, fields: { ...crew, opinion } },
  extend: { by: 'reviewer', from: UNDER_WAY, fields: { endsAt: newEnd, opinion } },
  'refuse-time': { by: 'reviewer', from: UNDER_WAY, fields: { opinion: reasoned } },
  archive: { by: 'reviewer', from: ['completed'], fields: { opinion } },
  'send-back': {
    by: 'reviewer',
    from: ['completed'],
    fields: {
      opinion: reasoned,
      endsAt: { ...newEnd, input: 'optional' },
      leadId: planFields.leadId,
      crewIds: planFields.crewIds,
    },
  },
  cancel: { by: 'reviewer', from: ['pending', ...UNDER_WAY], fields: { opinion: reasoned } },
  'ask-time': {
    by: 'crew',
    from: UNDER_WAY,
    fields: {
      endsAt: newEnd,
      reason: { ...prose(text('Reason', '延期原因')), input: 'required' },
    },
  },
  leave: { by: 'crew', from: ['executing'], fields: {} },
  complete: {
    by: 'crew',
    from: ['executing'],
    fields: {
      result: { ...prose(text('What was done', '处理结果')), input: 'required' },
      leftOpen: {
        kind: 'flag',
        input: 'optional',
        initial: false,
        label: text('Complete it all the same', '仍然完成工单'),
      },
    },
  },
} as const satisfies Record<
  string,
  { by: 'reviewer' | 'crew'; from: readonly OrderStatus[]; fields: Fields }
>;

export type StepName = keyof typeof STEPS;

export const fileFields = {
  attachment: { kind: 'file', input: 'required', label: text('Attachment', '附件') },
} as const satisfies Fields;

export const workOrders = defineResource({
  name: 'work-orders',
  noun: text('work order', '工单'),
  titleField: 'number',
  sort: '-createdAt',
  sums: ['completionS'],
  marks: { view: ['work-orders:view', 'work-orders:work'] },
  columns: ['number', 'status', 'type', 'siteId', 'leadId', 'endsAt', 'source'],
  fields: {
    number: { kind: 'text', format: 'code', label: text('Number', '工单编号') },
    status: {
      kind: 'choice',
      filter: true,
      label: text('Status', '状态'),
      options: ORDER_STATUSES,
    },
    siteId: newOrderFields.siteId,
    districtId: common.district,
    ...placeFields,
    ...planFields,
    people: { kind: 'text', derived: true, label: text('Crew', '作业人员') },
    source: {
      kind: 'choice',
      filter: true,
      label: text('Source', '工单来源'),
      options: plainOptions({
        manual: text('By hand', '手动创建'),
        alarm: text('Alarm', '告警转单'),
        report: text('Report', '问题上报'),
        'offline-lock': text('Offline lock', '设备离线'),
      }),
    },
    lockId: { ...common.lock, filter: undefined },
    returned: { kind: 'flag', filter: true, label: text('Returned', '已退回') },
    overdue: { kind: 'flag', filter: true, label: text('Overdue', '已超时') },
    /** An emergency order that nobody has reviewed yet. */
    unreviewed: { kind: 'flag', filter: true, label: text('Review owed', '待补审') },
    askedUntil: { kind: 'time', label: text('More time asked, until', '申请延期至') },
    askedReason: prose(text('Why more time', '延期原因')),
    completedAt: { kind: 'time', label: text('Actual completion', '实际完成时间') },
    completed: { kind: 'flag', filterOnly: true, label: text('Completed', '已完工') },
    completionS: { kind: 'duration', label: text('Time to complete', '完成时长') },
    result: prose(STEPS.complete.fields.result.label),
    leftOpen: { kind: 'flag', label: text('A door was not secured', '完工时门未锁好') },
    opinion: prose(opinion.label),
    reviewerId: personField('reviewerName', text('Reviewed by', '审核人')),
    reviewedAt: { kind: 'time', label: text('Reviewed', '审核时间') },
    taskId: taskField,
    createdBy: personField('creatorName', text('Made by', '创建人')),
    createdAt: { ...common.createdAt, filter: true },
    lockedDown: { kind: 'flag', derived: true, label: text('Site locked down', '站点封控中') },
    mine: { kind: 'flag', derived: true, label: text('Mine', '我的工单') },
    unfinished: { kind: 'flag', derived: true, label: text('Unfinished', '未结束') },
  },
});

export type WorkOrder = RowOf<typeof workOrders> & { status: OrderStatus; revision: number };

/** Whether a step is open to an order as it stands, whoever asks. */
export function stepApplies(name: StepName, order: WorkOrder): boolean {
  const from: readonly OrderStatus[] = STEPS[name].from;
  if (!from.includes(order.status)) return false;
  if (name === 'review') return !!order.unreviewed;
  if (name === 'archive') return !order.unreviewed;
  return name !== 'refuse-time' || !!order.askedUntil;
}
