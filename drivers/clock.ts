export type Cancel = () => void;

/** Every reading of the time and every timer goes through a Clock, so that tests can move it. */
export interface Clock {
  /** Wall time in Unix milliseconds. It can jump. */
  now(): number;
  /** Milliseconds from an arbitrary start. It never jumps, so deadlines and intervals use it. */
  elapsed(): number;
  after(delayMs: number, action: () => void): Cancel;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  elapsed: () => performance.now(),
  after(delayMs, action) {
    // A deadline may have just passed, and Node 24 prints a warning for a negative delay.
    const timer = setTimeout(action, Math.max(0, delayMs));
    return () => clearTimeout(timer);
  },
};

export function every(clock: Clock, intervalMs: number, action: () => void): Cancel {
  const tick = () => {
    cancel = clock.after(intervalMs, tick);
    action();
  };
  let cancel = clock.after(intervalMs, tick);
  return () => cancel();
}
