import type { Clock } from '../clock.ts';
import type { Destinations } from '../destinations.ts';
import { type BrokerCause, causeOf } from '../dialects/site-broker.ts';

const TIMEOUT_MS = 15_000;

export type SendCause =
  | BrokerCause
  | 'redirected'
  | 'refused'
  | 'rate-limited'
  | 'signature'
  | 'token'
  | 'not-understood';

interface Advice {
  /** How often it is worth trying in all, where that is less than usual. */
  tries?: number;
  /** How long the service wants to be left alone. */
  waitMs?: number;
}

export const FINAL: Advice = { tries: 1 };

/** Why a message was not taken. `said` is in the other side's words, which may repeat a secret. */
export class SendFault<Cause extends string = SendCause> extends Error {
  constructor(
    readonly why: Cause,
    readonly said = '',
    readonly advice: Advice = {},
  ) {
    super(why);
  }
}

export interface Attempt {
  clock: Clock;
  /** Aborted when the appliance stops. */
  signal: AbortSignal;
  destinations: Destinations;
}

/** Gives an exchange a deadline and names its failure. `over` is aborted however it ends, to hang up. */
export async function bounded<Result>(
  { clock, signal }: Attempt,
  exchange: (over: AbortSignal) => Promise<Result>,
  timeoutMs = TIMEOUT_MS,
): Promise<Result> {
  const over = new AbortController();
  try {
    signal.throwIfAborted();
    return await new Promise<Result>((resolve, reject) => {
      const giveUp = () => reject(new SendFault('no-answer'));
      over.signal.addEventListener('abort', clock.after(timeoutMs, giveUp));
      signal.addEventListener('abort', giveUp, { signal: over.signal });
      exchange(over.signal).then(resolve, reject);
    });
  } catch (error) {
    if (error instanceof SendFault || !(error instanceof Error)) throw error;
    const why = causeOf(error);
    throw new SendFault(why, error.message, why === 'barred' ? FINAL : {});
  } finally {
    over.abort();
  }
}
