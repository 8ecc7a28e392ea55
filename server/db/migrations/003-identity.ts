import { index, owned, type Schema, table, uniqueAmongLive } from './columns.ts';

export async function up(db: Schema) {
  await table(db, 'roles', {
    ...owned,
    name: ['text', 'required'],
    identifier: ['text', 'required'],
    dataScope: ['text', 'required'],
    marks: ['text', 'required'],
  }).execute();
  await uniqueAmongLive(db, 'roles', 'identifier');

  await table(db, 'accounts', {
    ...owned,
    username: ['text', 'required'],
    name: ['text', 'required'],
    phone: ['text', 'optional'],
    roleId: ['text', { references: 'roles' }],
    districtId: ['text', { references: 'districts', optional: true }],
    passwordHash: ['text', 'required'],
    mustChangePassword: ['integer', 'required'],
    status: ['text', 'required'],
  }).execute();
  await uniqueAmongLive(db, 'accounts', 'username');
  await table(db, 'account_sites', {
    accountId: ['text', { references: 'accounts' }],
    siteId: ['text', { references: 'sites' }],
  })
    .addPrimaryKeyConstraint('account_sites_key', ['accountId', 'siteId'])
    .execute();

  await table(db, 'sessions', {
    tokenHash: ['text', 'key'],
    accountId: ['text', { references: 'accounts' }],
    createdAt: ['bigint', 'required'],
    usedAt: ['bigint', 'required'],
  }).execute();
  await index(db, 'sessions', 'accountId').execute();
}
