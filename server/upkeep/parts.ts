import type { AlarmEngine } from '../alarms/engine.ts';
import type { ChainWatch } from '../audit/chain-watch.ts';
import type { Core } from '../core.ts';
import type { Tx } from '../db/write-queue.ts';
import type { Caller, Sessions } from '../identity/sessions.ts';
import type { RollupKeeper } from '../insights/rollups/keeper.ts';
import type { EntryBodies } from '../journal/entries.ts';
import type { Tls } from '../security/tls.ts';
import type { SigningKey } from '../system/signing-key.ts';
import type { Vault } from '../system/vault.ts';
import type { Quota } from '../video/media/quota.ts';
import type { Backups } from './backups/backups.ts';
import type { Heartbeat } from './heartbeat.ts';

export interface UpkeepOptions {
  data: string;
  /** The `sitewarden` command's file, which makes backups in a process of its own. By default, the one that is running. */
  program?: string;
  /** A folder on another disk or machine, to which each backup is copied. */
  backupCopy?: string;
  /** Turns on daily backups, retention and the watch on disk and clock, which a clock that skips would upset. */
  unattended?: boolean;
  /** The latest lines of the log, for the support bundle. */
  recentLog?(): string[];
}

/** What upkeep takes from the other features. */
export interface Needs {
  core: Core;
  options: UpkeepOptions;
  vault: Vault;
  signer: SigningKey;
  sessions: Sessions;
  alarms: AlarmEngine;
  chain: ChainWatch;
  keeper: RollupKeeper;
  quota: Quota;
  tls: Tls | undefined;
}

export interface Parts extends Needs {
  backups: Backups;
  heartbeat: Heartbeat;
  /** Has the checks made again soon. */
  review(): void;
}

export const noteDeed = (
  { journal }: Core,
  tx: Tx,
  { actor }: Caller,
  deed: EntryBodies['upkeep.handled']['deed'],
  file?: string,
) => journal.append(tx, [{ type: 'upkeep.handled', body: { deed, file }, actor }]);
