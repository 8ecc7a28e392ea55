import type { Fields } from '../fields.ts';
import { text } from '../text.ts';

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
