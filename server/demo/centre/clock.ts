import { type Cancel, type Clock, systemClock } from '../../../drivers/clock.ts';

/** A clock that begins in the past. When it catches up, every timer that is due by then fires. */
export class LateClock implements Clock {
  private readonly timers = new Map<() => void, number>();

  constructor(private behindMs: number) {}

  now = () => systemClock.now() - this.behindMs;
  elapsed = () => systemClock.elapsed() - this.behindMs;

  after(delayMs: number, action: () => void): Cancel {
    const cancel = () => {
      cancelTimer();
      this.timers.delete(fire);
    };
    const fire = () => {
      cancel();
      action();
    };
    const cancelTimer = systemClock.after(delayMs, fire);
    this.timers.set(fire, this.elapsed() + delayMs);
    return cancel;
  }

  catchUp(byMs = Infinity) {
    this.behindMs = Math.max(0, this.behindMs - byMs);
    for (const [fire, dueAt] of [...this.timers])
      if (dueAt <= this.elapsed() && this.timers.has(fire)) fire();
  }
}
