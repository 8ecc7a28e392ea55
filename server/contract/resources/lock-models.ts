import type { ChoiceField } from '../fields.ts';
import { defineResource } from '../resource.ts';
import { text } from '../text.ts';
import { common } from './common.ts';

export const lockType = {
  kind: 'choice',
  input: 'required',
  filter: true,
  label: text('Lock type', '锁类型'),
  aliases: ['类型', '设备类型'],
  options: {
    A1901: {
      label: text('Room lock A1901', '机房锁 A1901'),
      aliases: ['room', 'room lock', 'server-room lock', '机房锁'],
    },
    A1865: {
      label: text('Cabinet lock A1865', '机柜锁 A1865'),
      aliases: ['cabinet', 'cabinet lock', '机柜锁'],
    },
  },
} as const satisfies ChoiceField;

export const lockModels = defineResource({
  name: 'lock-models',
  noun: text('lock model', '锁型号'),
  titleField: 'name',
  subtitleField: 'type',
  sort: 'name',
  marks: {
    view: ['locks:view'],
    create: 'lock-models:create',
    edit: 'lock-models:edit',
    delete: 'lock-models:delete',
  },
  columns: ['name', 'type', 'bluetooth', 'manufacturer', 'lockCount', 'remark'],
  fields: {
    name: {
      kind: 'text',
      max: 100,
      input: 'required',
      individual: true,
      label: text('Model', '型号'),
    },
    type: lockType,
    bluetooth: {
      kind: 'flag',
      input: 'optional',
      initial: false,
      label: text('Has Bluetooth', '支持蓝牙'),
    },
    manufacturer: common.manufacturer,
    lockCount: common.lockCount,
    remark: common.remark,
    createdAt: common.createdAt,
    updatedAt: common.updatedAt,
  },
});

export type LockType = keyof typeof lockType.options;
