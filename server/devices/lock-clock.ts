import type { LockEvent, Status } from '../../drivers/lock/messages.ts';

/** A lock's clock counts as wrong when it is further than this from the appliance's. */
export const CLOCK_TOLERANCE_MS = 30_000;
/** With nothing known of a lock's clock, only times beyond these bounds are disbelieved. */
export const EARLIEST_CREDIBLE = Date.UTC(2020, 0);
const CREDIBLY_AHEAD_MS = 10 * 60_000;
/** Far more than any crystal drifts. */
const UPTIME_DRIFT = 1.001;

/** One instant on both of the appliance's clocks. */
export interface Moment {
  now: number;
  elapsed: number;
}

interface Uptime {
  boot: string;
  uptimeMs: number;
  /** When the status that said so arrived, and the best guess at when it was made (both elapsed). */
  arrived: number;
  made: number;
}

/** What the appliance has learnt of one lock's sense of time from its status messages. */
export class LockClock {
  /** How far the lock's clock is ahead; undefined until it has sent a status. */
  skewMs: number | undefined;
  private uptime: Uptime | undefined;

  get isWrong(): boolean {
    return Math.abs(this.skewMs ?? 0) > CLOCK_TOLERANCE_MS;
  }

  observe({ ts, boot, uptimeMs }: Status, at: Moment) {
    let made = at.elapsed;
    const earlier = this.uptime;
    this.uptime = undefined;
    if (boot && typeof uptimeMs === 'number') {
      // A status that a stalled link held up would otherwise pass for a slow clock.
      if (earlier?.boot === boot && uptimeMs >= earlier.uptimeMs) {
        made = Math.min(made, earlier.made + (uptimeMs - earlier.uptimeMs) * UPTIME_DRIFT);
      }
      this.uptime = { boot, uptimeMs, arrived: at.elapsed, made };
    }
    this.skewMs = Math.round(ts - (at.now - (at.elapsed - made)));
  }

  /**
   * The end of a command's life on the lock's own uptime counter. Counting from the status's
   * arrival can only make it too early, which is the safe side.
   */
  deadline(at: Moment, lifeMs: number): { boot: string; notAfterUptimeMs: number } | undefined {
    if (!this.uptime) return undefined;
    const { boot, uptimeMs, arrived } = this.uptime;
    return { boot, notAfterUptimeMs: Math.floor(uptimeMs + (at.elapsed - arrived) + lifeMs) };
  }

  /** When the event really happened, or undefined when its own time can stand. */
  correct(event: LockEvent, at: Moment): number | undefined {
    const estimate = this.estimate(event, at);
    if (
      estimate !== undefined &&
      estimate >= EARLIEST_CREDIBLE &&
      estimate <= at.now + CLOCK_TOLERANCE_MS
    ) {
      return Math.abs(estimate - event.ts) > CLOCK_TOLERANCE_MS ? Math.round(estimate) : undefined;
    }
    // The appliance's own clock may be the one that is lost in the past.
    if (at.now < EARLIEST_CREDIBLE) return undefined;
    return event.ts < EARLIEST_CREDIBLE || event.ts > at.now + CREDIBLY_AHEAD_MS
      ? at.now
      : undefined;
  }

  private estimate({ ts, boot, uptimeMs }: LockEvent, at: Moment): number | undefined {
    if (this.uptime && this.uptime.boot === boot && typeof uptimeMs === 'number') {
      return at.now - (at.elapsed - this.uptime.made) + (uptimeMs - this.uptime.uptimeMs);
    }
    return this.isWrong ? ts - (this.skewMs ?? 0) : undefined;
  }
}
