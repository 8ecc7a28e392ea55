import type { Core } from '../../core.ts';
import { SharedTally } from '../../system/shared-tally.ts';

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
export class Backoff extends SharedTally {
  constructor(core: Core, kind: string) {
    super(core, kind, WINDOW_MS);
  }

  async waitMs(key: string, free = FREE.client, firstWaitMs = FIRST_WAIT_MS): Promise<number> {
    const ages = await this.ages(key);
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

  constructor(core: Core) {
    this.failures = new Backoff(core, 'wrong-passwords');
  }

  async waitMs(attempt: Attempt): Promise<number> {
    const own = await this.failures.waitMs(clientOf(attempt));
    if (attempt.proven) return own;
    return Math.max(
      own,
      await this.failures.waitMs(attempt.sender, FREE.sender),
      (await this.isUnderAttack(attempt))
        ? await this.failures.waitMs(clientOf(attempt), FREE.underAttack, LONGEST_WAIT_MS)
        : 0,
    );
  }

  async needsVerification(attempt: Attempt): Promise<boolean> {
    if ((await this.count(clientOf(attempt))) > 0) return true;
    if (attempt.proven) return false;
    return (await this.count(attempt.sender)) >= SUSPECT_FAILURES || this.isUnderAttack(attempt);
  }

  async failed(attempt: Attempt) {
    const keys = attempt.proven
      ? [clientOf(attempt)]
      : [clientOf(attempt), attempt.sender, attempt.account];
    for (const key of keys) await this.failures.add(key);
  }

  /** The sender's count stays, or signing in to one account would buy guesses at others. */
  succeeded(attempt: Attempt) {
    return this.failures.clear(clientOf(attempt));
  }

  private async count(key: string) {
    return (await this.failures.ages(key)).length;
  }

  private async isUnderAttack({ account }: Attempt) {
    return (await this.count(account)) >= ATTACK_FAILURES;
  }
}

const clientOf = ({ account, sender, proven }: Attempt) => `${account} ${sender} ${proven}`;
