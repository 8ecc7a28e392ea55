import { sql } from 'kysely';
import { LATE_MS } from '../contract/access.ts';
import { lateEvents, outages } from '../contract/resources/offline.ts';
import type { Core } from '../core.ts';
import { bulkWriter } from '../db/bulk-write.ts';
import { flagOf, isOneOf } from '../db/expressions.ts';
import { newId } from '../db/ids.ts';
import type { Tables } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { siteInScope } from '../identity/scope.ts';
import type { Entry } from '../journal/entries.ts';
import type { ResourceStore } from '../resources/store.ts';
import { PLACE_FILTERS, placeFilters } from '../sites/district-tree.ts';
import { ofLockOrGateway } from './diagnostic-stores.ts';
import { isServing } from './lock-conditions.ts';

const insertOutages = bulkWriter('outages');
const insertLate = bulkWriter('late_events');

export const LINK_ENTRIES = [
  'lock.online',
  'lock.offline',
  'gateway.online',
  'gateway.offline',
  'controller.online',
  'controller.offline',
  'camera.online',
  'camera.offline',
] as const;

/** The resources whose rows can be online. */
export const LINKED = ['locks', 'gateways', 'controllers', 'cameras'];

export function linkedDevice({ body }: Entry<(typeof LINK_ENTRIES)[number]>) {
  if ('lockId' in body) return { deviceId: body.lockId, deviceKind: 'lock' } as const;
  if ('gatewayId' in body) return { deviceId: body.gatewayId, deviceKind: 'gateway' } as const;
  if ('cameraId' in body) return { deviceId: body.cameraId, deviceKind: 'camera' } as const;
  return { deviceId: body.controllerId, deviceKind: 'controller' } as const;
}

/** Which of these devices should be online. */
export async function expectedOnline(tx: Tx, ids: string[]) {
  const among = (table: 'locks' | 'gateways' | 'controllers' | 'cameras') =>
    tx.db.selectFrom(table).select('id').where(isOneOf('id', ids)).where('deletedAt', 'is', null);
  const rows = await among('locks')
    .where(isServing)
    .where('passive', '=', 0)
    .union(among('gateways').where('status', '=', 'activated'))
    .union(among('controllers').where('status', '=', 'activated'))
    .union(among('cameras').where('status', '=', 'activated'))
    .execute();
  return new Set(rows.map(({ id }) => id));
}

/** Keeps each spell in which a device that should have been online was not, and the events that came late. */
export function recordOutages({ journal, changes, nodeId, clock }: Core) {
  const end = async (tx: Tx, deviceIds: string[], endedAt: number) => {
    if (deviceIds.length === 0) return;
    const ended = await tx.db
      .updateTable('outages')
      .set((eb) => ({ endedAt, revision: eb('revision', '+', 1) }))
      .where(isOneOf('deviceId', deviceIds))
      .where('endedAt', 'is', null)
      .returning('id')
      .execute();
    changes.changed(
      tx,
      outages.name,
      ended.map(({ id }) => id),
    );
  };

  journal.on(LINK_ENTRIES, async (tx, entries) => {
    const idOf = (entry: (typeof entries)[number]) => linkedDevice(entry).deviceId;
    const returned = entries.filter(({ body }) => !('cause' in body));
    await end(tx, returned.map(idOf), returned[0]?.at ?? 0);
    if (returned.length === entries.length) return;

    const expected = await expectedOnline(tx, entries.map(idOf));
    const begun: Tables['outages'][] = [];
    const ongoing = new Map<string, Tables['outages']>();
    for (const entry of entries) {
      const { at, body } = entry;
      const deviceId = idOf(entry);
      const earlier = ongoing.get(deviceId);
      if (earlier) earlier.endedAt ??= at;
      if (!('cause' in body) || !expected.has(deviceId)) continue;
      const { siteId, cause, lastHeardAt } = body;
      const outage = {
        id: newId(),
        nodeId,
        revision: 1,
        deletedAt: null,
        deviceId,
        siteId,
        cause,
        lastHeardAt,
        startedAt: at,
        endedAt: null,
      };
      begun.push(outage);
      ongoing.set(deviceId, outage);
    }
    await insertOutages(tx.db, begun);
    changes.changed(
      tx,
      outages.name,
      begun.map(({ id }) => id),
    );
  });

  journal.on(['row.updated', 'row.deleted'], async (tx, entries) => {
    const ids = entries
      .filter(({ body }) => LINKED.includes(body.resource))
      .map(({ body }) => body.id);
    if (ids.length === 0) return;
    const expected = await expectedOnline(tx, ids);
    await end(
      tx,
      ids.filter((id) => !expected.has(id)),
      clock.now(),
    );
  });

  journal.on('lock.event', async (tx, entries) => {
    const late: Tables['late_events'][] = [];
    for (const { at, body } of entries) {
      const { lockId, siteId, event, correctedTs: happenedAt = event.ts, via } = body;
      if (at - happenedAt <= LATE_MS) continue;
      const { epoch, seq, type } = event;
      const carried = { via: via?.kind ?? 'lock', carrierNo: via?.deviceNo ?? null };
      late.push({
        id: newId(),
        lockId,
        siteId,
        epoch,
        seq,
        type,
        happenedAt,
        receivedAt: at,
        ...carried,
      });
    }
    if (late.length === 0) return;
    await insertLate(tx.db, late);
    changes.changed(
      tx,
      lateEvents.name,
      late.map(({ id }) => id),
    );
  });
}

