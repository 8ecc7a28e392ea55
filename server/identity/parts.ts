import type { Core } from '../core.ts';
import type { Mailer } from '../mail/mailer.ts';
import type { ResourceStore } from '../resources/store.ts';
import type { ResourceWriter } from '../resources/writing.ts';
import type { Vault } from '../system/vault.ts';
import type { Passwords } from './passwords.ts';
import type { Sessions } from './sessions.ts';
import type { Verification } from './sign-in/verification.ts';

/** What the parts of this feature are handed. */
export interface Parts {
  core: Core;
  writer: ResourceWriter;
  mailer: Mailer;
  vault: Vault;
  passwords: Passwords;
  sessions: Sessions;
  verification: Verification;
  stores: Record<'accounts' | 'formerAccounts' | 'registrations', ResourceStore>;
}
