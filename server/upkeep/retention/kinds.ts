import { sql } from 'kysely';
import type { SectionName } from '../../contract/statistics.ts';
import { type Condition, isOneOf } from '../../db/expressions.ts';
import type { Db } from '../../db/tables.ts';
import type { TableName } from '../../sync/carried-tables.ts';

/** How one table's rows grow old. */
export interface Ageing {
  table: TableName;
  resource?: string;
  /** The indexed time that a row goes by. */
  column: string;
  /** What else must be so of it. */
  when?(end: number): Condition;
  /** The statistics that count it at `column`. */
  counted?: SectionName;
  /** Removes what is part of these rows. */
  parts?(db: Db, ids: string[]): Promise<unknown>;
}

const receivedBefore = (end: number): Condition => sql`"receivedAt" < ${end}`;
const withoutFaces = (db: Db, ids: string[]) =>
  db
    .deleteFrom('images')
    .where(
      isOneOf(
        'key',
        ids.map((id) => `face/${id}`),
      ),
    )
    .execute();

/** `flaggedSince` are openings that later entries of the journal still speak of. */
export const doorRecords = (flaggedSince: string[]): Ageing[] => [
  {
    ...{ table: 'open_records', resource: 'open-records', column: 'openedAt', counted: 'openings' },
    when: (end) => sql`(${receivedBefore(end)} and not ${isOneOf('id', flaggedSince)})`,
    parts: (db, ids) => db.deleteFrom('explanations').where(isOneOf('recordId', ids)).execute(),
  },
  { table: 'refusals', resource: 'refusals', column: 'at', when: receivedBefore },
  { table: 'commands', resource: 'commands', column: 'sentAt', parts: withoutFaces },
  { table: 'late_events', resource: 'late-events', column: 'happenedAt', when: receivedBefore },
  { table: 'passes', column: 'notAfter' },
  { table: 'findings', resource: 'findings', column: 'at', when: () => sql`holds = 0` },
];

/** A row stays as long as its entry, because erasure finds a person's entries by it. */
export const OPERATIONS: Ageing = {
  ...{ table: 'operations', resource: 'operations', column: 'at' },
  when: () => sql`not exists (select 1 from journal
    where journal.stream = operations.stream and journal.position = operations.position)`,
  parts: (db, ids) =>
    db.deleteFrom('operation_people').where(isOneOf('operationId', ids)).execute(),
};

export const ALARMS: Ageing = {
  ...{ table: 'alarms', resource: 'alarms', column: 'firstRaisedAt', counted: 'alarms' },
  when: (end) => sql`(status = 'lifted' and "liftedAt" < ${end})`,
  parts: (db, ids) => db.deleteFrom('deliveries').where(isOneOf('alarmId', ids)).execute(),
};

export const ORDERS: Ageing = {
  ...{ table: 'work_orders', resource: 'work-orders', column: 'createdAt', counted: 'orders' },
  when: (end) => sql`(status in ('archived', 'cancelled') and "updatedAt" < ${end})`,
  async parts(db, ids) {
    const idsIn = async (table: 'sign_ins' | 'reports') =>
      (await db.selectFrom(table).select('id').where(isOneOf('orderId', ids)).execute()).map(
        ({ id }) => id,
      );
    await withoutFaces(db, await idsIn('sign_ins'));
    await db
      .deleteFrom('attachments')
      .where(isOneOf('ownerId', [...ids, ...(await idsIn('reports'))]))
      .execute();
    for (const table of ['sign_ins', 'reports', 'work_order_steps', 'work_order_crew'] as const)
      await db.deleteFrom(table).where(isOneOf('orderId', ids)).execute();
  },
};
