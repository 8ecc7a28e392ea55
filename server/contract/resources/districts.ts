import { defineResource } from '../resource.ts';
import { text } from '../text.ts';
import { common } from './common.ts';

export const districts = defineResource({
  name: 'districts',
  noun: text('district', '区域'),
  titleField: 'name',
  subtitleField: 'parentName',
  sort: 'name',
  marks: {
    view: ['districts:view'],
    create: 'districts:create',
    edit: 'districts:edit',
    delete: 'districts:delete',
  },
  columns: ['name', 'siteCount', 'parentId', 'longitude', 'latitude'],
  fields: {
    name: { kind: 'text', max: 100, input: 'required', label: text('District name', '区域名称') },
    parentId: {
      ...common.district,
      nameField: 'parentName',
      input: 'optional',
      label: text('Parent district', '上级区域'),
    },
    siteCount: { kind: 'number', label: text('Sites in and below it', '站点数量（含下级）') },
    longitude: { ...common.longitude, input: 'optional' },
    latitude: { ...common.latitude, input: 'optional' },
    createdAt: common.createdAt,
    updatedAt: common.updatedAt,
  },
});
