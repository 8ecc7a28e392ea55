import type { LockEvent } from '../../drivers/lock/messages.ts';
import { addNumber, covers, gapsIn, type Range, standsAlone } from './ranges.ts';

/** Bounds the work that one lock's batch can cause. A healthy lock has one range. */
export const MAX_RANGES = 1000;

/** Which events of one epoch of one lock are stored. */
export interface Ledger {
  received: Range[];
  /** The latest device time on any of them. */
  latestTs: number;
  /** What the lock last said that it holds. Both are 0 until it says. */
  firstHeld: number;
  lastHeld: number;
}

export interface Gap {
  from: number;
  to: number;
  /** The lock no longer holds these events. */
  lost: boolean;
}

export const blankLedger = (): Ledger => ({ received: [], latestTs: 0, firstHeld: 0, lastHeld: 0 });

export type Admission = 'new' | 'repeat' | 'number-reused' | 'too-many-gaps';

/** Enters the event's number in the ledger, if it is new. */
export function admit(ledger: Ledger, { seq, ts }: LockEvent): Admission {
  if (covers(ledger.received, seq)) {
    // A true repeat is no later than everything stored. This one comes from a lock that restarted
    // its numbering without raising its epoch, and dropping it quietly would lose an event.
    return ts > ledger.latestTs ? 'number-reused' : 'repeat';
  }
  if (ledger.received.length >= MAX_RANGES && standsAlone(ledger.received, seq))
    return 'too-many-gaps';
  addNumber(ledger.received, seq);
  ledger.latestTs = Math.max(ledger.latestTs, ts);
  return 'new';
}

export function gapsOf({ received, firstHeld, lastHeld }: Ledger): Gap[] {
  return gapsIn(received, lastHeld).flatMap(([from, to]) => {
    if (from >= firstHeld || to < firstHeld) return [{ from, to, lost: to < firstHeld }];
    return [
      { from, to: firstHeld - 1, lost: true },
      { from: firstHeld, to, lost: false },
    ];
  });
}
