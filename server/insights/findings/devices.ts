import { sql } from 'kysely';
import type { Core } from '../../core.ts';
import type { LockWatcher } from '../../devices/ingest.ts';
import { isNotRetired } from '../../devices/lock-conditions.ts';
import { DAY_MS, HOUR_MS } from '../days.ts';
import type { Sighting } from './evidence.ts';

/** A lock that is in touch fills a gap within seconds. */
const GAP_PATIENCE_MS = HOUR_MS;
const CLOCK_REMEMBERED_MS = 7 * DAY_MS;
const FLAPPING = { outages: 6, withinMs: DAY_MS };

/** The locks that are still in use, each as a sighting names it. */
export const locksInUse = ({ reads }: Core) =>
  reads
    .selectFrom('locks')
    .select(['locks.id as deviceId', 'locks.deviceNo', 'locks.siteId'])
    .$narrowType<{ siteId: string }>()
    .where('locks.deletedAt', 'is', null)
    .where('locks.siteId', 'is not', null)
    .where(isNotRetired('locks'));

export async function gaps(core: Core, now: number): Promise<Sighting<'gap'>[]> {
  const rows = await core.slowReads.all(
    locksInUse(core)
      .innerJoin('event_gaps', 'event_gaps.lockId', 'locks.id')
      .select(['fromSeq', 'toSeq', 'lost', 'noticedAt'])
      .where((eb) => eb('lost', '=', 1).or('noticedAt', '<=', now - GAP_PATIENCE_MS))
      .orderBy('noticedAt')
      .orderBy('toSeq'),
  );
  const found = new Map<string, Sighting<'gap'>>();
  for (const { fromSeq, toSeq, lost: isLost, noticedAt: at, ...device } of rows) {
    const { missing = 0, lost = 0, gaps: count = 0 } = found.get(device.deviceId)?.evidence ?? {};
    const size = toSeq - fromSeq + 1;
    const evidence = {
      missing: missing + size,
      lost: lost + isLost * size,
      gaps: count + 1,
      fromSeq,
      toSeq,
    };
    found.set(device.deviceId, { rule: 'gap', key: device.deviceId, ...device, at, evidence });
  }
  return [...found.values()];
}

/** The appliance sets a wrong clock at once, so the fault is noted as it is seen. A lock that knows it has no time has not drifted. */
export const noteClockFaults: LockWatcher = async ({ db }, heard) => {
  for (const { lockId, readings } of heard.values()) {
    const { clockWrong, timeTrusted, clockSkewS: worstS, readingsAt: at } = readings ?? {};
    if (!clockWrong || timeTrusted === 0 || !worstS || !at) continue;
    await db
      .insertInto('clock_faults')
      .values({ lockId, firstAt: at, lastAt: at, worstS, reports: 1 })
      .onConflict((conflict) =>
        conflict
          .column('lockId')
          .doUpdateSet({
            lastAt: at,
            reports: sql`clock_faults.reports + 1`,
            worstS: sql`case when abs(clock_faults."worstS") > ${Math.abs(worstS)} then clock_faults."worstS" else ${worstS} end`,
          })
          .where('clock_faults.lastAt', '!=', at),
      )
      .execute();
  }
};

export async function driftingClocks(core: Core, now: number): Promise<Sighting<'clock'>[]> {
  const rows = await core.slowReads.all(
    locksInUse(core)
      .innerJoin('clock_faults', 'clock_faults.lockId', 'locks.id')
      .leftJoin('lock_readings', 'lock_readings.lockId', 'locks.id')
      .select(['firstAt', 'lastAt', 'worstS', 'reports'])
      .select(sql<number | null>`case when "clockWrong" = 1 then "clockSkewS" end`.as('nowS')),
  );
  const since = now - CLOCK_REMEMBERED_MS;
  if (rows.some(({ lastAt }) => lastAt < since))
    await core.writes.run(({ db }) =>
      db.deleteFrom('clock_faults').where('lastAt', '<', since).execute(),
    );
  return rows
    .filter(({ lastAt }) => lastAt >= since)
    .map(({ firstAt: at, lastAt: _, worstS, reports, nowS, ...device }) => ({
      ...{ rule: 'clock', key: device.deviceId, ...device, at },
      evidence: { worstS, reports, nowS },
    }));
}

/** A device is not blamed for the outages of its gateway, its broker or the appliance. */
export async function flappingDevices({ reads, slowReads }: Core, now: number) {
  const numberIn = (table: string) =>
    sql`(select "deviceNo" from ${sql.table(table)} where id = outages."deviceId")`;
  const links = await slowReads.all(
    reads
      .selectFrom('outages')
      .select([
        'deviceId',
        'siteId',
        sql<number>`min("startedAt")`.as('at'),
        sql<number>`count(*)`.as('outages'),
      ])
      .select(
        sql<string>`coalesce(${sql.join(['locks', 'gateways', 'controllers', 'cameras'].map(numberIn))})`.as(
          'deviceNo',
        ),
      )
      .where('startedAt', '>', now - FLAPPING.withinMs)
      .where(sql`"startedAt"`, '<=', now)
      .where('cause', 'in', ['link', 'overslept'])
      .groupBy(['siteId', 'deviceId'])
      .having(sql`count(*)`, '>=', FLAPPING.outages),
  );
  const alarms = await slowReads.all(
    reads
      .selectFrom('alarms')
      .select(['id', 'deviceId', 'deviceNo', 'siteId', 'type', 'count', 'raisesSince'])
      .where('status', 'in', ['pending', 'accessed', 'transferred', 'repairing'])
      .where('flapsUntil', 'is not', null)
      .where('type', '!=', 'offline'),
  );
  return [
    ...links.map(
      ({ outages, ...device }): Sighting<'flapping'> => ({
        ...{ rule: 'flapping', key: device.deviceId, ...device },
        evidence: { outages },
      }),
    ),
    ...alarms.map(
      ({ id, type, count, raisesSince, ...device }): Sighting<'flapping'> => ({
        ...{ rule: 'flapping', key: id, ...device, at: raisesSince },
        evidence: { alarm: type, raises: count },
      }),
    ),
  ];
}
