import { plainOptions } from '../fields.ts';
import { defineResource, type RowOf } from '../resource.ts';
import { text } from '../text.ts';
import { alarmFields } from './alarms.ts';
import { common, nameField } from './common.ts';

const view = ['parameters:view', 'alarm-rules:edit'] as const;

const level = { ...alarmFields.level, input: 'optional', initial: 'minor' } as const;

const enabled = {
  kind: 'flag',
  input: 'optional',
  initial: true,
  label: text('In use', '启用'),
  yes: { label: text('In use', '已启用'), tone: 'good' },
  no: { label: text('Off', '已停用'), tone: 'neutral' },
} as const;

const delayS = {
  kind: 'number',
  whole: true,
  range: [0, 86_400],
  unit: 's',
  input: 'optional',
  initial: 0,
  label: text('Delay', '告警延时'),
  note: text('Seconds for which it must last to be an alarm', '单位为秒。持续达到该时长才产生告警'),
} as const;

const place = {
  siteId: { ...common.site, input: 'optional' },
  districtId: {
    ...common.district,
    input: 'optional',
    note: text('With the districts below it', '包含其下级区域'),
  },
} as const;

export const alarmTypes = defineResource({
  name: 'alarm-types',
  noun: text('alarm type', '告警类型'),
  titleField: 'title',
  sort: 'createdAt',
  marks: { view, edit: 'alarm-rules:edit' },
  columns: ['title', 'level', 'delayS', 'escalateMin', 'liftsItself', 'enabled'],
  fields: {
    title: { kind: 'text', label: text('Type', '告警类型') },
    level,
    delayS,
    escalateMin: {
      kind: 'number',
      whole: true,
      range: [0, 1440],
      unit: 'min',
      input: 'optional',
      initial: 0,
      label: text('Escalate after', '升级时限'),
      note: text(
        'Minutes while nobody has reviewed it, up to three times; 0 for never, but a threshold then goes by its rule’s level',
        '单位为分钟。无人查阅时升级，最多三次；0 表示不升级，越限告警则按其规则的级别升级',
      ),
    },
    liftsItself: {
      kind: 'flag',
      input: 'optional',
      initial: false,
      label: text('Lifted as soon as it clears', '恢复后自动解除'),
    },
    enabled,
    createdAt: { ...common.createdAt, derived: true },
    updatedAt: common.updatedAt,
  },
});

export const alarmRules = defineResource({
  name: 'alarm-rules',
  noun: text('threshold rule', '越限规则'),
  titleField: 'name',
  sort: 'name',
  rowLimit: 1000,
  marks: { view, create: 'alarm-rules:edit', edit: 'alarm-rules:edit', delete: 'alarm-rules:edit' },
  columns: ['name', 'point', 'comparison', 'limit', 'hysteresis', 'delayS', 'level', 'enabled'],
  fields: {
    name: nameField,
    point: {
      kind: 'text',
      format: 'code',
      max: 60,
      input: 'required',
      individual: true,
      label: text('Reading', '测点'),
      hint: text('Such as dcVoltage', '例如 dcVoltage'),
    },
    comparison: {
      kind: 'choice',
      input: 'required',
      label: text('Alarm when', '告警条件'),
      options: plainOptions({ above: text('Above', '高于'), below: text('Below', '低于') }),
    },
    limit: { kind: 'number', range: [-1e9, 1e9], input: 'required', label: text('Limit', '阈值') },
    hysteresis: {
      kind: 'number',
      range: [0, 1e9],
      input: 'optional',
      initial: 0,
      label: text('Hysteresis', '回差'),
      note: text('How far back it must come to clear', '回到阈值以内该幅度后才恢复'),
    },
    delayS,
    level,
    profile: {
      kind: 'reference',
      resource: 'profiles',
      nameField: 'profileName',
      input: 'optional',
      label: text('Model', '型号'),
      note: text(
        'Every lock and device that has this reading, if left empty',
        '留空则适用于具有该测点的所有锁和设备',
      ),
    },
    controllerId: { ...common.controller, input: 'optional', filter: undefined },
    ...place,
    enabled,
    remark: common.remark,
    createdAt: common.createdAt,
    updatedAt: common.updatedAt,
  },
});

export type AlarmRule = RowOf<typeof alarmRules>;

/** A reading that a rule can be about. */
export interface RulePoint {
  point: string;
  label: string;
  unit: string | null;
}

export const MAX_WINDOW_DAYS = 31;

export const maintenanceWindows = defineResource({
  name: 'maintenance-windows',
  noun: text('maintenance window', '维护时段'),
  titleField: 'name',
  sort: '-startsAt',
  rowLimit: 1000,
  marks: {
    view: ['alarms:view', 'maintenance-windows:edit'],
    create: 'maintenance-windows:edit',
    edit: 'maintenance-windows:edit',
    delete: 'maintenance-windows:edit',
  },
  columns: ['name', 'siteId', 'districtId', 'startsAt', 'endsAt', 'state'],
  fields: {
    name: { ...nameField, hint: text('Such as “Battery change, March”', '例如“三月更换电池”') },
    ...place,
    siteId: { ...place.siteId, input: 'required', unless: 'districtId' },
    startsAt: {
      kind: 'time',
      input: 'optional',
      label: text('Start', '开始时间'),
      hint: text('Now, if left empty', '留空则立即开始'),
    },
    endsAt: { kind: 'time', input: 'required', label: text('End', '结束时间') },
    tellsIntrusions: {
      kind: 'flag',
      input: 'optional',
      initial: true,
      label: text(
        'Still notify forced doors, illegal openings and refusals',
        '强行开门、非法开门和多次被拒仍然通知',
      ),
    },
    state: {
      kind: 'choice',
      filter: true,
      label: text('Status', '状态'),
      options: {
        planned: { label: text('Planned', '未开始'), tone: 'neutral' },
        current: { label: text('In force', '进行中'), tone: 'warning' },
        over: { label: text('Over', '已结束'), tone: 'neutral' },
      },
    },
    remark: common.remark,
    createdAt: common.createdAt,
    updatedAt: common.updatedAt,
  },
});
