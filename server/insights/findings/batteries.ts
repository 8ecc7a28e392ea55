import { sql } from 'kysely';
import type { Core } from '../../core.ts';
import { bulkWriter } from '../../db/bulk-write.ts';
import { jsonNumber } from '../../db/expressions.ts';
import { readHistory } from '../../equipment/readings/history.ts';
import { isoTime } from '../../system/iso-time.ts';
import { inParts } from '../../system/pacing.ts';
import { DAY_MS, HOUR_MS } from '../days.ts';
import { locksInUse } from './devices.ts';
import type { Evidences, Sighting } from './evidence.ts';

interface Level {
  at: number;
  percent: number;
}

/** How far back and ahead to look, and the shortest fall that is believed. */
const LOCK = { backMs: 30 * DAY_MS, aheadMs: 30 * DAY_MS, shortestMs: 3 * DAY_MS };
const SITE = { backMs: HOUR_MS, aheadMs: 8 * HOUR_MS, shortestMs: 10 * 60_000 };

const FEWEST_LEVELS = 4;
const SMALLEST_FALL = 3;
/** A rise of more points than this is a new or a charged battery. */
const RENEWED_BY = 10;
/** Below this share of their variance along a straight line, levels are only wandering. */
const STRAIGHTNESS = 0.7;
const LEVELS_PER_COMMIT = 500;

const insertLevels = bulkWriter('battery_levels');

/** A least-squares line through the levels since the last renewal, oldest first. Undefined unless it soon reaches zero. */
function forecast(all: Level[], limits: typeof LOCK): Evidences['battery'] | undefined {
  const renewed = all.findLastIndex(
    ({ percent }, place) => percent - (all[place - 1]?.percent ?? percent) > RENEWED_BY,
  );
  const levels = all.slice(Math.max(0, renewed));
  const [first, last] = [levels[0], levels.at(-1)];
  if (!first || !last || levels.length < FEWEST_LEVELS) return undefined;
  const overMs = last.at - first.at;
  if (overMs < limits.shortestMs || first.percent - last.percent < SMALLEST_FALL) return undefined;

  const mean = (of: (level: Level) => number) =>
    levels.reduce((sum, level) => sum + of(level), 0) / levels.length;
  const [time, percent] = [mean(({ at }) => at), mean((level) => level.percent)];
  const covariance = mean((level) => (level.at - time) * (level.percent - percent));
  const slope = covariance / mean(({ at }) => (at - time) ** 2);
  const straightness = (slope * covariance) / mean((level) => (level.percent - percent) ** 2);
  const leftMs = last.percent / -slope;
  if (slope >= 0 || straightness < STRAIGHTNESS || leftMs > limits.aheadMs) return undefined;
  // No finer than the forecast is, so that it does not change at every look.
  const stepS = limits === LOCK ? DAY_MS / 1000 : 300;
  const roughly = (spanMs: number) => Math.max(1, Math.round(spanMs / 1000 / stepS)) * stepS;
  const [from, to] = [Math.round(first.percent), Math.round(last.percent)];
  const emptyOn = limits === LOCK ? isoTime(last.at + leftMs).slice(0, 10) : undefined;
  return { from, to, overS: roughly(overMs), leftS: roughly(leftMs), emptyOn };
}

/** Keeps one level for each day on which a lock reports. */
export async function sampleBatteries({ reads, slowReads, writes, clock }: Core) {
  const since = clock.now() - LOCK.backMs;
  const fresh = await slowReads.all(
    reads
      .selectFrom('lock_readings')
      .select(['lockId', 'readingsAt as at', 'battery as percent'])
      .$narrowType<{ at: number; percent: number }>()
      .where('battery', 'is not', null)
      .where('readingsAt', '>', since)
      .where(sql<boolean>`not exists (select 1 from battery_levels as kept where kept."lockId" = lock_readings."lockId"
        and kept.at >= "readingsAt" - "readingsAt" % ${sql.lit(DAY_MS)})`),
  );
  for (const levels of inParts(fresh, LEVELS_PER_COMMIT)) {
    await writes.run(async ({ db }) => {
      const lockIds = levels.map(({ lockId }) => lockId);
      await db
        .deleteFrom('battery_levels')
        .where('lockId', 'in', lockIds)
        .where('at', '<', since)
        .execute();
      await insertLevels(db, levels);
    });
  }
}

export async function failingLockBatteries(core: Core, now: number) {
  const kept = sql`from battery_levels where "lockId" = locks.id and at >= ${now - LOCK.backMs}`;
  const locks = await core.slowReads.all(
    locksInUse(core)
      .innerJoin('lock_readings', 'lock_readings.lockId', 'locks.id')
      .select(['battery', 'readingsAt'])
      .$narrowType<{ battery: number; readingsAt: number }>()
      .select(sql<string>`(select string_agg(at || ' ' || percent, ',') ${kept})`.as('levels'))
      .where('battery', '<=', sql<number>`(select max(percent) ${kept}) - ${SMALLEST_FALL}`),
  );
  return locks.flatMap(({ levels, battery, readingsAt, ...device }): Sighting<'battery'> | [] => {
    const past = levels
      .split(',')
      .map((level) => level.split(' ').map(Number))
      .map(([at = 0, percent = 0]) => ({ at, percent }))
      .filter(({ at }) => at < readingsAt)
      .sort((a, b) => a.at - b.at);
    const evidence = forecast([...past, { at: readingsAt, percent: battery }], LOCK);
    return evidence ? { rule: 'battery', key: device.deviceId, ...device, at: now, evidence } : [];
  });
}

/** A site's batteries, while they carry its load. */
export async function failingSiteBatteries(core: Core, now: number) {
  const discharging = await core.slowReads.all(
    core.reads
      .selectFrom('controllers')
      .innerJoin('controller_states', 'controllerId', 'id')
      .select(['id as deviceId', 'deviceNo', 'siteId', 'pollS'])
      .where('deletedAt', 'is', null)
      .where('lastSeenAt', '>', now - SITE.backMs)
      .where(jsonNumber('readings', 'stateOfCharge'), 'is not', null)
      .where(jsonNumber('readings', 'batteryCurrent'), '<', 0),
  );
  const sightings: Sighting<'battery'>[] = [];
  for (const { pollS, ...device } of discharging) {
    const { items } = await readHistory(core, {
      ...{ controllerId: device.deviceId, point: 'stateOfCharge', isCoded: false },
      ...{ from: now - SITE.backMs, to: now, pollMs: pollS * 1000 },
    });
    const levels = items.flatMap(({ at, value }) =>
      value === null ? [] : { at: Date.parse(at), percent: value },
    );
    // From the last moment at which it was fullest, which is when the mains failed.
    const fullest = Math.max(...levels.map(({ percent }) => percent));
    const evidence = forecast(
      levels.slice(levels.findLastIndex(({ percent }) => percent === fullest)),
      SITE,
    );
    if (evidence)
      sightings.push({ rule: 'battery', key: device.deviceId, ...device, at: now, evidence });
  }
  return sightings;
}
