import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

const ROOM_BYTES = 30e6;
const LEAST_PERCENT = 20;
const LOOK_EVERY_MS = 1000;

/**
 * With memory to spare, V8 lets its heap grow to four times what is alive before it collects. It can
 * only be told a share, and one that suits a large heap has a small one collected several times a
 * second. So the share follows the heap, and leaves about the same room at any size.
 */
export function limitHeapGrowth() {
  const follow = () => {
    const old = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'old_space');
    const share = ROOM_BYTES / Math.max(ROOM_BYTES, old?.space_used_size ?? 0);
    setFlagsFromString(
      `--heap-growing-percent=${Math.max(LEAST_PERCENT, Math.round(100 * share))}`,
    );
  };
  follow();
  setInterval(follow, LOOK_EVERY_MS).unref();
}
