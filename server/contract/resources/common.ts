import type { Fields } from '../fields.ts';
import { type Text, text } from '../text.ts';

/** Fields that mean the same in several resources. */
export const common = {
  site: {
    kind: 'reference',
    resource: 'sites',
    nameField: 'siteName',
    filter: true,
    label: text('Site', '站点'),
  },
  district: {
    kind: 'reference',
    resource: 'districts',
    nameField: 'districtName',
    filter: true,
    label: text('District', '区域'),
  },
  lock: {
    kind: 'reference',
    resource: 'locks',
    nameField: 'deviceNo',
    filter: true,
    label: text('Lock', '电子锁'),
  },
  customer: {
    kind: 'reference',
    resource: 'customers',
    nameField: 'customerName',
    filter: true,
    label: text('Customer', '客户'),
  },
  contactName: {
    kind: 'text',
    max: 100,
    input: 'optional',
    personal: true,
    label: text('Contact', '联系人'),
  },
  phone: {
    kind: 'text',
    format: 'phone',
    max: 32,
    input: 'optional',
    personal: true,
    label: text('Phone', '联系电话'),
  },
  sortNo: {
    kind: 'number',
    whole: true,
    range: [0, 9999],
    input: 'optional',
    initial: 100,
    label: text('Sort number', '排序'),
  },
  builtIn: { kind: 'flag', label: text('Built in', '系统内置') },
  longitude: { kind: 'number', range: [-180, 180], label: text('Longitude', '经度') },
  latitude: { kind: 'number', range: [-90, 90], label: text('Latitude', '纬度') },
  remark: {
    kind: 'text',
    format: 'multiline',
    max: 1000,
    input: 'optional',
    label: text('Remark', '备注'),
  },
  createdAt: { kind: 'time', label: text('Created', '创建时间') },
  updatedAt: { kind: 'time', label: text('Last edited', '修改时间') },
} as const satisfies Fields;

export const IN_CHINESE = text(
  'The Chinese one, if there is an English one too',
  '中文界面显示的名称',
);

/** A name with an optional English one. `title` is whichever suits the reader's language. */
export const bilingualName = (title: Text) =>
  ({
    title: { kind: 'text', derived: true, label: title },
    name: {
      kind: 'text',
      max: 100,
      input: 'required',
      label: text('Name', '名称'),
      note: IN_CHINESE,
    },
    nameEn: {
      kind: 'text',
      max: 100,
      input: 'optional',
      label: text('English name', '英文名称'),
      hint: text('The name, if left empty', '留空则使用名称'),
    },
  }) as const satisfies Fields;
