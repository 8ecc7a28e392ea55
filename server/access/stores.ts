import { sql } from 'kysely';
import { commands } from '../contract/resources/commands.ts';
import { openRecords } from '../contract/resources/open-records.ts';
import { personName } from '../db/expressions.ts';
import { actionInScope } from '../identity/scope.ts';
import type { ResourceStore } from '../resources/store.ts';
import { districtFilter } from '../sites/district-tree.ts';

/** History names the site that the lock was at then, and still finds it after it is deleted. */
function historyOf(table: 'commands' | 'open_records') {
  return {
    table,
    joins: [
      ['locks', 'locks.id', `${table}.lockId`],
      ['sites', 'sites.id', `${table}.siteId`],
      ['accounts', 'accounts.id', `${table}.userId`],
    ],
    columns: {
      deviceNo: 'locks.deviceNo',
      siteName: 'sites.name',
      userName: personName('accounts'),
    },
    search: ['deviceNo', 'siteName', 'userName', 'admitted', 'reason'],
    inScope: (scope) => actionInScope(scope, `${table}.siteId`, `${table}.userId`),
  } satisfies Omit<ResourceStore, 'resource'>;
}

export function commandStore(): ResourceStore {
  return { ...historyOf('commands'), resource: commands };
}

export function openRecordStore(): ResourceStore {
  const base = historyOf('open_records');
  const spanMs = sql`${sql.ref('open_records.closedAt')} - ${sql.ref('open_records.openedAt')}`;
  return {
    ...base,
    resource: openRecords,
    joins: [
      ...base.joins,
      ['districts', 'districts.id', 'sites.districtId'],
      ['commands', 'commands.id', 'open_records.commandId'],
    ],
    columns: {
      ...base.columns,
      districtId: 'sites.districtId',
      districtName: 'districts.name',
      lockName: 'locks.name',
      userPhone: 'accounts.phone',
      reason: 'commands.reason',
      admitted: 'commands.admitted',
      // Unknown rather than negative when the lock's clock went back in between.
      durationS: sql`case when ${spanMs} >= 0 then (${spanMs} + 500) / 1000 end`,
    },
    filters: districtFilter(),
    search: [...base.search, 'keyNo', 'lockName'],
  };
}
