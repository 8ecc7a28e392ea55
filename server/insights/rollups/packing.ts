import { CELL_BITS } from './series.ts';

/** Each key is a site's slot and a cell, and has the amount in the same place. */
export interface Packed {
  keys: Uint32Array;
  amounts: Uint8Array | Uint32Array | Float64Array;
}

export const keyOf = (slot: number, cell: number) => slot * 2 ** CELL_BITS + cell;

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView) =>
  Buffer.from(buffer, byteOffset, byteLength);

/** Amounts take the narrowest type that holds them all, so an opening costs five bytes. */
export function pack(sums: Map<number, number>) {
  const keys = Uint32Array.from(sums.keys()).sort();
  const wide = Float64Array.from(keys, (key) => sums.get(key) ?? 0);
  const largest = wide.reduce((most, amount) => Math.max(most, amount), 0);
  const amounts =
    largest < 2 ** 8 ? new Uint8Array(wide) : largest < 2 ** 32 ? new Uint32Array(wide) : wide;
  return { keys: bytesOf(keys), amounts: bytesOf(amounts) };
}

function aligned(bytes: Uint8Array): [ArrayBufferLike, number] {
  return bytes.byteOffset % 8 === 0
    ? [bytes.buffer, bytes.byteOffset]
    : [new Uint8Array(bytes).buffer, 0];
}

export function unpack(keys: Uint8Array, amounts: Uint8Array): Packed {
  const count = keys.length / 4;
  const width = amounts.length / count;
  return {
    keys: new Uint32Array(...aligned(keys), count),
    amounts:
      width === 8
        ? new Float64Array(...aligned(amounts), count)
        : width === 4
          ? new Uint32Array(...aligned(amounts), count)
          : amounts,
  };
}

/** With nothing in the cells that are not kept. */
export function narrowed({ keys, amounts }: Packed, isKept: boolean[]): Packed {
  const kept = (amount: number, place: number) =>
    isKept[(keys[place] ?? 0) % 2 ** CELL_BITS] ? amount : 0;
  return { keys, amounts: Float64Array.from(amounts).map(kept) };
}
