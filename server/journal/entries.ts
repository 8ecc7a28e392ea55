import type { LockEvent } from '../../drivers/lock/messages.ts';

interface AboutLock {
  lockId: string;
  deviceNo: string;
  siteId: string;
}

interface RowChange {
  resource: string;
  id: string;
  revision: number;
  before?: Record<string, unknown>;
  after?: Record<string, unknown>;
}

/** Each type of entry and its body. A body carries what changed, and never a secret. */
export interface EntryBodies {
  'appliance.started': { version: string };
  'appliance.key-adopted': { kid: string; publicKey: string };

  'row.created': RowChange;
  'row.updated': RowChange;
  'row.deleted': RowChange;

  'account.signed-in': { accountId: string };
  'account.signed-out': { accountId: string };
  'account.password-changed': { accountId: string };

  'lock.online': AboutLock;
  'lock.offline': AboutLock;
  'lock.secret-issued': AboutLock;
  'lock.event': AboutLock & {
    event: LockEvent;
    /** Present when the lock's clock was wrong: when the event really happened. */
    correctedTs?: number;
    /** Present when the lock has since restarted its numbering. */
    epochEnded?: true;
    /** Present when the door opened while the lock was last known to be unlocked. */
    boltDrawn?: true;
  };
  /** A well-formed event whose number could not be accepted. */
  'lock.event-set-aside': AboutLock & { event: LockEvent; cause: string };

  'command.sent': AboutLock & { id: string; reason: string; expiresAt: number };
  'command.unanswered': { id: string };
}

export type EntryType = keyof EntryBodies;

/** Raised when a body changes in a way that an older reader would get wrong. */
export const ENTRY_VERSION = 1;

/** The person behind an action, and the address that they acted from. */
export interface Actor {
  accountId: string;
  address: string;
}

export type Entry<Type extends EntryType = EntryType> = {
  [T in Type]: {
    type: T;
    body: EntryBodies[T];
    /** Unix milliseconds; the time of appending unless given. */
    at?: number;
    actor?: Actor;
    /** Stored beside the chain, not in it, so that it can be erased. */
    personal?: Record<string, unknown>;
  };
}[Type];
