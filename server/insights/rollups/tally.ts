import type { Packed } from './packing.ts';
import { CELL_BITS, type Series } from './series.ts';

const CELL_MASK = 2 ** CELL_BITS - 1;
/** How many entries are passed over at once, among sites that do not count. */
const STRIDE = 12;

/** The sums of some days at some sites. `bySite` and `byDay` have one place for each measure of each. */
export class Tally {
  readonly byCell: Float64Array;
  readonly bySite: Float64Array;
  readonly byDay: Float64Array;
  private readonly width: number;
  private readonly measureOf: Uint8Array;
  private readonly ofOneDay: Float64Array;
  /** By slot: the first from there on that counts. */
  private readonly nextCounted: Uint32Array;

  constructor({ grid }: Series, counted: boolean[], dayCount: number) {
    this.width = grid.measures.length;
    this.byCell = new Float64Array(grid.size);
    this.ofOneDay = new Float64Array(grid.size);
    this.bySite = new Float64Array(counted.length * this.width);
    this.byDay = new Float64Array(dayCount * this.width);
    this.measureOf = new Uint8Array(grid.size).map((_, cell) => cell % this.width);
    this.nextCounted = new Uint32Array(counted.length);
    for (let slot = counted.length - 1, next = counted.length; slot >= 0; slot--) {
      if (counted[slot]) next = slot;
      this.nextCounted[slot] = next;
    }
  }

  add(day: number, slot: number, cell: number, amount: number) {
    const measure = cell % this.width;
    (this.byCell[cell] as number) += amount;
    (this.bySite[slot * this.width + measure] as number) += amount;
    (this.byDay[day * this.width + measure] as number) += amount;
  }

  addDetail(day: number, detail: Packed) {
    this.addCounted(day, detail);
    for (let cell = 0; cell < this.ofOneDay.length; cell++)
      (this.byCell[cell] as number) += this.ofOneDay[cell] as number;
  }

  /** With `addSites`, a fraction of the work where every site counts. */
  addCells(day: number, { keys, amounts }: Packed) {
    const { byCell, byDay, width } = this;
    for (let place = 0; place < keys.length; place++) {
      const [cell, amount] = [keys[place] as number, amounts[place] as number];
      (byCell[cell] as number) += amount;
      (byDay[day * width + (cell % width)] as number) += amount;
    }
  }

  addSites({ keys, amounts }: Packed) {
    const { bySite, width } = this;
    // A site that is newer than the question lies past the end, where a typed array takes nothing.
    for (let place = 0; place < keys.length; place++) {
      const key = keys[place] as number;
      (bySite[(key >>> CELL_BITS) * width + (key & CELL_MASK)] as number) += amounts[
        place
      ] as number;
    }
  }

  /** It leaves `byCell` alone. A year of a large estate goes round its loop millions of times. */
  addCounted(day: number, { keys, amounts }: Packed) {
    const { ofOneDay, bySite, measureOf, width, nextCounted } = this;
    ofOneDay.fill(0);
    const { length } = keys;
    for (let place = 0; place < length; place++) {
      const key = keys[place] as number;
      const slot = key >>> CELL_BITS;
      const next = nextCounted[slot] as number;
      if (next === slot) {
        const cell = key & CELL_MASK;
        const amount = amounts[place] as number;
        (ofOneDay[cell] as number) += amount;
        (bySite[slot * width + (measureOf[cell] as number)] as number) += amount;
      } else
        while (place + STRIDE < length && (keys[place + STRIDE] as number) >>> CELL_BITS < next)
          place += STRIDE;
    }
    for (let cell = 0; cell < ofOneDay.length; cell++)
      (this.byDay[day * width + (measureOf[cell] as number)] as number) += ofOneDay[cell] as number;
  }
}
