import { alike, index, links, owned, type Schema, table, uniqueAmongLive } from './columns.ts';

export async function up(db: Schema) {
  await table(db, 'work_orders', {
    ...owned,
    ...alike('text', 'required', 'number status type source'),
    ...alike('text', 'optional', 'deviceType remark askedReason result opinion reviewerId'),
    ...alike('bigint', 'required', 'startsAt endsAt'),
    ...alike('bigint', 'optional', 'askedUntil completedAt reviewedAt withdrawsAt'),
    ...alike('integer', 'flag', 'emergency returned leftOpen'),
    siteId: ['text', { references: 'sites' }],
    lockId: ['text', { references: 'locks', optional: true }],
    leadId: ['text', { references: 'accounts', optional: true }],
    taskId: ['text', { references: 'tasks', optional: true }],
  }).execute();
  await uniqueAmongLive(db, 'work_orders', 'number');
  for (const column of ['createdAt', 'leadId', 'taskId'])
    await index(db, 'work_orders', column).execute();
  for (const column of ['siteId', 'status', 'type', 'source'])
    await index(db, 'work_orders', column, 'createdAt').execute();
  await index(db, 'work_orders', 'status', 'endsAt').execute();
  await index(db, 'work_orders', 'withdrawsAt').where('withdrawsAt', 'is not', null).execute();
  await links(db, 'work_order_crew', { orderId: 'work_orders', userId: 'accounts' });
  await index(db, 'work_order_crew', 'userId').execute();
  await db.schema.alterTable('tasks').addColumn('orderId', 'text').execute();

  await table(db, 'work_order_steps', {
    id: ['text', 'key'],
    orderId: ['text', { references: 'work_orders' }],
    place: ['integer', 'required'],
    at: ['bigint', 'required'],
    action: ['text', 'required'],
    ...alike('text', 'optional', 'userId note'),
    until: ['bigint', 'optional'],
  }).execute();
  await index(db, 'work_order_steps', 'orderId', 'place').execute();

  await table(db, 'sign_ins', {
    ...owned,
    orderId: ['text', { references: 'work_orders' }],
    siteId: ['text', { references: 'sites' }],
    userId: ['text', { references: 'accounts' }],
    lockId: ['text', { references: 'locks', optional: true }],
    position: ['text', 'required'],
    ...alike('text', 'optional', 'place photoHash remark'),
    ...alike('double precision', 'optional', 'offSiteM longitude latitude accuracyM'),
    leftAt: ['bigint', 'optional'],
  }).execute();
  for (const column of ['createdAt', 'orderId', 'userId'])
    await index(db, 'sign_ins', column).execute();
  await index(db, 'sign_ins', 'siteId', 'leftAt').execute();

  await table(db, 'reports', {
    ...owned,
    ...alike('text', 'required', 'number type content status'),
    ...alike('text', 'optional', 'contact opinion processorId'),
    siteId: ['text', { references: 'sites' }],
    orderId: ['text', { references: 'work_orders', optional: true }],
    processedAt: ['bigint', 'optional'],
  }).execute();
  await uniqueAmongLive(db, 'reports', 'number');
  for (const column of ['createdAt', 'siteId', 'orderId'])
    await index(db, 'reports', column).execute();
}
