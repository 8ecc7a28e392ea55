import { sql } from 'kysely';
import { type Sample, tidy } from '../../../drivers/equipment/device.ts';
import { type History, RAW_HOURS } from '../../contract/equipment.ts';
import type { Core } from '../../core.ts';
import { bulkWriter } from '../../db/bulk-write.ts';
import { NEVER } from '../../db/expressions.ts';
import type { Db, Tables } from '../../db/tables.ts';
import { Lane } from '../../sync/carried-tables.ts';
import { isUnconfirmed } from '../../sync/unconfirmed.ts';
import { isoTime } from '../../system/iso-time.ts';
import { breather } from '../../system/pacing.ts';
import { readUpkeep } from '../../upkeep/settings.ts';

const HOUR_MS = 3_600_000;
/** A span with more polls than this is answered by the hour. */
const MAX_RAW_POLLS = 10_000;
/** A device whose rows keep changing their indexes must not grow an hour without end. */
const MAX_POINTS_AN_HOUR = 2000;

type Rollup = [point: string, count: number, sum: number, min: number | null, max: number | null];

export interface Poll {
  controllerId: string;
  at: number;
  /** A longer wait for the next poll is a gap. */
  goodForMs: number;
  samples: Sample[];
}

const hourOf = (at: number) => Math.floor(at / HOUR_MS) * HOUR_MS;

const key: ['controllerId', 'at'] = ['controllerId', 'at'];
const writePolls = bulkWriter('reading_polls', { key, update: ['goodForMs', 'readings'] });
const writeHours = bulkWriter('reading_hours', { key, update: ['points'] });

/** A row for each poll and each device's hour, not for each point: that is a twentieth of the writes. */
export async function storePolls(db: Db, polls: Poll[]) {
  if (polls.length === 0) return;
  const stored = await db
    .selectFrom('reading_hours')
    .selectAll()
    .where('controllerId', 'in', [...new Set(polls.map(({ controllerId }) => controllerId))])
    .where('at', 'in', [...new Set(polls.map(({ at }) => hourOf(at)))])
    .execute();
  const earlier = new Map(stored.map((row) => [`${row.controllerId} ${row.at}`, row.points]));
  const hours = new Map<string, { controllerId: string; at: number; rollups: Rollup[] }>();
  const rows = new Map<string, Tables['reading_polls']>();
  for (const { controllerId, at, goodForMs, samples } of polls) {
    const name = `${controllerId} ${hourOf(at)}`;
    const hour = hours.get(name) ?? {
      controllerId,
      at: hourOf(at),
      rollups: JSON.parse(earlier.get(name) ?? '[]'),
    };
    hours.set(name, hour);
    const readings = JSON.stringify(rollUp(hour.rollups, samples));
    rows.set(`${controllerId} ${at}`, { controllerId, at, goodForMs, readings });
  }
  await writePolls(db, [...rows.values()]);
  await writeHours(
    db,
    [...hours.values()].map(({ rollups, ...hour }) => ({
      ...hour,
      points: JSON.stringify(rollups),
    })),
  );
}

/** Adds a poll to its hour, and returns its values in the hour's order. */
function rollUp(rollups: Rollup[], samples: Sample[]): (number | null)[] {
  const values = new Map(samples.map(({ point, value }) => [point, value]));
  const known = new Set(rollups.map(([point]) => point));
  for (const [point, value] of values) {
    if (value !== null && !known.has(point) && rollups.length < MAX_POINTS_AN_HOUR)
      rollups.push([point, 0, 0, null, null]);
  }
  return rollups.map(([point, count, sum, min, max], place) => {
    const value = values.get(point) ?? null;
    if (value === null) return null;
    const [least, most] = [Math.min(min ?? value, value), Math.max(max ?? value, value)];
    rollups[place] = [point, count + 1, tidy(sum + value), least, most];
    return value;
  });
}

interface Span {
  controllerId: string;
  point: string;
  from: number;
  to: number;
  pollMs: number;
  /** Its values are codes, so an hour gives the highest where it would give a mean. */
  isCoded: boolean;
}

