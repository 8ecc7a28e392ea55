import { CELL_BITS } from './series.ts';

/** Each key is a site's slot and a cell, and has the amount in the same place. They are in order. */
export interface Packed {
  keys: Uint32Array;
  amounts: Uint8Array | Uint32Array | Float64Array;
}

const CELLS = 2 ** CELL_BITS;

export const keyOf = (slot: number, cell: number) => slot * CELLS + cell;

/** The amounts, in the narrowest type that holds them all, then the keys, then the width of an amount. */
export function pack(sums: Map<number, number>): Buffer {
  const keys = Uint32Array.from(sums.keys()).sort();
  const wide = Float64Array.from(keys, (key) => sums.get(key) ?? 0);
  const largest = wide.reduce((most, amount) => Math.max(most, amount), 0);
  const amounts =
    largest < 2 ** 8 ? new Uint8Array(wide) : largest < 2 ** 32 ? new Uint32Array(wide) : wide;
  const padding = new Uint8Array(-amounts.byteLength & 3);
  const parts = [amounts, padding, keys, Uint8Array.of(amounts.BYTES_PER_ELEMENT)];
  return Buffer.concat(parts.map(({ buffer }) => new Uint8Array(buffer)));
}

export function unpack(stored: Uint8Array): Packed {
  const { buffer, byteOffset } = stored.byteOffset % 8 === 0 ? stored : new Uint8Array(stored);
  const width = stored.at(-1) ?? 1;
  const count = Math.floor((stored.length - 1) / (width + 4));
  const Amounts = width === 8 ? Float64Array : width === 4 ? Uint32Array : Uint8Array;
  return {
    keys: new Uint32Array(buffer, byteOffset + stored.length - 1 - 4 * count, count),
    amounts: new Amounts(buffer as ArrayBuffer, byteOffset, count),
  };
}

/** With nothing in the cells that are not kept. */
export function narrowed({ keys, amounts }: Packed, isKept: boolean[]): Packed {
  const kept = (amount: number, place: number) => (isKept[(keys[place] ?? 0) % CELLS] ? amount : 0);
  return { keys, amounts: Float64Array.from(amounts).map(kept) };
}

/** One day's sums as they are stored. Slots begin at 1, and slot 0 stands for the whole estate. */
export class DaySums {
  private readonly sums = {
    detail: new Map<number, number>(),
    bySite: new Map<number, number>(),
    byCell: new Map<number, number>(),
  };

  constructor(private readonly measureCount: number) {}

  add(slot: number, cell: number, amount: number) {
    if (amount === 0) return;
    const addTo = (sums: Map<number, number>, key: number) =>
      sums.set(key, (sums.get(key) ?? 0) + amount);
    addTo(this.sums.detail, keyOf(slot, cell));
    addTo(this.sums.bySite, keyOf(slot, cell % this.measureCount));
    addTo(this.sums.byCell, keyOf(0, cell));
  }

  pack() {
    const { detail, bySite, byCell } = this.sums;
    return { detail: pack(detail), bySite: pack(bySite), byCell: pack(byCell) };
  }
}
