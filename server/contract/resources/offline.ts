import { plainOptions } from '../fields.ts';
import { defineResource } from '../resource.ts';
import { text } from '../text.ts';
import { common, placeFields } from './common.ts';

const view = ['outages:view'] as const;

export const outages = defineResource({
  name: 'outages',
  noun: text('outage', '离线记录'),
  titleField: 'device',
  sort: '-startedAt',
  sums: ['durationS'],
  marks: { view },
  columns: ['startedAt', 'device', 'siteId', 'cause', 'ongoing', 'durationS', 'lateCount'],
  fields: {
    startedAt: { kind: 'time', filter: true, label: text('Went offline', '离线时间') },
    device: { kind: 'text', derived: true, label: text('Device', '设备') },
    lockId: common.lock,
    gatewayId: common.gateway,
    controllerId: common.controller,
    cameraId: common.camera,
    siteId: common.site,
    districtId: common.district,
    ...placeFields,
    cause: {
      kind: 'choice',
      filter: true,
      label: text('Cause', '原因'),
      options: plainOptions({
        link: text('Link lost', '连接中断'),
        gateway: text('Its gateway went offline', '所属网关离线'),
        broker: text('The site’s broker was out of reach', '站点 MQTT 服务器连接中断'),
        overslept: text('Did not wake on time', '未按时唤醒'),
        appliance: text('The appliance stopped', '本系统停机'),
      }),
    },
    ongoing: {
      kind: 'flag',
      filter: true,
      label: text('Status', '状态'),
      yes: { label: text('Still offline', '仍离线'), tone: 'bad' },
      no: { label: text('Over', '已结束'), tone: 'neutral' },
    },
    lastHeardAt: { kind: 'time', label: text('Last heard before it', '此前最后通信') },
    endedAt: { kind: 'time', label: text('Ended', '结束时间') },
    /** Any part of it lies between the two times. */
    during: { kind: 'time', filterOnly: true, label: text('Offline during', '离线期间') },
    durationS: { kind: 'duration', label: text('Duration', '离线时长') },
    lateCount: { kind: 'number', label: text('Late events', '补传事件数') },
  },
});

export const lateEvents = defineResource({
  name: 'late-events',
  noun: text('late event', '补传事件'),
  titleField: 'deviceNo',
  sort: '-happenedAt',
  marks: { view },
  columns: ['happenedAt', 'lockId', 'siteId', 'type', 'delayS', 'via', 'carrierNo'],
  fields: {
    happenedAt: { kind: 'time', filter: true, label: text('Happened', '发生时间') },
    lockId: common.lock,
    siteId: common.site,
    type: {
      kind: 'choice',
      filter: true,
      label: text('Event', '事件'),
      options: plainOptions({
        unlocked: text('Unlocked', '开锁'),
        locked: text('Locked', '上锁'),
        'door-opened': text('Door opened', '开门'),
        'door-closed': text('Door closed', '关门'),
        refused: text('Refused', '拒绝开锁'),
        alarm: text('Alarm', '告警'),
      }),
    },
    receivedAt: { kind: 'time', label: text('Received', '接收时间') },
    delayS: { kind: 'duration', label: text('Late by', '延迟') },
    via: {
      kind: 'choice',
      filter: true,
      label: text('Brought by', '补传途径'),
      options: plainOptions({
        lock: text('The lock itself', '锁自行补传'),
        gateway: text('A gateway', '网关'),
        key: text('A key', '电子钥匙'),
        phone: text('A phone', '手机'),
      }),
    },
    carrierNo: { kind: 'text', format: 'code', label: text('Its number', '载体编号') },
    epoch: { kind: 'number', label: text('Numbering epoch', '编号周期') },
    seq: { kind: 'number', label: text('Event number', '事件序号') },
  },
});