export async function readHistory(
  core: Core,
  span: Span,
): Promise<Pick<History, 'resolution' | 'items'>> {
  const { from, to, pollMs, isCoded } = span;
  const hours = await hoursOf(core, span);
  const isKept = from >= core.clock.now() - RAW_HOURS * HOUR_MS;
  if (isKept && (to - from) / pollMs <= MAX_RAW_POLLS) {
    const polls = await pollsOf(core, span);
    if (polls.length <= 2 * MAX_RAW_POLLS) {
      const items = withGaps(polls, ({ at, readings }) => ({
        value: JSON.parse(readings)[hours.get(hourOf(at))?.place ?? -1] ?? null,
      }));
      return { resolution: 'raw', items };
    }
  }
  const rows = [...hours].map(([at, { rollup }]) => ({ at, goodForMs: HOUR_MS, rollup }));
  const items = withGaps(rows, ({ rollup: [, count, sum, min, max] }) => ({
    value: isCoded ? max : Number((sum / count).toPrecision(7)),
    min: min ?? undefined,
    max: max ?? undefined,
  }));
  return { resolution: 'hourly', items };
}

/** By hour, where the point has a rollup. */
async function hoursOf({ reads, slowReads }: Core, { controllerId, point, from, to }: Span) {
  const hours = new Map<number, { place: number; rollup: Rollup }>();
  const breathe = breather();
  // A month at a time, so that no one answer from the thread is large.
  for (let start = hourOf(from); start <= to; start += 720 * HOUR_MS) {
    const rows = await slowReads.all(
      reads
        .selectFrom('reading_hours')
        .select(['at', 'points'])
        .where('controllerId', '=', controllerId)
        .where('at', '>=', start)
        .where('at', '<=', Math.min(to, start + 719 * HOUR_MS))
        .orderBy('at'),
    );
    for (const { at, points } of rows) {
      const rollups: Rollup[] = JSON.parse(points);
      const place = rollups.findIndex(([id]) => id === point);
      const rollup = rollups[place];
      if (rollup) hours.set(at, { place, rollup });
      await breathe();
    }
  }
  return hours;
}

function pollsOf({ reads, slowReads }: Core, { controllerId, from, to }: Span) {
  return slowReads.all(
    reads
      .selectFrom('reading_polls')
      .select(['at', 'goodForMs', 'readings'])
      .where('controllerId', '=', controllerId)
      .where('at', '>=', from)
      .where('at', '<=', to)
      .orderBy('at')
      .limit(2 * MAX_RAW_POLLS + 1),
  );
}

function withGaps<Row extends { at: number; goodForMs: number }>(
  rows: Row[],
  read: (row: Row) => Omit<History['items'][number], 'at'>,
): History['items'] {
  return rows.flatMap((row, place) => {
    const item = { at: isoTime(row.at), ...read(row) };
    const until = row.at + row.goodForMs;
    return (rows[place + 1]?.at ?? 0) > until ? [item, { at: isoTime(until), value: null }] : item;
  });
}

const UNCONFIRMED = {
  reading_polls: NEVER,
  reading_hours: isUnconfirmed('reading_hours', Lane.hourly, sql`json_array("controllerId", at)`),
  controller_events: isUnconfirmed('controller_events', Lane.history, sql`controller_events.id`),
};

/** One device to a transaction, so that no door waits for it. */
export async function pruneHistory(
  { role, reads, writes, clock, time }: Core,
  isStopping: () => boolean,
  shorter?: { rawHours: number; hourlyDays: number },
) {
  // A clock that has jumped ahead makes everything look old.
  if (time.doubt()) return;
  const { readingDays } = await readUpkeep(reads);
  const { rawHours = RAW_HOURS, hourlyDays = readingDays } = shorter ?? {};
  const ends = [
    ['reading_polls', clock.now() - rawHours * HOUR_MS],
    ['reading_hours', clock.now() - hourlyDays * 24 * HOUR_MS],
    ['controller_events', clock.now() - readingDays * 24 * HOUR_MS],
  ] as const;
  for (const [table, end] of ends) {
    const old = await reads
      .selectFrom('controllers')
      .select('id')
      .where((eb) =>
        eb.exists(
          eb
            .selectFrom(table)
            .select('at')
            .whereRef('controllerId', '=', 'controllers.id')
            .where('at', '<', end),
        ),
      )
      .execute();
    for (const { id } of old) {
      if (isStopping()) return;
      await writes.run(({ db }) =>
        db
          .deleteFrom(table)
          .where('controllerId', '=', id)
          .where('at', '<', end)
          .$if(role === 'edge', (old) => old.where((eb) => eb.not(UNCONFIRMED[table])))
          .execute(),
      );
    }
  }
}
