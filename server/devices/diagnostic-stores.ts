import { sql } from 'kysely';
import { eventGaps, setAsideMessages } from '../contract/resources/diagnostics.ts';
import { siteInScope } from '../identity/scope.ts';
import type { ResourceStore } from '../resources/store.ts';

function aboutLock(table: 'set_aside_messages' | 'event_gaps', siteColumn: string) {
  return {
    table,
    local: true,
    joins: [
      ['locks', 'locks.id', `${table}.lockId`],
      ['sites', 'sites.id', siteColumn],
    ],
    columns: { deviceNo: 'locks.deviceNo', siteId: siteColumn, siteName: 'sites.name' },
    search: ['deviceNo', 'siteName'],
    inScope: (scope) => siteInScope(scope, siteColumn),
  } satisfies Omit<ResourceStore, 'resource'>;
}

export function setAsideStore(): ResourceStore {
  const base = aboutLock('set_aside_messages', 'set_aside_messages.siteId');
  return {
    ...base,
    resource: setAsideMessages,
    joins: [...base.joins, ['lock_states', 'lock_states.lockId', 'locks.id']],
    columns: { ...base.columns, lockTotal: 'lock_states.setAsideCount' },
    search: [...base.search, 'topic', 'payload'],
  };
}

export function gapStore(): ResourceStore {
  const base = aboutLock('event_gaps', 'locks.siteId');
  const count = sql`(${sql.ref('event_gaps.toSeq')} - ${sql.ref('event_gaps.fromSeq')} + 1)`;
  return { ...base, resource: eventGaps, columns: { ...base.columns, count } };
}
