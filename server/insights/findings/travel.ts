import { sql } from 'kysely';
import { metresBetween } from '../../contract/positions.ts';
import type { Core } from '../../core.ts';
import { isOneOf } from '../../db/expressions.ts';
import { breather } from '../../system/pacing.ts';
import { clustersOf, HOUR_MS } from '../days.ts';
import type { Sighting } from './evidence.ts';
import { wallTime } from './openings.ts';

const NEAREST_KM = 5;
const FASTEST_KMH = 150;
/** Each of the two locks' clocks may be half a minute out. */
const LEEWAY_MS = 60_000;
/** Openings further apart than this are not compared. */
const REACH_MS = 12 * HOUR_MS;

/** What must be at the door: a key, or somebody's phone. Whoever unlocks remotely is not. */
const BEARER = sql<string>`case when method = 'key' then 'key ' || "keyNo"
  when method in ('bluetooth', 'scan') then 'phone ' || "userId" end`;

const WAITING = sql`(select "recordId" from unexamined_openings)`;

const before = <Value>(column: string) =>
  sql<Value>`lag(${sql.ref(column)}) over (partition by ${BEARER} order by "openedAt", id)`;

/** Each time that a bearer's next opening was at another site, where one of the two has yet to be examined. */
function movesBetween({ reads, slowReads }: Core, from: number, to: number) {
  const stops = reads
    .selectFrom('open_records')
    .select(['id', 'siteId', BEARER.as('bearer')])
    .select([before<string>('id').as('lastId'), before<string>('siteId').as('lastSiteId')])
    .select(before<number>('openedAt').as('lastAt'))
    .where('openedAt', '>=', from)
    .where('openedAt', '<=', to)
    .where(BEARER, 'is not', null)
    // A time that had to be corrected may be no more than the time of receipt.
    .where('clockWrong', '=', 0)
    .where(isOneOf('type', ['unlock']))
    .where('deletedAt', 'is', null);
  return slowReads.all(
    reads
      .selectFrom(stops.as('stops'))
      .innerJoin('open_records as record', 'record.id', 'stops.id')
      .innerJoin('locks', 'locks.id', 'record.lockId')
      .innerJoin('sites', 'sites.id', 'stops.siteId')
      .innerJoin('sites as left_site', 'left_site.id', 'stops.lastSiteId')
      .select(['stops.id', 'sites.id as siteId', 'bearer', 'lastId', 'lastSiteId', 'lastAt'])
      .select(['lockId', 'deviceNo', 'openedAt', 'userId', 'keyId', 'method', 'sites.timeZone'])
      .select(['sites.longitude', 'sites.latitude'])
      .select(['left_site.longitude as lastLongitude', 'left_site.latitude as lastLatitude'])
      .whereRef('stops.siteId', '!=', 'stops.lastSiteId')
      .where(sql<boolean>`(stops.id in ${WAITING} or stops."lastId" in ${WAITING})`),
  );
}

/** Compares each opening with its bearer's one before and one after, since either may have come first. */
export async function impossibleJourneys(core: Core, fresh: { id: string; openedAt: number }[]) {
  const freshIds = new Set(fresh.map(({ id }) => id));
  const times = fresh.map(({ openedAt }) => openedAt);
  const sightings: Sighting<'travel'>[] = [];
  const breathe = breather();
  for (const [first, last] of clustersOf(times, REACH_MS)) {
    for (const move of await movesBetween(core, first - REACH_MS, last + REACH_MS)) {
      await breathe();
      const {
        id: recordId,
        siteId,
        lockId: deviceId,
        deviceNo,
        openedAt: at,
        userId,
        keyId,
      } = move;
      if (!freshIds.has(recordId) && !freshIds.has(move.lastId)) continue;
      const left: [number, number] = [move.lastLongitude, move.lastLatitude];
      const km = metresBetween(left, [move.longitude, move.latitude]) / 1000;
      const apartMs = at - move.lastAt;
      if (km < NEAREST_KM || km <= (FASTEST_KMH * (apartMs + LEEWAY_MS)) / HOUR_MS) continue;
      sightings.push({
        rule: 'travel',
        key: `${move.bearer} ${siteId} ${wallTime(move.timeZone, at).day}`,
        ...{ siteId, deviceId, deviceNo, at, userId, keyId, recordId },
        ...{ otherRecordId: move.lastId, otherSiteId: move.lastSiteId },
        evidence: {
          km: Number(km.toFixed(1)),
          apartS: Math.round(apartMs / 1000),
          by: move.method === 'key' ? 'key' : 'phone',
        },
      });
    }
  }
  return sightings;
}
