import { DENIALS, keyField, methodField, personField, taskField } from '../access.ts';
import { plainOptions } from '../fields.ts';
import { defineResource, type RowOf } from '../resource.ts';
import { text } from '../text.ts';
import { commands } from './commands.ts';
import { common, placeFields } from './common.ts';
import { lockType } from './lock-models.ts';

export const openRecords = defineResource({
  name: 'open-records',
  noun: text('open record', '开门记录'),
  titleField: 'deviceNo',
  sort: '-openedAt',
  marks: { view: ['open-records:view'] },
  columns: [
    'openedAt',
    'lockId',
    'siteId',
    'illegal',
    'method',
    'userId',
    'reason',
    'status',
    'durationS',
  ],
  fields: {
    openedAt: { kind: 'time', filter: true, label: text('Unlock time', '开锁时间') },
    closedAt: { kind: 'time', label: text('Lock time', '关锁时间') },
    lockId: common.lock,
    lockName: { kind: 'text', label: text('Door name', '门名称') },
    siteId: common.site,
    districtId: common.district,
    ...placeFields,
    lockType: { kind: 'choice', label: lockType.label, options: lockType.options },
    method: methodField,
    methodless: { kind: 'flag', filterOnly: true, label: text('By other means', '其他方式') },
    /** In the system's time zone. */
    hour: {
      kind: 'number',
      whole: true,
      range: [0, 23],
      filterOnly: true,
      label: text('Hour', '小时'),
    },
    keyId: keyField,
    userId: { ...personField, label: text('Unlocked by', '开锁人') },
    userPhone: { kind: 'text', label: text('Phone', '开锁人电话') },
    admitted: commands.fields.admitted,
    reason: commands.fields.reason,
    taskId: taskField,
    approverName: commands.fields.approverName,
    override: commands.fields.override,
    commandId: { kind: 'text', format: 'code', derived: true, label: commands.noun },
    hasPhoto: commands.fields.hasPhoto,
    status: {
      kind: 'choice',
      filter: true,
      label: text('Status', '状态'),
      options: {
        open: { label: text('Still open', '开启中'), tone: 'warning' },
        closed: { label: text('Closed', '已关闭'), tone: 'good' },
        unpaired: { label: text('No lock event', '无关锁事件'), tone: 'neutral' },
      },
    },
    durationS: { kind: 'duration', label: text('Duration', '开启时长') },
    illegal: {
      kind: 'flag',
      filter: true,
      label: text('Illegal', '非法开门'),
      yes: { label: text('Illegal', '非法'), tone: 'bad' },
      no: { label: text('No', '否') },
    },
    cause: {
      kind: 'choice',
      label: text('Why there was no right', '无权开门的原因'),
      options: plainOptions(DENIALS),
    },
    explained: {
      kind: 'flag',
      filter: true,
      label: text('Explained', '情况说明'),
      yes: { label: text('Explained', '已说明') },
      no: { label: text('Not explained', '未说明') },
    },
    type: {
      kind: 'choice',
      filter: true,
      label: text('Type', '记录类型'),
      options: {
        unlock: { label: text('Unlocked', '开锁') },
        exit: { label: text('Inside exit', '内部出门') },
        mechanical: { label: text('Mechanical override', '机械钥匙开锁'), tone: 'warning' },
        keypad: { label: text('Code, tag or finger at the lock', '锁端密码、卡或指纹开锁') },
        'by-hand': { label: text('Thumb turn, button or key', '旋钮、按钮或机械钥匙开锁') },
        app: { label: text('The maker’s app or timer', '厂商 App 或定时开锁') },
        network: {
          label: text('Over the network, by no current command', '经网络开锁，无对应的有效指令'),
          tone: 'warning',
        },
        unstated: { label: text('Not by a command; means unknown', '非指令开锁，方式不明') },
        uncommanded: {
          label: text('Remote opening that nobody ordered', '无对应指令的远程开锁'),
          tone: 'bad',
        },
        forced: { label: text('Door opened while locked', '未开锁强行开门'), tone: 'bad' },
        unexplained: {
          label: text('Door opened, earlier events missing', '门已打开，此前事件缺失'),
          tone: 'warning',
        },
      },
    },
    doorOpenedAt: { kind: 'time', label: text('Door opened', '开门时间') },
    doorClosedAt: { kind: 'time', label: text('Door closed', '关门时间') },
    clockWrong: {
      kind: 'flag',
      label: text('Lock’s clock', '锁时钟'),
      yes: { label: text('Wrong; times corrected', '有偏差，时间已校正'), tone: 'warning' },
      no: { label: text('No fault seen', '未见偏差') },
    },
    deviceOpenedAt: { kind: 'time', label: text('Unlock time by the lock', '开锁时间（锁时钟）') },
    deviceClosedAt: { kind: 'time', label: text('Lock time by the lock', '关锁时间（锁时钟）') },
    receivedAt: { kind: 'time', label: text('Received', '接收时间') },
    late: { kind: 'flag', label: text('Arrived late', '离线补传') },
    incomplete: {
      kind: 'flag',
      label: text('Events', '事件完整性'),
      yes: { label: text('Some are missing', '有缺失'), tone: 'warning' },
      no: { label: text('Complete', '完整') },
    },
    epoch: { kind: 'number', label: text('Numbering epoch', '编号周期') },
    openSeq: { kind: 'number', label: text('Opening event number', '开启事件序号') },
    closeSeq: { kind: 'number', label: text('Closing event number', '关闭事件序号') },
  },
});

export type OpenRecord = RowOf<typeof openRecords>;
