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

  /** A fraction of the work, but `byCell` is then right only if every site counts. */
  addTotals(day: number, bySite: Packed, { keys, amounts }: Packed) {
    this.addCounted(day, bySite);
    for (let place = 0; place < keys.length; place++)
      (this.byCell[keys[place] as number] as number) += amounts[place] as number;
  }

  /** A year of a large estate goes round this loop millions of times. */
  private addCounted(day: number, { keys, amounts }: Packed) {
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
