import type { Clock } from '../../../drivers/clock.ts';
import { Tally } from '../../system/tally.ts';

const WINDOW_MS = 3_600_000;
const FIRST_WAIT_MS = 30_000;
const LONGEST_WAIT_MS = 15 * 60_000;

/** How many failures in the window cost no wait. */
const FREE = { client: 5, sender: 30, underAttack: 2 };
/** From this many failures, from anywhere, an account counts as under attack. */
const ATTACK_FAILURES = 10;
/** From this many, a sender needs a verification code for any account. */
const SUSPECT_FAILURES = 5;

/** Failures by key. Past the free ones, each doubles the wait before the next attempt. */
export class Backoff extends Tally {
  constructor(clock: Clock) {
    super(clock, WINDOW_MS);
  }

  waitMs(key: string, free = FREE.client, firstWaitMs = FIRST_WAIT_MS): number {
    const ages = this.ages(key);
    if (ages.length < free) return 0;
    const waitMs = Math.min(firstWaitMs * 2 ** (ages.length - free), LONGEST_WAIT_MS);
    return Math.max(0, waitMs - (ages.at(-1) ?? 0));
  }
}

export interface Attempt {
  /** Stands for the user name, whether or not there is such an account. */
  account: string;
  sender: string;
  /** Whether the browser has proved that it has signed in to this account before. */
  proven: boolean;
}

/**
 * Only one's own failures ever make one wait, so no stranger can lock an account out. An attack on
 * an account shrinks every sender's allowance for it, and a proven browser is judged apart from its
 * address, which a stranger may share.
 */
export class SignInThrottle {
  private readonly failures: Backoff;

  constructor(clock: Clock) {
    this.failures = new Backoff(clock);
  }

  waitMs(attempt: Attempt): number {
    const own = this.failures.waitMs(clientOf(attempt));
    if (attempt.proven) return own;
    return Math.max(
      own,
      this.failures.waitMs(attempt.sender, FREE.sender),
      this.isUnderAttack(attempt)
        ? this.failures.waitMs(clientOf(attempt), FREE.underAttack, LONGEST_WAIT_MS)
        : 0,
    );
  }

  needsVerification(attempt: Attempt): boolean {
    if (this.count(clientOf(attempt)) > 0) return true;
    return (
      !attempt.proven &&
      (this.count(attempt.sender) >= SUSPECT_FAILURES || this.isUnderAttack(attempt))
    );
  }

  failed(attempt: Attempt) {
    const keys = attempt.proven
      ? [clientOf(attempt)]
      : [clientOf(attempt), attempt.sender, attempt.account];
    for (const key of keys) this.failures.add(key);
  }

  /** The sender's count stays, or signing in to one account would buy guesses at others. */
  succeeded(attempt: Attempt) {
    this.failures.clear(clientOf(attempt));
  }

  private count(key: string) {
    return this.failures.ages(key).length;
  }

  private isUnderAttack({ account }: Attempt) {
    return this.count(account) >= ATTACK_FAILURES;
  }
}

const clientOf = ({ account, sender, proven }: Attempt) => `${account} ${sender} ${proven}`;
