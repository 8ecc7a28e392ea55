import type { Packed } from './packing.ts';
import { CELL_BITS, type Series } from './series.ts';

const CELL_MASK = 2 ** CELL_BITS - 1;

/** The sums of some days. `bySite` and `byDay` have one place for each measure of each. */
export class Tally {
  readonly byCell: Float64Array;
  readonly bySite: Float64Array;
  readonly byDay: Float64Array;
  private readonly width: number;
  private readonly measureOf: Uint8Array;
  private readonly ofOneDay: Float64Array;

  constructor({ grid }: Series, slotCount: number, dayCount: number) {
    this.width = grid.measures.length;
    this.byCell = new Float64Array(grid.size);
    this.ofOneDay = new Float64Array(grid.size);
    this.bySite = new Float64Array(slotCount * this.width);
    this.byDay = new Float64Array(dayCount * this.width);
    this.measureOf = new Uint8Array(grid.size).map((_, cell) => cell % this.width);
  }

  add(day: number, slot: number, cell: number, amount: number) {
    const measure = cell % this.width;
    (this.byCell[cell] as number) += amount;
    (this.bySite[slot * this.width + measure] as number) += amount;
    (this.byDay[day * this.width + measure] as number) += amount;
  }

  /** Only the slots that have a 1 in `counted`. A year of a large estate goes round this loop millions of times. */
  addPacked(day: number, { keys, amounts }: Packed, counted: Uint8Array) {
    const { ofOneDay, bySite, measureOf, width } = this;
    for (let place = 0; place < keys.length; place++) {
      const key = keys[place] as number;
      const slot = key >>> CELL_BITS;
      if (counted[slot] !== 1) continue;
      const cell = key & CELL_MASK;
      const amount = amounts[place] as number;
      (ofOneDay[cell] as number) += amount;
      (bySite[slot * width + (measureOf[cell] as number)] as number) += amount;
    }
    for (let cell = 0; cell < ofOneDay.length; cell++) {
      const amount = ofOneDay[cell] as number;
      (this.byCell[cell] as number) += amount;
      (this.byDay[day * width + (measureOf[cell] as number)] as number) += amount;
    }
    ofOneDay.fill(0);
  }
}
