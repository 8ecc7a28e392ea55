import { index, liveByAge, owned, type Schema, table, uniqueAmongLive } from './columns.ts';

export async function up(db: Schema) {
  await table(db, 'districts', {
    ...owned,
    name: ['text', 'required'],
    parentId: ['text', { references: 'districts', optional: true }],
    longitude: ['double precision', 'optional'],
    latitude: ['double precision', 'optional'],
  }).execute();
  await index(db, 'districts', 'parentId').execute();
  await table(db, 'district_boundaries', {
    districtId: ['text', 'key'],
    outline: ['text', 'required'],
  }).execute();

  await table(db, 'customers', {
    ...owned,
    name: ['text', 'required'],
    contactName: ['text', 'optional'],
    phone: ['text', 'optional'],
    remark: ['text', 'optional'],
  }).execute();
  await uniqueAmongLive(db, 'customers', 'name');

  await table(db, 'sites', {
    ...owned,
    name: ['text', 'required'],
    code: ['text', 'required'],
    type: ['text', 'required'],
    districtId: ['text', { references: 'districts', optional: true }],
    longitude: ['double precision', 'required'],
    latitude: ['double precision', 'required'],
    location: ['text', 'optional'],
    timeZone: ['text', 'required'],
    status: ['text', 'required'],
    priority: ['text', 'required'],
    contactName: ['text', 'optional'],
    contactPhone: ['text', 'optional'],
    customerId: ['text', { references: 'customers', optional: true }],
    fsuBrand: ['text', 'optional'],
    secondApproval: ['integer', 'flag'],
    remark: ['text', 'optional'],
  }).execute();
  await uniqueAmongLive(db, 'sites', 'code');
  await index(db, 'sites', 'districtId').execute();
  await index(db, 'sites', 'customerId').execute();
  await liveByAge(db, 'sites');

  await table(db, 'cabinets', {
    ...owned,
    name: ['text', 'required'],
    code: ['text', 'required'],
    siteId: ['text', { references: 'sites' }],
    manufacturer: ['text', 'optional'],
    contactName: ['text', 'optional'],
    phone: ['text', 'optional'],
    address: ['text', 'optional'],
    remark: ['text', 'optional'],
  }).execute();
  await uniqueAmongLive(db, 'cabinets', 'code');
  await index(db, 'cabinets', 'siteId').execute();
  await index(db, 'cabinets', 'createdAt').execute();
}
