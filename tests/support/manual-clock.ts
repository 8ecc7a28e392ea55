/** A clock that moves only when a test moves it. */
export class ManualClock {
  private wall = Date.UTC(2030, 5, 3, 8);
  private passed = 0;
  private timers = new Set();

  /** Whole milliseconds, as the system clock gives, though a timer may fall between two. */
  now = () => Math.floor(this.wall + this.passed);
  elapsed = () => this.passed;

  after(delayMs, action) {
    const timer = { due: this.passed + delayMs, action };
    this.timers.add(timer);
    return () => this.timers.delete(timer);
  }

  /** Runs each timer that falls due, in order and at its own time. */
  advance(spanMs) {
    const end = this.passed + spanMs;
    for (;;) {
      const [next] = [...this.timers].filter(({ due }) => due <= end).sort((a, b) => a.due - b.due);
      if (!next) break;
      this.timers.delete(next);
      this.passed = Math.max(this.passed, next.due);
      next.action();
    }
    this.passed = end;
  }

  /** Lets a long time pass at once. Timers wait through it, so a week costs no heartbeats. */
  skip(spanMs) {
    this.passed += spanMs;
    for (const timer of this.timers) timer.due += spanMs;
  }

  /** Sets the wall clock on or back, as NTP does. No time passes. */
  jump(byMs) {
    this.wall += byMs;
  }
}

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const iso = (time) => new Date(time).toISOString();
