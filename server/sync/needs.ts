import type { Revoker } from '../access/revoking/revoker.ts';
import type { AlarmEngine } from '../alarms/engine.ts';
import type { Core } from '../core.ts';
import type { CarriedMail } from '../devices/carried.ts';
import type { Catalogue } from '../equipment/profiles/catalogue.ts';
import type { OnFailure } from '../http/app.ts';
import type { Route } from '../http/route.ts';
import type { Passwords } from '../identity/passwords.ts';
import type { Sessions } from '../identity/sessions.ts';
import type { Verification } from '../identity/sign-in/verification.ts';
import type { RollupKeeper } from '../insights/rollups/keeper.ts';
import type { ResourceStore } from '../resources/store.ts';
import type { ResourceWriter } from '../resources/writing.ts';
import type { Job } from '../system/jobs.ts';
import type { Vault } from '../system/vault.ts';
import type { MediaFiles } from '../video/media/files.ts';

/** What either side of sync takes from the other features. */
export interface Needs {
  core: Core;
  vault: Vault;
  stores: readonly ResourceStore[];
  writer: ResourceWriter;
  sessions: Sessions;
  passwords: Passwords;
  verification: Verification;
  revoker: Revoker;
  carriedMail: CarriedMail;
  alarms: AlarmEngine;
  catalogue: Catalogue;
  keeper: RollupKeeper;
  media: { files: MediaFiles; recount(): void };
  onFailure: OnFailure;
}

/** An edge's side, or a centre's. */
export interface Side {
  /** The whole route table, from those of the other features. */
  routes(others: Route[]): Route[];
  /** Whether this node may hold another's rows. */
  isInUse(): boolean;
  jobs: Job[];
  /** Before anything else is written. */
  load(): Promise<void>;
  /** Once calls are served. */
  start(): Promise<void>;
  /** Before the calls that are under way are waited for. */
  stop(): Promise<void>;
}
