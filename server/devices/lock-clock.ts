import type { LockEvent, Status } from '../../drivers/lock/messages.ts';
import type { Core } from '../core.ts';
import { EARLIEST_CREDIBLE } from '../system/time-trust.ts';

/** A lock's clock counts as wrong when it is further than this from the appliance's. */
export const CLOCK_TOLERANCE_MS = 30_000;
/** It is set well before that, because a lock without an uptime counter judges expiry by it. */
const SET_BEYOND_MS = 3000;
const SET_EVERY_MS = 10_000;
/** With nothing known of a lock's clock, only a time before 2020 or this far ahead is disbelieved. */
const CREDIBLY_AHEAD_MS = 10 * 60_000;
/** A status later than its uptime explains, by this much, was held up. Less is drift. */
const HELD_UP_MS = { least: 5000, most: 3 * 60_000 };

/** One instant on both of the appliance's clocks. */
export interface Moment {
  now: number;
  elapsed: number;
  /** The appliance's own clock may be the one that is wrong, so it sets and corrects nothing. */
  isDoubted?: boolean;
}

export const momentOf = ({ clock, time }: Core): Moment => ({
  now: clock.now(),
  elapsed: clock.elapsed(),
  isDoubted: !!time.doubt(),
});

interface Observation {
  status: Pick<Status, 'ts' | 'boot' | 'uptimeMs'>;
  /** When the status arrived, and the best guess at when it was made (both elapsed). */
  arrived: number;
  made: number;
}

interface Deadline {
  expiresAt: number;
  boot?: string;
  notAfterUptimeMs?: number;
}

/** What the appliance has learnt of one lock's sense of time from its status messages. */
export class LockClock {
  /** How far the lock's clock is ahead. */
  skewMs = 0;
  /** The same as this boot was first seen, if the clock ran through the restart. */
  private inheritedSkewMs = 0;
  private latest: Observation | undefined;
  private lastSet: { boot: Status['boot']; elapsed: number } | undefined;

  observe({ ts, boot, uptimeMs, timeTrusted }: Status, at: Moment) {
    const status = { ts, boot, uptimeMs };
    const seenMs = ts - at.now;
    // A status that a stalled link held up would otherwise pass for a slow clock.
    const lateMs = at.elapsed - (this.elapsedAt(status) ?? at.elapsed);
    const heldUp =
      lateMs > HELD_UP_MS.least &&
      lateMs < HELD_UP_MS.most &&
      Math.abs(seenMs + lateMs) < Math.abs(seenMs);
    const delayMs = heldUp ? lateMs : 0;
    this.skewMs = Math.round(seenMs + delayMs);
    if (boot !== this.latest?.status.boot) this.inheritedSkewMs = timeTrusted ? this.skewMs : 0;
    this.latest = { status, arrived: at.elapsed, made: at.elapsed - delayMs };
  }

  /** Whether to answer the status just observed with the time. Saying yes counts as doing it. */
  claimTimeSet({ boot, timeTrusted }: Status, at: Moment): boolean {
    const needed = Math.abs(this.skewMs) > SET_BEYOND_MS || timeTrusted === false;
    // A lock answers a time-set with a status, so one that cannot be set would start a loop.
    const justSet =
      this.lastSet &&
      this.lastSet.boot === boot &&
      at.elapsed - this.lastSet.elapsed < SET_EVERY_MS;
    if (!needed || justSet || at.isDoubted) return false;
    this.lastSet = { boot, elapsed: at.elapsed };
    return true;
  }

  /**
   * The end of a command's life in the lock's own terms: on its uptime counter if it has one, or
   * else brought forward by as much as its clock is slow. Counting from the status's arrival can
   * only make either too early, which is the safe side.
   */
  deadline(at: Moment, lifeMs: number): Deadline {
    const expiresAt = at.now + lifeMs;
    if (!this.latest) return { expiresAt };
    const { ts, boot, uptimeMs } = this.latest.status;
    const untilEndMs = Math.floor(at.elapsed - this.latest.arrived + lifeMs);
    if (boot && typeof uptimeMs === 'number')
      return { expiresAt, boot, notAfterUptimeMs: uptimeMs + untilEndMs };
    return { expiresAt: ts + untilEndMs < expiresAt - SET_BEYOND_MS ? ts + untilEndMs : expiresAt };
  }

  /** When the event really happened, or undefined when its own time can stand. */
  correct(event: LockEvent, at: Moment): number | undefined {
    if (at.isDoubted) return undefined;
    const estimate = this.estimate(event, at);
    if (
      estimate !== undefined &&
      estimate >= EARLIEST_CREDIBLE &&
      estimate <= at.now + CLOCK_TOLERANCE_MS
    ) {
      return Math.abs(estimate - event.ts) > CLOCK_TOLERANCE_MS ? Math.round(estimate) : undefined;
    }
    return event.ts < EARLIEST_CREDIBLE || event.ts > at.now + CREDIBLY_AHEAD_MS
      ? at.now
      : undefined;
  }

  private estimate(event: LockEvent, at: Moment): number | undefined {
    const elapsed = this.elapsedAt(event);
    if (elapsed !== undefined) return at.now - (at.elapsed - elapsed);
    const otherBoot =
      event.boot && this.latest?.status.boot && event.boot !== this.latest.status.boot;
    const skewMs = otherBoot ? this.inheritedSkewMs : this.skewMs;
    return Math.abs(skewMs) > CLOCK_TOLERANCE_MS ? event.ts - skewMs : undefined;
  }

  /** When this uptime was reached, if it is of the same boot as the latest status. */
  private elapsedAt({ boot, uptimeMs }: Pick<Status, 'boot' | 'uptimeMs'>): number | undefined {
    if (!this.latest || !boot || boot !== this.latest.status.boot) return undefined;
    const known = this.latest.status.uptimeMs;
    return typeof uptimeMs === 'number' && typeof known === 'number'
      ? this.latest.made + (uptimeMs - known)
      : undefined;
  }
}
