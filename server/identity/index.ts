import type { Core } from '../core.ts';
import { Accounts } from './accounts.ts';
import { Passwords } from './passwords.ts';
import { identityRoutes } from './routes.ts';
import { Sessions } from './sessions.ts';

/** Who people are, and what they may do. */
export function createIdentity(core: Core) {
  const passwords = new Passwords();
  const accounts = new Accounts(core, passwords);
  const sessions = new Sessions(core, passwords);
  return { passwords, accounts, sessions, routes: identityRoutes(core, sessions, accounts) };
}
