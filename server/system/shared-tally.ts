import type { Core } from '../core.ts';
import type { Slot } from '../db/peers.ts';
import { throttled } from '../http/api-error.ts';
import { hashSecret } from './secrets.ts';
import { MAX_KEYS, Tally } from './tally.ts';

/** A `Tally` that all processes keep together, for a limit that must not grow with their number. */
export class SharedTally {
  private readonly own: Tally;

  constructor(
    private readonly core: Pick<Core, 'clock' | 'peers'>,
    private readonly kind: string,
    private readonly windowMs: number,
  ) {
    this.own = new Tally(core.clock, windowMs);
  }

  /** How long ago each one in the window was, in milliseconds, oldest first. */
  async ages(key: string): Promise<number[]> {
    const { peers } = this.core;
    if (!peers) return this.own.ages(key);
    const slot = this.slotOf(key);
    // Another machine's clock may be a little ahead.
    return (await peers.shortLived.times(slot)).map((at) => Math.max(0, slot.now - at));
  }

  async add(key: string) {
    const { peers } = this.core;
    if (peers) await peers.shortLived.addTime(this.slotOf(key), Infinity);
    else this.own.add(key);
  }

  async clear(key: string) {
    const { peers } = this.core;
    if (peers) await peers.shortLived.take(this.slotOf(key));
    else this.own.clear(key);
  }

  /** Counts one more, unless the window already holds `limit`. Returns the wait until it will not. */
  async tryAdd(key: string, limit: number): Promise<number> {
    const { peers } = this.core;
    if (!peers) return this.own.tryAdd(key, limit);
    if (await peers.shortLived.addTime(this.slotOf(key), limit)) return 0;
    return this.windowMs - ((await this.ages(key)).at(-limit) ?? this.windowMs - 1);
  }

  async addOrRefuse(key: string, limit: number) {
    const waitMs = await this.tryAdd(key, limit);
    if (waitMs > 0) throw throttled(waitMs);
  }

  private slotOf(key: string): Slot {
    const { kind, windowMs: lifeMs } = this;
    return { kind, lifeMs, max: MAX_KEYS, key: hashSecret(key), now: this.core.clock.now() };
  }
}
