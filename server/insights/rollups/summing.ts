import type { Core } from '../../core.ts';
import { ALWAYS, type Condition } from '../../db/expressions.ts';
import { breather, inParts } from '../../system/pacing.ts';
import type { DaySpan } from '../days.ts';
import { layoutOf } from './keeper.ts';
import { type Packed, unpack } from './packing.ts';
import { CELL_BITS, type Series } from './series.ts';

const DAYS_PER_QUERY = 16;
const CELL_MASK = 2 ** CELL_BITS - 1;

/** The sites that a question is about. */
export interface Population {
  slots: Map<string, number>;
  /** By slot: 1 for a site all of whose rows count. */
  counted: Uint8Array;
  /** The rows that count at its other sites. */
  beyond: Condition | undefined;
}

/** The sums of some days. `bySite` and `byDay` have one place for each measure of each. */
export class Tally {
  readonly byCell: Float64Array;
  readonly bySite: Float64Array;
  readonly byDay: Float64Array;
  private readonly width: number;
  private readonly measureOf: Uint8Array;

  constructor(
    { grid }: Series,
    private readonly counted: Uint8Array,
    dayCount: number,
  ) {
    this.width = grid.measures.length;
    this.byCell = new Float64Array(grid.size);
    this.bySite = new Float64Array(counted.length * this.width);
    this.byDay = new Float64Array(dayCount * this.width);
    this.measureOf = new Uint8Array(grid.size).map((_, cell) => cell % this.width);
  }

  add(day: number, slot: number, cell: number, amount: number) {
    const { byCell, bySite, byDay, width } = this;
    const measure = this.measureOf[cell] as number;
    (byCell[cell] as number) += amount;
    (bySite[slot * width + measure] as number) += amount;
    (byDay[day * width + measure] as number) += amount;
  }

  addPacked(day: number, { keys, amounts }: Packed) {
    const { counted } = this;
    for (let place = 0; place < keys.length; place++) {
      const key = keys[place] as number;
      const slot = key >>> CELL_BITS;
      if (counted[slot] === 1) this.add(day, slot, key & CELL_MASK, amounts[place] as number);
    }
  }
}

/** Adds up days, from their rollups where those stand and from the raw rows elsewhere. */
export async function sumDays(
  core: Core,
  series: Series,
  { slots, counted, beyond }: Population,
  days: DaySpan[],
  { now, timeZone }: { now: number; timeZone: string },
): Promise<Tally> {
  const { reads } = core;
  const tally = new Tally(series, counted, days.length);
  const layout = layoutOf(series, timeZone);
  const earliest = (await reads.executeQuery(series.earliest(reads))).rows[0]?.at ?? Infinity;
  const breathe = breather();
  const readRaw = (place: number, from: number, to: number) =>
    series.read(core, { from, to, now, only: ALWAYS }, (siteId, cell, amount) => {
      const slot = slots.get(siteId) ?? 0;
      if (counted[slot] === 1) tally.add(place, slot, cell, amount);
    });

  const lived = [...days.entries()].filter(([, { to }]) => to > earliest);
  for (const part of inParts(lived, DAYS_PER_QUERY)) {
    const rollups = await reads
      .selectFrom('rollups')
      .select(['startsAt', 'until', 'keys', 'amounts'])
      .$narrowType<{ keys: Uint8Array; amounts: Uint8Array }>()
      .where('series', '=', series.grid.section)
      .where('startsAt', '>=', part[0]?.[1].from ?? 0)
      .where('startsAt', '<=', part.at(-1)?.[1].from ?? 0)
      .where('layout', '=', layout)
      .where('claim', 'is', null)
      .execute();
    for (const [place, { from, to }] of part) {
      const rollup = rollups.find(({ startsAt, until }) => startsAt === from && until <= to);
      if (rollup) tally.addPacked(place, unpack(rollup.keys, rollup.amounts));
      const rest = rollup?.until ?? from;
      await (rest < to ? readRaw(place, rest, to) : breathe());
    }
  }

  if (beyond) {
    const whole = { from: days[0]?.from ?? 0, to: days.at(-1)?.to ?? 0, now, only: beyond };
    await series.read(core, whole, (siteId, cell, amount, at) => {
      const slot = slots.get(siteId);
      if (!slot || counted[slot] === 1) return;
      tally.add(
        days.findLastIndex(({ from }) => from <= at),
        slot,
        cell,
        amount,
      );
    });
  }
  return tally;
}
