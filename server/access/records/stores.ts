import { sql } from 'kysely';
import { LATE_MS } from '../../contract/access.ts';
import { commands } from '../../contract/resources/commands.ts';
import { openRecords } from '../../contract/resources/open-records.ts';
import { refusals } from '../../contract/resources/refusals.ts';
import type { Core } from '../../core.ts';
import { anyOf, type Condition, flagOf, often, personName } from '../../db/expressions.ts';
import { actionInScope } from '../../identity/scope.ts';
import { hasOneOfItsValues, namesOneOf } from '../../resources/matching.ts';
import type { Matches, ResourceStore } from '../../resources/store.ts';
import { PLACE_FILTERS, placeFilters } from '../../sites/district-tree.ts';
import { EARLIEST_CREDIBLE } from '../../system/time-trust.ts';
import { hourOfDay } from './hour-of-day.ts';

/** History names the site that the lock was at then, and still finds it after it is deleted. */
function historyOf(table: 'commands' | 'open_records' | 'refusals') {
  return {
    table,
    joins: [
      ['locks', 'locks.id', `${table}.lockId`],
      ['sites', 'sites.id', `${table}.siteId`],
      ['districts', 'districts.id', 'sites.districtId'],
      ['accounts', 'accounts.id', `${table}.userId`],
      ['tasks', 'tasks.id', `${table}.taskId`],
    ],
    columns: {
      deviceNo: 'locks.deviceNo',
      lockName: 'locks.name',
      lockType: 'locks.type',
      siteName: 'sites.name',
      districtId: 'sites.districtId',
      districtName: 'districts.name',
      userName: personName('accounts'),
      taskName: 'tasks.name',
    },
    filters: placeFilters(table),
    inScope: (scope) => actionInScope(scope, `${table}.siteId`, `${table}.userId`),
  } satisfies Omit<ResourceStore, 'resource' | 'search'>;
}

/** Each through an index, since reading millions of rows for a search takes half a minute. */
const byNames = (table: string, matches: Matches, ...ofLock: string[]) => [
  namesOneOf(`${table}.lockId`, 'locks', matches('deviceNo', ...ofLock)),
  namesOneOf(`${table}.siteId`, 'sites', matches('siteName')),
  namesOneOf(`${table}.userId`, 'accounts', matches('userName')),
];

/** Said twice, because SQLite uses a partial index only where it sees that index's own condition. */
const mostly =
  (column: string, usual: string) =>
  (value: string): Condition =>
    value === usual
      ? sql`${sql.ref(column)} = ${sql.lit(usual)}`
      : sql`${sql.ref(column)} != ${sql.lit(usual)} and ${sql.ref(column)} = ${value}`;

const APPROVER: ResourceStore['joins'][number] = [
  'accounts as approver',
  'approver.id',
  'commands.approverId',
];
const OF_COMMAND = {
  approverName: personName('approver'),
  hasPhoto: flagOf(sql`commands."photoHash" is not null`),
};

export function commandStore(): ResourceStore {
  const base = historyOf('commands');
  return {
    ...base,
    resource: commands,
    joins: [...base.joins, APPROVER],
    columns: { ...base.columns, ...OF_COMMAND, dialect: 'locks.dialect' },
    history: 'sentAt',
    search: (matches) => anyOf([...byNames('commands', matches), matches('admitted', 'reason')]),
  };
}

export function refusalStore(): ResourceStore {
  return {
    ...historyOf('refusals'),
    resource: refusals,
    history: 'at',
    search: (matches) => anyOf([...byNames('refusals', matches), matches('keyNo')]),
  };
}

const IS_EXPLAINED = sql`exists (select 1 from explanations where "recordId" = open_records.id)`;

export function openRecordStore({ config, clock }: Core): ResourceStore {
  const base = historyOf('open_records');
  const spanMs = sql`${sql.ref('open_records.closedAt')} - ${sql.ref('open_records.openedAt')}`;
  return {
    ...base,
    resource: openRecords,
    history: 'openedAt',
    joins: [...base.joins, ['commands', 'commands.id', 'open_records.commandId'], APPROVER],
    columns: {
      ...base.columns,
      ...OF_COMMAND,
      ...PLACE_FILTERS,
      methodless: flagOf(sql`open_records.method is null`),
      hour: () =>
        hourOfDay('open_records.openedAt', config.timeZone, EARLIEST_CREDIBLE, clock.now()),
      userPhone: 'accounts.phone',
      reason: 'commands.reason',
      admitted: 'commands.admitted',
      explained: flagOf(IS_EXPLAINED),
      late: flagOf(sql`open_records."receivedAt" - open_records."openedAt" > ${sql.lit(LATE_MS)}`),
      // Unknown rather than negative when the lock's clock went back in between.
      durationS: sql`case when ${spanMs} >= 0 then (${spanMs} + 500) / 1000 end`,
    },
    filters: {
      ...base.filters,
      type: mostly('open_records.type', 'unlock'),
      status: mostly('open_records.status', 'closed'),
      method: (value) => often(sql`open_records.method = ${value}`),
      explained: (value) =>
        value === 'true'
          ? sql`open_records.id in (select "recordId" from explanations)`
          : sql`not ${IS_EXPLAINED}`,
    },
    search: (matches) =>
      anyOf([
        ...byNames('open_records', matches, 'lockName'),
        namesOneOf('open_records.commandId', 'commands', matches('admitted', 'reason')),
        hasOneOfItsValues('open_records', 'keyNo', matches('keyNo')),
      ]),
  };
}
