import { defineResource } from '../resource.ts';
import { text } from '../text.ts';
import { common, placeFields } from './common.ts';

export const energyDays = defineResource({
  name: 'energy-days',
  noun: text('day’s energy', '日用电量'),
  titleField: 'device',
  subtitleField: 'day',
  sort: '-day',
  sums: ['kWh'],
  marks: { view: ['statistics:view'] },
  columns: ['day', 'device', 'siteId', 'districtId', 'kWh', 'estimated'],
  fields: {
    day: { kind: 'text', format: 'date', label: text('Day', '日期') },
    at: { kind: 'time', filterOnly: true, filter: true, label: text('Days', '日期范围') },
    device: { kind: 'text', format: 'code', label: text('Meter', '电表') },
    siteId: common.site,
    districtId: common.district,
    ...placeFields,
    kWh: { kind: 'number', unit: 'kWh', label: text('Energy', '用电量') },
    estimated: {
      kind: 'flag',
      label: text('Basis', '计量方式'),
      yes: { label: text('Estimated', '估算'), tone: 'warning' },
      no: { label: text('Read', '实测') },
    },
  },
});
