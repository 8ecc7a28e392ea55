import type { Clock } from '../../drivers/clock.ts';
import { boundedMap } from './bounded-map.ts';

export const MAX_ENTRIES = 10_000;

/** Short-lived values in memory. When it is full, the oldest go early. */
export class Expiring<Value> {
  private readonly entries: ReturnType<typeof boundedMap<{ value: Value; endsAt: number }>>;

  constructor(
    private readonly clock: Clock,
    private readonly lifeMs: number,
    maxEntries = MAX_ENTRIES,
  ) {
    this.entries = boundedMap(maxEntries);
  }

  set(key: string, value: Value) {
    this.entries.set(key, { value, endsAt: this.clock.elapsed() + this.lifeMs });
  }

  get(key: string): Value | undefined {
    const entry = this.entries.peek(key);
    return entry && this.clock.elapsed() < entry.endsAt ? entry.value : undefined;
  }

  take(key: string): Value | undefined {
    const value = this.get(key);
    this.entries.delete(key);
    return value;
  }
}
