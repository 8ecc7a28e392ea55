import { sql } from 'kysely';
import { metresBetween } from '../../contract/positions.ts';
import type { Core } from '../../core.ts';
import { isOneOf } from '../../db/expressions.ts';
import { clustersOf, HOUR_MS } from '../days.ts';
import type { Sighting } from './evidence.ts';
import { type Opening, wallTime } from './openings.ts';

const NEAREST_KM = 5;
const FASTEST_KMH = 150;
/** Each of the two locks' clocks may be half a minute out. */
const LEEWAY_MS = 60_000;
/** Openings further apart than this are not compared. */
const REACH_MS = 12 * HOUR_MS;

/** What must be at the door: a key, or somebody's phone. Whoever unlocks remotely is not. */
const BEARER = sql<string>`case when method = 'key' then 'key ' || "keyNo"
  when method in ('bluetooth', 'scan') then 'phone ' || "userId" end`;

function bearerOf({ method, keyNo, userId }: Opening): string[] {
  if (method === 'key') return keyNo ? [`key ${keyNo}`] : [];
  return userId && (method === 'bluetooth' || method === 'scan') ? [`phone ${userId}`] : [];
}

/** Compares each opening with its bearer's one before and one after, since either may have come first. */
export async function impossibleJourneys({ reads, slowReads }: Core, fresh: Opening[]) {
  const borne = fresh.filter((opening) => bearerOf(opening).length > 0);
  const freshIds = new Set(borne.map(({ id }) => id));
  const sightings: Sighting<'travel'>[] = [];
  for (const [first, last] of clustersOf(
    borne.map(({ openedAt }) => openedAt),
    REACH_MS,
  )) {
    const stops = await slowReads.all(
      reads
        .selectFrom('open_records')
        .innerJoin('locks', 'locks.id', 'open_records.lockId')
        .innerJoin('sites', 'sites.id', 'open_records.siteId')
        .select(['open_records.id', 'open_records.siteId', 'lockId', 'deviceNo', 'openedAt'])
        .select(['userId', 'keyId', 'method', BEARER.as('bearer')])
        .select(['sites.longitude', 'sites.latitude', 'timeZone'])
        .where('openedAt', '>=', first - REACH_MS)
        .where('openedAt', '<=', last + REACH_MS)
        .where(BEARER, 'in', [...new Set(borne.flatMap(bearerOf))])
        // A time that had to be corrected may be no more than the time of receipt.
        .where('clockWrong', '=', 0)
        .where(isOneOf('open_records.type', ['unlock']))
        .where('open_records.deletedAt', 'is', null)
        .orderBy('bearer')
        .orderBy('openedAt'),
    );
    for (const [place, stop] of stops.entries()) {
      const before = stops[place - 1];
      if (before?.bearer !== stop.bearer || !(freshIds.has(stop.id) || freshIds.has(before.id)))
        continue;
      const km =
        metresBetween([before.longitude, before.latitude], [stop.longitude, stop.latitude]) / 1000;
      const apartMs = stop.openedAt - before.openedAt;
      if (km < NEAREST_KM || km <= (FASTEST_KMH * (apartMs + LEEWAY_MS)) / HOUR_MS) continue;
      const {
        id: recordId,
        siteId,
        lockId: deviceId,
        deviceNo,
        openedAt: at,
        userId,
        keyId,
      } = stop;
      sightings.push({
        rule: 'travel',
        key: `${stop.bearer} ${siteId} ${wallTime(stop.timeZone, at).day}`,
        ...{ siteId, deviceId, deviceNo, at, userId, keyId, recordId },
        ...{ otherRecordId: before.id, otherSiteId: before.siteId },
        evidence: {
          km: Number(km.toFixed(1)),
          apartS: Math.round(apartMs / 1000),
          by: stop.method === 'key' ? 'key' : 'phone',
        },
      });
    }
  }
  return sightings;
}
