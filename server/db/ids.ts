import { randomFillSync } from 'node:crypto';
import { v7 } from 'uuid';

const pool = new Uint8Array(16 * 256);
let used = pool.length;

/** One call for random bytes per id would be most of the id's cost. */
function randomBytes(): Uint8Array {
  if (used === pool.length) {
    randomFillSync(pool);
    used = 0;
  }
  used += 16;
  return pool.subarray(used - 16, used);
}

/** A globally unique id that begins with the time, so that new rows land at the end of an index. */
export const newId = (): string => v7({ rng: randomBytes });
