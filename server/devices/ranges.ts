/** Event numbers `from` to `to`, both included. Lists of ranges are sorted and never touch. */
export type Range = [from: number, to: number];

/** The place of the first range that ends at or after `number`. */
function locate(ranges: readonly Range[], number: number): number {
  let low = 0;
  let high = ranges.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ranges[middle]?.[1] ?? 0) < number) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function covers(ranges: readonly Range[], from: number, to = from): boolean {
  const range = ranges[locate(ranges, from)];
  return range !== undefined && range[0] <= from && to <= range[1];
}

export function addNumber(ranges: Range[], number: number) {
  const index = locate(ranges, number - 1);
  const range = ranges[index];
  if (!range || range[0] > number + 1) {
    ranges.splice(index, 0, [number, number]);
    return;
  }
  range[0] = Math.min(range[0], number);
  range[1] = Math.max(range[1], number);
  const next = ranges[index + 1];
  if (next?.[0] === range[1] + 1) {
    range[1] = next[1];
    ranges.splice(index + 1, 1);
  }
}

export const highest = (ranges: readonly Range[]): number => ranges.at(-1)?.[1] ?? 0;

/** The numbers from 1 to `last`, or to the highest in `ranges`, that `ranges` lacks. */
export function gapsIn(ranges: readonly Range[], last: number): Range[] {
  const gaps: Range[] = [];
  let next = 1;
  for (const [from, to] of ranges) {
    if (from > next) gaps.push([next, from - 1]);
    next = to + 1;
  }
  if (next <= last) gaps.push([next, last]);
  return gaps;
}
