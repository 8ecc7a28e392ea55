import { dialectsAbleTo } from '../dialects.ts';
import type { Fields } from '../fields.ts';
import { defineResource, type RowOf } from '../resource.ts';
import { text } from '../text.ts';
import { common } from './common.ts';
import { dialectField, lockAddressFields } from './lock-address.ts';
import { commissioningFields, lockLifeFields } from './lock-life.ts';
import { lockModels, lockType } from './lock-models.ts';
import {
  lockGuardFields,
  lockHealthFields,
  lockReadingFields,
  lockStateFields,
} from './lock-state.ts';

const optionalReference = { kind: 'reference', input: 'optional', filter: true } as const;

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
    'installState',
    'presence',
    'lockState',
    'doorState',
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
      aliases: ['device id', 'lock number', 'lock no', '设备号', '设备ID', '锁编号', '锁号'],
      hint: text('8 or more, as on the label', '至少 8 位，与设备标签一致'),
    },
    name: {
      kind: 'text',
      max: 100,
      input: 'optional',
      label: text('Door name', '门名称'),
      hint: text('Such as “Main door”', '例如“正门”'),
    },
    siteId: { ...common.site, input: 'required', unless: 'manifestId' },
    districtId: common.district,
    type: lockType,
    dialect: dialectField,
    ...lockAddressFields,
    modelId: {
      ...optionalReference,
      resource: 'lock-models',
      nameField: 'modelName',
      label: text('Model', '型号'),
    },
    cabinetId: {
      ...optionalReference,
      resource: 'cabinets',
      nameField: 'cabinetName',
      label: text('Cabinet', '机柜'),
    },
    gatewayId: {
      ...common.gateway,
      input: 'optional',
      when: { dialect: dialectsAbleTo('io') },
      note: text('For a cabinet lock that connects through one', '仅用于经网关连接的机柜锁'),
    },
    manifestId: {
      ...optionalReference,
      resource: 'manifests',
      nameField: 'manifestBatch',
      label: text('Manifest', '发货单'),
      note: text('A lock on a manifest may have no site yet', '已列入发货单的锁可暂不指定站点'),
    },
    sim: {
      kind: 'text',
      format: 'serial',
      max: 32,
      input: 'optional',
      individual: true,
      label: text('SIM number', 'SIM 卡号'),
      aliases: ['iccid', 'SIM卡', 'SIM号'],
    },
    imei: {
      kind: 'text',
      format: 'digits',
      min: 14,
      max: 17,
      input: 'optional',
      individual: true,
      label: text('IMEI', 'IMEI'),
    },
    secret: {
      kind: 'text',
      format: 'code',
      min: 16,
      max: 128,
      input: 'optional',
      secret: true,
      label: text('Factory secret', '出厂密钥'),
      aliases: ['密钥', '设备密钥'],
      hint: text('Issued here, if left empty', '留空则由系统生成'),
    },
    passive: {
      kind: 'flag',
      input: 'optional',
      initial: false,
      when: { dialect: dialectsAbleTo('passes') },
      label: text('Passive lock', '无源锁'),
      note: text(
        'It has no connection: keys and phones carry its records',
        '不联网，由钥匙和手机带回记录',
      ),
    },
    bluetooth: { ...lockModels.fields.bluetooth, input: undefined, initial: undefined },
    ...lockLifeFields,
    ...commissioningFields,
    ...lockStateFields,
    ...lockReadingFields,
    ...lockHealthFields,
    ...lockGuardFields,
    remark: common.remark,
    createdAt: common.createdAt,
    updatedAt: common.updatedAt,
  },
});

export type Lock = RowOf<typeof locks>;

const { deviceNo, siteId, name, sim, imei, secret } = locks.fields;

export const bindingFields = {
  siteId: { ...siteId, unless: undefined },
  name,
} as const satisfies Fields;

export const replacementFields = {
  deviceNo: {
    ...deviceNo,
    label: text('New lock’s device number', '新锁的设备编号'),
    hint: text('A spare lock’s, or one that is new here', '备用锁或尚未登记的锁'),
  },
  sim,
  imei,
  secret,
} as const satisfies Fields;

/** Each count of the summary is the total of one filter on the list, retired locks aside. */
export const SUMMARY_FILTERS = {
  online: ['online', true],
  offline: ['presence', 'offline'],
  sleeping: ['presence', 'sleeping'],
  passive: ['presence', 'passive'],
  lockedDown: ['lockedDown', true],
  unlocked: ['lockState', 'unlocked'],
  doorOpen: ['doorState', 'open'],
  abnormal: ['abnormal', true],
  notInService: ['serving', false],
} as const;

export type LockSummary = Record<'total' | keyof typeof SUMMARY_FILTERS, number> & {
  /** The share of the locks in service, passive and unknown ones aside, that are not offline, from 0 to 1. Null when there are none. */
  availability: number | null;
};

/** What an installer puts into a lock beside its device number and secret. */
export interface LockSetup {
  /** 0 when it is off. */
  mqttPort: number;
  /** For TLS, with the SHA-256 fingerprint that the lock should accept. */
  mqttsPort: number | null;
  certificate: string | null;
  kid: string;
  publicKey: string;
}

export const MAX_LABELS = 5000;

export interface Labels {
  /** Where the codes lead: the public address, or else the one that the caller used. */
  address: string;
  items: { deviceNo: string; name: string | null; siteName: string | null; url: string }[];
}
