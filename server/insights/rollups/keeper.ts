import { hash } from 'node:crypto';
import type { SectionName } from '../../contract/statistics.ts';
import type { Core } from '../../core.ts';
import { ALWAYS } from '../../db/expressions.ts';
import { newId } from '../../db/ids.ts';
import type { Tx } from '../../db/write-queue.ts';
import { inParts } from '../../system/pacing.ts';
import { EARLIEST_CREDIBLE } from '../../system/time-trust.ts';
import { Waker } from '../../system/waker.ts';
import { zoneNamed } from '../../system/zone.ts';
import { clustersOf, DAY_MS, type DaySpan, dateAt, daysBetween, HOUR_MS } from '../days.ts';
import { DaySums } from './packing.ts';
import type { Series } from './series.ts';

/** Lets a burst of late events finish before their days are summed again. */
const REMAKE_AFTER_MS = 5000;
const DAYS_PER_COMMIT = 8;
/** No day of any time zone is longer. */
const LONGEST_DAY_MS = 2 * DAY_MS;

export function layoutOf({ grid }: Series, timeZone: string): string {
  const members = Object.values(grid.dimensions).map((all) => all.map(({ key }) => key));
  return hash('sha256', JSON.stringify([timeZone, grid.measures, members])).slice(0, 16);
}

/**
 * Keeps a rollup of each day. A write deletes those that it bears on, in its own transaction, and
 * readers go to the raw rows for what is missing. So this only makes them fast, and never right.
 */
export class RollupKeeper {
  readonly waker: Waker;
  private isStopping = false;

  constructor(
    private readonly core: Core,
    private readonly series: Series[],
  ) {
    this.waker = new Waker(core, () => this.makeAll()).share('rollups');
    core.journal.on('settings.changed', async (tx) => this.remakeSoon(tx));
  }

  /** For rows that count at these instants, and that have been written or changed. */
  async forget(tx: Tx, section: SectionName, times: number[]) {
    for (const [first, last] of clustersOf(times, DAY_MS))
      await this.forgetSpan(tx, section, first, last);
  }

  async forgetSpan(tx: Tx, section: SectionName, first: number, last: number) {
    const { numDeletedRows } = await tx.db
      .deleteFrom('rollups')
      .where('series', '=', section)
      .where('startsAt', '>', first - LONGEST_DAY_MS)
      .where('startsAt', '<=', last)
      .where('until', '>', first)
      .executeTakeFirstOrThrow();
    // A row may also be older than all that was known.
    if (numDeletedRows > 0 || first < this.core.clock.now() - DAY_MS) this.remakeSoon(tx);
  }

  async stop() {
    this.isStopping = true;
    await this.waker.stop();
    this.isStopping = false;
  }

  private remakeSoon(tx: Tx) {
    tx.afterCommit(() => this.waker.by(this.core.clock.now() + REMAKE_AFTER_MS));
  }

  private async makeAll() {
    const hour = Math.floor(this.core.clock.now() / HOUR_MS) * HOUR_MS;
    for (const series of this.series) {
      const { timeZone } = this.core.config;
      const layout = layoutOf(series, timeZone);
      for (const days of inParts(await this.missing(series, layout, hour), DAYS_PER_COMMIT)) {
        if (this.isStopping || timeZone !== this.core.config.timeZone) return undefined;
        await this.make(series, layout, days);
      }
    }
    return hour + HOUR_MS + REMAKE_AFTER_MS;
  }

  /** The newest first. Today ends at the last whole hour, and readers add the rest. */
  private async missing(series: Series, layout: string, hour: number): Promise<DaySpan[]> {
    const { reads, writes, config } = this.core;
    const { section } = series.grid;
    const zone = zoneNamed(config.timeZone);
    const stored = await reads
      .selectFrom('rollups')
      .select(['startsAt', 'until', 'layout', 'claim'])
      .where('series', '=', section)
      .execute();
    const outdated = stored.flatMap((row) => (row.layout === layout ? [] : row.startsAt));
    for (const part of inParts(outdated, DAYS_PER_COMMIT)) {
      await writes.run(({ db }) =>
        db
          .deleteFrom('rollups')
          .where('series', '=', section)
          .where('startsAt', 'in', part)
          .execute(),
      );
    }
    const made = new Map(
      stored.flatMap((row) =>
        row.layout === layout && !row.claim ? [[row.startsAt, row.until]] : [],
      ),
    );
    const earliest = await series.earliest(this.core);
    if (earliest === null) return [];
    return daysBetween(
      zone,
      dateAt(zone, Math.max(earliest, EARLIEST_CREDIBLE)),
      dateAt(zone, hour),
    )
      .filter(({ to }) => to <= hour || !series.wholeDays)
      .map((day) => ({ ...day, to: Math.min(day.to, hour) }))
      .filter(({ from, to }) => from < to && made.get(from) !== to)
      .reverse();
  }

  /** The claim comes first, so that a write during the reading deletes it, and the stale sums are dropped. */
  private async make(series: Series, layout: string, days: DaySpan[]) {
    const { writes, clock, rightOfWay } = this.core;
    const { section } = series.grid;
    const claim = newId();
    const blank = { series: section, layout, claim, byCell: null, bySite: null, detail: null };
    await writes.run(({ db }) =>
      db
        .insertInto('rollups')
        .values(days.map(({ from, to }) => ({ ...blank, startsAt: from, until: to })))
        .onConflict((conflict) =>
          conflict
            .columns(['series', 'startsAt'])
            .doUpdateSet((eb) => ({ ...blank, until: eb.ref('excluded.until') })),
        )
        .execute(),
    );
    const contents = new Map<number, ReturnType<DaySums['pack']>>();
    for (const { from, to } of days) {
      const sums = new DaySums(series.grid.measures.length);
      const reading = { from, to, now: Math.max(to, clock.now()), only: ALWAYS };
      await series.read(this.core, reading, (slot, cell, amount) => sums.add(slot, cell, amount));
      await rightOfWay.give();
      contents.set(from, sums.pack());
    }
    await writes.run(async ({ db }) => {
      for (const [startsAt, content] of contents) {
        await db
          .updateTable('rollups')
          .set({ ...content, claim: null })
          .where('series', '=', section)
          .where('startsAt', '=', startsAt)
          .where('claim', '=', claim)
          .execute();
      }
    });
  }
}
