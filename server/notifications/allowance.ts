import { type Channel, limitsOf } from './kinds.ts';

/** A little longer than the services count, since a request takes time to reach them. */
const MINUTE_MS = 62_000;
const SECOND_MS = 1200;
/** Enough for every limit that a service imposes. */
const STORED = 100;

/**
 * Keeps a channel within its rate. Half of a minute's messages may go at once. The other half is
 * spread out, so that a critical alarm in a storm waits seconds for its turn, and not a minute.
 */
export class Allowance {
  private times: number[] = [];
  /** The channel's `recent` as it was last read or written. Another process may add to it. */
  private stored: string | null = null;

  /** How many may go now with no pause between them. */
  burst(channel: Channel, now: number): number {
    return Math.ceil(limitsOf(channel).perMinute / 2) - this.recent(channel, now).length;
  }

  nextAt(channel: Channel, now: number): number {
    const { perMinute, perSecond } = limitsOf(channel);
    const times = this.recent(channel, now);
    const after = (back: number, spanMs: number) => (times.at(-back) ?? -Infinity) + spanMs;
    return Math.max(
      now,
      after(perMinute, MINUTE_MS),
      perSecond ? after(perSecond, SECOND_MS) : now,
      this.burst(channel, now) > 0 ? now : after(1, Math.ceil(MINUTE_MS / perMinute)),
    );
  }

  /** Returns what to store as the channel's `recent`. */
  spend(channel: Channel, now: number): string {
    this.times = [...this.recent(channel, now), now];
    this.stored = JSON.stringify(this.times.slice(-STORED));
    return this.stored;
  }

  private recent(channel: Channel, now: number): number[] {
    const read: number[] = channel.recent === this.stored ? [] : JSON.parse(channel.recent ?? '[]');
    this.stored = channel.recent;
    const last = this.times.at(-1) ?? -Infinity;
    const times = [...this.times, ...read.filter((time) => time > last)];
    // A clock that is put back leaves times in the future.
    this.times = times.map((time) => Math.min(time, now)).filter((time) => time > now - MINUTE_MS);
    return this.times;
  }
}
