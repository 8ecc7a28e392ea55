import type { Logger } from 'pino';
import type { Clock } from '../drivers/clock.ts';
import type { SlowReads } from './db/slow-reads.ts';
import type { Db, Owned } from './db/tables.ts';
import type { WriteQueue } from './db/write-queue.ts';
import type { ChangeFeed } from './http/change-feed.ts';
import type { Journal } from './journal/journal.ts';

/** What every feature is handed by the composition root. */
export interface Core {
  nodeId: string;
  clock: Clock;
  log: Logger;
  reads: Db;
  slowReads: SlowReads;
  writes: WriteQueue;
  journal: Journal;
  changes: ChangeFeed;
}

/** The bookkeeping columns of a row that this node creates now. */
export function ownedHere({ nodeId, clock }: Core, id: string, createdBy: string | null): Owned {
  const now = clock.now();
  return { id, nodeId, revision: 1, createdBy, createdAt: now, updatedAt: now, deletedAt: null };
}
