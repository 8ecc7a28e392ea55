import { sql } from 'kysely';
import { zoneNamed } from '../../system/zone.ts';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** The hour that a zone's clocks showed at the instant in `column`, for instants from `from` to a day after `now`. */
export function hourOfDay(column: string, timeZone: string, from: number, now: number) {
  const stretches = zoneNamed(timeZone).stretches(Math.min(from, now), now + DAY_MS);
  const time = sql.ref(column);
  const earlier = stretches.map(
    ({ to, offset }) => sql`when ${time} < ${sql.lit(to)} then ${sql.lit(offset)}`,
  );
  const offset = sql`case ${sql.join(earlier, sql` `)} else ${sql.lit(stretches.at(-1)?.offset ?? 0)} end`;
  return sql<number>`((${time} + ${offset}) / ${sql.lit(HOUR_MS)} % 24)`;
}
