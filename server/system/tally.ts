import type { Clock } from '../../drivers/clock.ts';
import { throttled } from '../http/api-error.ts';
import { boundedMap } from './bounded-map.ts';

export const MAX_KEYS = 20_000;

/** When things happened, by key, over a sliding window. It is in memory, and bounded. */
export class Tally {
  private readonly times = boundedMap<number[]>(MAX_KEYS);

  constructor(
    private readonly clock: Clock,
    private readonly windowMs: number,
  ) {}

  /** How long ago each one in the window was, in milliseconds, oldest first. */
  ages(key: string): number[] {
    const now = this.clock.elapsed();
    return (this.times.get(key) ?? []).map((at) => now - at).filter((age) => age < this.windowMs);
  }

  add(key: string) {
    const now = this.clock.elapsed();
    const recent = (this.times.get(key) ?? []).filter((at) => now - at < this.windowMs);
    this.times.set(key, [...recent.slice(-999), now]);
  }

  clear(key: string) {
    this.times.delete(key);
  }

  /** Counts one more, unless the window already holds `limit`. Returns the wait until it will not. */
  tryAdd(key: string, limit: number): number {
    const ages = this.ages(key);
    if (ages.length >= limit) return this.windowMs - (ages.at(-limit) ?? 0);
    this.add(key);
    return 0;
  }

  addOrRefuse(key: string, limit: number) {
    const waitMs = this.tryAdd(key, limit);
    if (waitMs > 0) throw throttled(waitMs);
  }
}

/** What counts as one sender. One IPv6 subscriber has a whole /64 to send from. */
export function senderOf(address: string): string {
  if (!address.includes(':')) return address;
  const [head = [], tail = []] = address.split('::').map((half) => (half ? half.split(':') : []));
  const zeros = Array<string>(Math.max(0, 8 - head.length - tail.length)).fill('0');
  return [...head, ...zeros, ...tail].slice(0, 4).join(':');
}
