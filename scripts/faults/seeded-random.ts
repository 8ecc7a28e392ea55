import { hash } from 'node:crypto';

/** A whole number from 0 to below `limit`. */
export type Random = (limit: number) => number;

/** The seed fixes the choices. How the processes interleave differs from run to run. */
export function seededRandom(seed: string): Random {
  let drawn = 0;
  return (limit) => hash('sha256', `${seed} ${drawn++}`, 'buffer').readUInt32BE() % limit;
}
