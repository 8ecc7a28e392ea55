/** An answer that took longer than this to come back is too stale to set a clock by. */
const NONCE_LIFE_MS = 10_000;
const OPEN_NONCES = 8;
/** So that an appliance whose own clock has jumped cannot take the passive locks far with it. */
const MAX_CARRIED_STEP_MS = 10 * 60_000;

/** A lock's clock, and whether it can be believed. Times that are passed in are uptime. */
export class Timekeeper {
  trusted = false;
  /** When each was asked. A heartbeat must not void the one that a phone has gone to have answered. */
  private readonly nonces = new Map<string, number>();
  private latestCarried = 0;

  constructor(private atBoot: number) {}

  at(uptimeMs: number): number {
    return this.atBoot + uptimeMs;
  }

  ask(value: string, uptimeMs: number): string {
    this.nonces.set(value, uptimeMs);
    for (const oldest of this.nonces.keys())
      if (this.nonces.size > OPEN_NONCES) this.nonces.delete(oldest);
    return value;
  }

  /** The only way to gain trust, or to go back. False if it answers no question of this lock's. */
  takeAnswer(nonce: string, now: number, uptimeMs: number): boolean {
    if (uptimeMs - (this.nonces.get(nonce) ?? -Infinity) > NONCE_LIFE_MS) return false;
    this.nonces.clear();
    this.atBoot = now - uptimeMs;
    this.latestCarried = now;
    this.trusted = true;
    return true;
  }

  /** A carried time may be of any age, so it only shows that it is no earlier than that. */
  takeCarried(now: number, uptimeMs: number) {
    if (now <= this.latestCarried) return;
    this.latestCarried = now;
    this.atBoot += Math.max(0, Math.min(MAX_CARRIED_STEP_MS, now - this.at(uptimeMs)));
  }

  shift(byMs: number) {
    this.atBoot += byMs;
  }

  /** The clock runs through a reset on its own battery. Without that, it starts again from 0. */
  restart(uptimeMs: number, clockLost: boolean) {
    this.atBoot = clockLost ? 0 : this.at(uptimeMs);
    this.trusted &&= !clockLost;
    this.nonces.clear();
  }
}
