import type { Cancel, Clock } from '../../drivers/clock.ts';

const SLOWING = 1.25;

/** Often at first, so that a newcomer sees it happen, and then ever less, so that today does not dwarf the past in the charts. */
export function everLessOften(
  clock: Clock,
  [firstMs, longestMs]: readonly [number, number],
  action: () => void,
): Cancel {
  let waitMs = firstMs;
  const tick = () => {
    waitMs = Math.min(longestMs, waitMs * SLOWING);
    cancel = clock.after(waitMs, tick);
    action();
  };
  let cancel = clock.after(waitMs, tick);
  return () => cancel();
}
