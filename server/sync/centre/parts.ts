import type { Core } from '../../core.ts';
import type { Vault } from '../../system/vault.ts';
import type { EdgeAlarms } from './alarms.ts';
import type { Requests } from './requests.ts';
import type { Shares } from './shares.ts';

/** What the pieces of a centre share. */
export interface Parts {
  core: Core;
  vault: Vault;
  alarms: EdgeAlarms;
  requests: Requests;
  shares: Shares;
}
