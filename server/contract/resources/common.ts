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
    aliases: ['所属站点', '站点编号'],
  },
  district: {
    kind: 'reference',
    resource: 'districts',
    nameField: 'districtName',
    filter: true,
    label: text('District', '区域'),
    aliases: ['region', '所属区域', '地区'],
  },
  lock: {
    kind: 'reference',
    resource: 'locks',
    nameField: 'deviceNo',
    filter: true,
    label: text('Lock', '电子锁'),
  },
  gateway: {
    kind: 'reference',
    resource: 'gateways',
    nameField: 'gatewayNo',
    filter: true,
    label: text('Gateway', '网关'),
  },
  controller: {
    kind: 'reference',
    resource: 'controllers',
    nameField: 'controllerNo',
    filter: true,
    label: text('Controller', '动环设备'),
  },
  camera: {
    kind: 'reference',
    resource: 'cameras',
    nameField: 'cameraNo',
    filter: true,
    label: text('Camera', '摄像头'),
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
    aliases: ['phone number', 'telephone', 'tel', '电话', '手机号', '联系方式'],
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
  longitude: {
    kind: 'number',
    range: [-180, 180],
    label: text('Longitude', '经度'),
    aliases: ['lng', 'lon', 'long', '东经'],
  },
  latitude: {
    kind: 'number',
    range: [-90, 90],
    label: text('Latitude', '纬度'),
    aliases: ['lat', '北纬'],
  },
  manufacturer: { kind: 'text', max: 100, input: 'optional', label: text('Manufacturer', '厂家') },
  lockCount: { kind: 'number', label: text('Locks', '锁数量') },
  remark: {
    kind: 'text',
    format: 'multiline',
    max: 1000,
    input: 'optional',
    label: text('Remark', '备注'),
    aliases: ['remarks', 'note', 'notes'],
  },
  createdAt: { kind: 'time', label: text('Created', '创建时间') },
  updatedAt: { kind: 'time', label: text('Last edited', '修改时间') },
} as const satisfies Fields;

export const IN_CHINESE = text(
  'The Chinese one, if there is an English one too',
  '中文界面显示的名称',
);

export const nameField = {
  kind: 'text',
  max: 100,
  input: 'required',
  individual: true,
  label: text('Name', '名称'),
} as const;

/** A name with an optional English one. `title` is whichever suits the reader's language. */
export const bilingualName = (title: Text) =>
  ({
    title: { kind: 'text', derived: true, label: title },
    name: { ...nameField, note: IN_CHINESE },
    nameEn: {
      kind: 'text',
      max: 100,
      input: 'optional',
      individual: true,
      label: text('English name', '英文名称'),
      hint: text('The name, if left empty', '留空则使用名称'),
    },
  }) as const satisfies Fields;

export const NO_DISTRICT = 'none';

/** What else statistics are broken down by, so that each of their figures has its list. */
export const placeFields = {
  customerId: { ...common.customer, filter: undefined, filterOnly: true },
  /** Unlike `districtId`, it leaves out the districts below. */
  ownDistrictId: {
    kind: 'text',
    format: 'code',
    derived: true,
    filterOnly: true,
    label: text('The site’s own district', '站点直属区域'),
  },
} as const satisfies Fields;
