import { sql } from 'kysely';
import type { Logger } from 'pino';
import type { Clock } from '../drivers/clock.ts';
import { Destinations } from '../drivers/destinations.ts';
import type { Owned } from './db/column-types.ts';
import type { Database } from './db/database.ts';
import type { Dialect } from './db/dialect.ts';
import { ALWAYS, type Condition } from './db/expressions.ts';
import { newId } from './db/ids.ts';
import type { Peers } from './db/peers.ts';
import type { Signals } from './db/signals.ts';
import type { SlowReads } from './db/slow-reads.ts';
import type { Db } from './db/tables.ts';
import type { WriteQueue } from './db/write-queue.ts';
import { ChangeFeed } from './http/change-feed.ts';
import { Journal } from './journal/journal.ts';
import { readConfig, SystemConfig } from './system/config.ts';
import { type DiskSpace, diskSpaceOf } from './system/disk.ts';
import { RightOfWay } from './system/pacing.ts';
import { settingOr } from './system/settings.ts';
import { TimeTrust } from './system/time-trust.ts';

/** An edge has devices, and may report to a centre. A centre has none, and keeps copies of its edges' rows. */
export type Role = 'edge' | 'central';

/** What every feature is handed by the composition root. */
export interface Core {
  role: Role;
  dialect: Dialect;
  nodeId: string;
  clock: Clock;
  time: TimeTrust;
  /** Of the data folder's disk. */
  diskSpace(): Promise<DiskSpace>;
  log: Logger;
  reads: Db;
  slowReads: SlowReads;
  writes: WriteQueue;
  signals: Signals;
  /** Undefined on SQLite, where there are no other processes. */
  peers: Peers | undefined;
  journal: Journal;
  changes: ChangeFeed;
  config: SystemConfig;
  rightOfWay: RightOfWay;
  /** For every connection to an address that a user has typed. */
  destinations: Destinations;
}

export interface CoreOptions extends Pick<Core, 'clock' | 'log'> {
  data: string;
  role?: Role;
  /** The clock is watched for jumps. */
  unattended?: boolean;
  diskSpace?: typeof diskSpaceOf;
}

export function createCore(
  { dialect, reads, slowReads, writes, signals, peers }: Database,
  { data, clock, log, role = 'edge', unattended = false, diskSpace = diskSpaceOf }: CoreOptions,
): Promise<Core> {
  return writes.run(async (tx) => {
    const nodeId = await settingOr(tx, 'nodeId', newId());
    const journal = await Journal.open(tx, clock);
    const config = new SystemConfig(await readConfig(tx.db), { signals, writes, log });
    return {
      role,
      dialect,
      nodeId,
      signals,
      peers,
      clock,
      time: await TimeTrust.open(tx, clock, signals, unattended),
      diskSpace: () => diskSpace(data),
      log,
      reads,
      slowReads,
      writes,
      journal,
      config,
      changes: new ChangeFeed(peers && signals),
      rightOfWay: new RightOfWay(),
      destinations: new Destinations(),
    };
  });
}

/** The bookkeeping columns of a row that this node creates now. */
export function ownedHere({ nodeId, clock }: Core, id: string, createdBy: string | null): Owned {
  const now = clock.now();
  return { id, nodeId, revision: 1, createdBy, createdAt: now, updatedAt: now, deletedAt: null };
}

/** For what a node does by itself to its rows. A centre leaves its copies of the edges' alone. */
export const isOwnRow = ({ role, nodeId }: Core): Condition =>
  role === 'central' ? sql`"nodeId" = ${nodeId}` : ALWAYS;