export function outageStore({ clock }: Core): ResourceStore {
  const base = ofLockOrGateway('outages');
  const until = () => sql`coalesce(outages."endedAt", ${clock.now()})`;
  return {
    ...base,
    resource: outages,
    history: 'startedAt',
    /** Only the part of each that lies within the times asked for. */
    summed(filters) {
      const bound = (operator: string) =>
        Date.parse(
          String(
            filters.find((one) => one.property === 'during' && one.operator === operator)?.value,
          ),
        );
      const [from, to] = [bound('>=') || 0, bound('<') || Number.MAX_SAFE_INTEGER];
      return sql`(case when ${until()} < ${to} then ${until()} else ${to} end
        - case when outages."startedAt" > ${from} then outages."startedAt" else ${from} end) / 1000.0`;
    },
    filters: {
      ...placeFilters('outages'),
      ongoing: (value) => sql`outages."endedAt" is ${sql.raw(value === 'true' ? '' : 'not')} null`,
      during: (time, operator) =>
        operator === '<'
          ? sql`outages."startedAt" < ${Date.parse(time)}`
          : sql`${until()} >= ${Date.parse(time)}`,
    },
    joins: [
      ...base.joins,
      ['districts', 'districts.id', 'sites.districtId'],
      ['controllers', 'controllers.id', 'outages.deviceId'],
      ['cameras', 'cameras.id', 'outages.deviceId'],
    ],
    columns: {
      ...base.columns,
      device: sql`coalesce(${base.columns.device}, controllers."deviceNo", cameras."deviceNo")`,
      ...PLACE_FILTERS,
      districtId: 'sites.districtId',
      districtName: 'districts.name',
      during: 'outages.startedAt',
      controllerId: 'controllers.id',
      controllerNo: 'controllers.deviceNo',
      cameraId: 'cameras.id',
      cameraNo: 'cameras.deviceNo',
      ongoing: flagOf(sql`outages."endedAt" is null`),
      durationS: () => sql`cast((${until()} - outages."startedAt") / 1000 as integer)`,
      lateCount: () => sql`case when locks.id is not null then (select count(*) from late_events
        where "lockId" = locks.id
        and "happenedAt" between coalesce(outages."lastHeardAt", outages."startedAt") and ${until()}) end`,
    },
  };
}

export function lateEventStore(): ResourceStore {
  return {
    resource: lateEvents,
    table: 'late_events',
    history: 'happenedAt',
    local: true,
    joins: [
      ['locks', 'locks.id', 'late_events.lockId'],
      ['sites', 'sites.id', 'late_events.siteId'],
    ],
    columns: {
      deviceNo: 'locks.deviceNo',
      siteName: 'sites.name',
      delayS: sql`(late_events."receivedAt" - late_events."happenedAt") / 1000`,
    },
    search: ['deviceNo', 'siteName', 'carrierNo'],
    inScope: (scope) => siteInScope(scope, 'late_events.siteId'),
  };
}
