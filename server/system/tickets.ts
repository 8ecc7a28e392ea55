import { hash } from 'node:crypto';
import type { Core } from '../core.ts';
import type { Slot } from '../db/peers.ts';
import { Expiring, MAX_ENTRIES } from './expiring.ts';
import { openWith, sealWith } from './sealing.ts';
import { hashSecret } from './secrets.ts';

/**
 * Short-lived values that any process can redeem by their secret. With one process they are in
 * memory. With several they are in the database as JSON, under the secret's hash and sealed with
 * the secret itself, so that the database alone gives away neither.
 */
export class Tickets<Value> {
  private readonly own: Expiring<Value>;

  constructor(
    private readonly core: Pick<Core, 'clock' | 'peers'>,
    private readonly kind: string,
    private readonly lifeMs: number,
    private readonly max = MAX_ENTRIES,
  ) {
    this.own = new Expiring(core.clock, lifeMs, max);
  }

  async set(secret: string, value: Value) {
    const { peers } = this.core;
    if (!peers) return this.own.set(secret, value);
    await peers.shortLived.set(this.slotOf(secret), sealWith(keyOf(secret), JSON.stringify(value)));
  }

  async get(secret: string): Promise<Value | undefined> {
    const { peers } = this.core;
    if (!peers) return this.own.get(secret);
    return opened(secret, await peers.shortLived.get(this.slotOf(secret)));
  }

  /** Of several callers, one gets the value. */
  async take(secret: string): Promise<Value | undefined> {
    const { peers } = this.core;
    if (!peers) return this.own.take(secret);
    return opened(secret, await peers.shortLived.take(this.slotOf(secret)));
  }

  private slotOf(secret: string): Slot {
    const { kind, lifeMs, max } = this;
    return { kind, lifeMs, max, key: hashSecret(`slot ${secret}`), now: this.core.clock.now() };
  }
}

const keyOf = (secret: string) => hash('sha256', `seal ${secret}`, 'buffer');

const opened = (secret: string, sealed: string | undefined) =>
  sealed === undefined ? undefined : JSON.parse(openWith(keyOf(secret), sealed));
