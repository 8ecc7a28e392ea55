import type { Tx } from './write-queue.ts';

/** How a process works with the others on its database. SQLite has one process, and none of this. */
export interface Peers {
  /** To the others, if and when the transaction commits. */
  publish(tx: Tx, topic: string, detail: string): void;
  /** To the others, at once. If it is lost, they hear of that as `PEERS_CHANGED`. */
  announce(topic: string, detail: string): void;
  /**
   * Calls `onChange` when this process becomes the one that runs the jobs, and when it no longer is.
   * Resolves after a first try, with what gives the part up for good.
   */
  lead(onChange: (isLeading: boolean) => Promise<void>): Promise<() => Promise<void>>;
  /** Takes a lock that ends with this process, and returns its release. Undefined while another process has it. */
  tryLock(name: string): Promise<(() => Promise<void>) | undefined>;
  /** Whether any process has that lock, this one included. */
  isLocked(name: string): Promise<boolean>;
  hasOthers(): Promise<boolean>;
  shortLived: ShortLived;
}

/** A signal's topic: a process has come or gone, so what it meant to announce may never be heard. */
export const PEERS_CHANGED = 'peers-changed';

/** One of many entries of a `kind`, which is kept for `lifeMs` and while it is among the newest `max`. */
export interface Slot {
  kind: string;
  key: string;
  now: number;
  lifeMs: number;
  max: number;
}

/** What one process would keep in memory. Each call is atomic, and may be made inside a transaction. */
export interface ShortLived {
  set(slot: Slot, value: string): Promise<void>;
  get(slot: Slot): Promise<string | undefined>;
  /** Empties the slot. Of several callers, one gets the value. */
  take(slot: Slot): Promise<string | undefined>;
  /** The times within the last `lifeMs`, oldest first. */
  times(slot: Slot): Promise<number[]>;
  /** Adds `now` to them, unless they are `limit` already. */
  addTime(slot: Slot, limit: number): Promise<boolean>;
}
