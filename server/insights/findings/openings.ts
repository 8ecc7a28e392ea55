import { sql } from 'kysely';
import { windowsOf } from '../../access/deciding/hours.ts';
import type { Config } from '../../contract/settings.ts';
import type { Core } from '../../core.ts';
import { flagOf, isOneOf } from '../../db/expressions.ts';
import { isServing } from '../../devices/lock-conditions.ts';
import { isoTime } from '../../system/iso-time.ts';
import { zoneNamed } from '../../system/zone.ts';
import type { Sighting } from './evidence.ts';

/** Somebody leaving, or a break-in, which is an alarm already. */
const NOT_ENTRIES = ['exit', 'by-hand', 'forced', 'unexplained'];

/** A lock's clock may be a little out, and so may the moment at which somebody arrives. */
const LEEWAY_MS = 60_000;

const coveredBy = (table: 'work_orders' | 'applications') => sql`exists (
  select 1 from ${sql.table(table)} as cover join tasks as granted on granted.id = cover."taskId"
  where cover."siteId" = open_records."siteId"
    and open_records."openedAt" between granted."startsAt" - ${LEEWAY_MS} and granted."endsAt" + ${LEEWAY_MS}
    and (granted."endedAt" is null or open_records."openedAt" <= granted."endedAt" + ${LEEWAY_MS}))`;

export type Opening = Awaited<ReturnType<typeof openingsNamed>>[number];

export function openingsNamed({ reads, slowReads }: Core, ids: string[]) {
  return slowReads.all(
    reads
      .selectFrom('open_records')
      .innerJoin('locks', 'locks.id', 'open_records.lockId')
      .innerJoin('sites', 'sites.id', 'open_records.siteId')
      .leftJoin('tasks', 'tasks.id', 'open_records.taskId')
      .select(['open_records.id', 'open_records.siteId', 'open_records.lockId', 'locks.deviceNo'])
      .select(['openedAt', 'open_records.type', 'method', 'keyNo', 'keyId', 'userId'])
      .select(['sites.type as siteType', 'sites.priority', 'sites.timeZone'])
      .select([
        flagOf(sql`${coveredBy('work_orders')} or ${coveredBy('applications')}`).as('isCovered'),
        flagOf(sql`tasks.hours is not null and illegal = 0`).as('isScheduled'),
        flagOf(sql`${isServing} and coalesce(locks."acceptedAt", 0) <= "openedAt"`).as(
          'wasServing',
        ),
      ])
      .where(isOneOf('open_records.id', ids))
      .where('open_records.deletedAt', 'is', null),
  );
}

const NEEDS_ORDER: Record<Config['ordersExpected'], (opening: Opening) => boolean> = {
  all: () => true,
  rooms: ({ siteType }) => siteType === 'server-room',
  priority: ({ priority }) => priority !== 'normal',
  none: () => false,
};

export function wallTime(timeZone: string, instant: number) {
  const shown = isoTime(instant + zoneNamed(timeZone).offsetAt(instant));
  return { day: shown.slice(0, 10), time: shown.slice(11, 16) };
}

/** One person's openings at one site on one day share a key, and so a finding. */
export function unaccountedFor(
  opening: Opening,
  { ordersExpected, usualHours }: Config,
): Sighting[] {
  const { id: recordId, siteId, lockId, deviceNo, openedAt: at, userId, keyId, keyNo } = opening;
  if (opening.isCovered || !opening.wasServing || NOT_ENTRIES.includes(opening.type)) return [];
  const { day, time } = wallTime(opening.timeZone, at);
  const key = `${siteId} ${userId ?? keyNo ?? ''} ${day}`;
  const about = { key, siteId, deviceId: lockId, deviceNo, at, userId, keyId, recordId };
  const evidence = { count: 1, day, first: time, last: time };
  const sightings: Sighting[] = [];
  if (NEEDS_ORDER[ordersExpected](opening))
    sightings.push({ rule: 'no-order', ...about, evidence });
  if (!opening.isScheduled && windowsOf(usualHours, opening.timeZone, at, at + 1).length === 0)
    sightings.push({
      rule: 'unusual-hour',
      ...about,
      evidence: { ...evidence, usual: usualHours },
    });
  return sightings;
}
