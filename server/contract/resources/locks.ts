import { plainOptions } from '../fields.ts';
import { defineResource, type RowOf } from '../resource.ts';
import { text } from '../text.ts';
import { common } from './common.ts';
import { lockHealthFields, lockReadingFields, lockStateFields } from './lock-state.ts';

export const locks = defineResource({
  name: 'locks',
  noun: text('lock', '电子锁'),
  titleField: 'deviceNo',
  subtitleField: 'siteName',
  sort: '-createdAt',
  marks: {
    view: ['locks:view'],
    create: 'locks:create',
    edit: 'locks:edit',
    delete: 'locks:delete',
  },
  columns: [
    'deviceNo',
    'siteId',
    'name',
    'online',
    'lockState',
    'doorState',
    'battery',
    'lastSeenAt',
  ],
  fields: {
    deviceNo: {
      kind: 'text',
      format: 'deviceNo',
      min: 8,
      max: 64,
      input: 'required',
      fixed: true,
      label: text('Device number', '设备编号'),
      hint: text('At least 8 characters, as on the label', '至少 8 位，与设备标签一致'),
    },
    name: {
      kind: 'text',
      max: 100,
      input: 'optional',
      label: text('Door name', '门名称'),
      hint: text('Such as “Main door”', '例如“正门”'),
    },
    siteId: { ...common.site, input: 'required' },
    districtId: common.district,
    type: {
      kind: 'choice',
      input: 'required',
      filter: true,
      label: text('Lock type', '锁类型'),
      options: plainOptions({
        A1901: text('Room A1901', '机房锁 A1901'),
        A1865: text('Cabinet A1865', '机柜锁 A1865'),
      }),
    },
    model: { kind: 'text', max: 100, input: 'optional', label: text('Model', '型号') },
    sim: {
      kind: 'text',
      format: 'code',
      max: 32,
      input: 'optional',
      label: text('SIM number', 'SIM 卡号'),
    },
    imei: {
      kind: 'text',
      format: 'digits',
      min: 14,
      max: 17,
      input: 'optional',
      label: text('IMEI', 'IMEI'),
    },
    ...lockStateFields,
    ...lockReadingFields,
    ...lockHealthFields,
    remark: common.remark,
    createdAt: common.createdAt,
    updatedAt: common.updatedAt,
  },
});

export type Lock = RowOf<typeof locks>;

/** Each count of the summary is the total of one filter on the list. */
export const SUMMARY_FILTERS = {
  online: ['online', true],
  offline: ['online', false],
  unlocked: ['lockState', 'unlocked'],
  doorOpen: ['doorState', 'open'],
  abnormal: ['abnormal', true],
} as const;

export type LockSummary = Record<'total' | keyof typeof SUMMARY_FILTERS, number>;

/** What an installer puts into a lock beside its device number and secret. */
export interface LockSetup {
  mqttPort: number;
  kid: string;
  publicKey: string;
}
