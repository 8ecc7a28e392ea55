import type { Core } from '../core.ts';
import { accountStore, formerAccountStore } from './accounts/account-store.ts';
import { companyStore } from './accounts/company-store.ts';
import { accountRoutes } from './accounts/routes.ts';
import { tokenStore } from './accounts/token-store.ts';
import { mailLinkRoutes } from './own/mail-link-routes.ts';
import { MailLinks } from './own/mail-links.ts';
import { PasswordProof } from './own/password-proof.ts';
import { ownRoutes } from './own/routes.ts';
import { Totp } from './own/totp.ts';
import { totpRoutes } from './own/totp-routes.ts';
import { userInfoOf } from './own/user-info.ts';
import type { Parts } from './parts.ts';
import type { Passwords } from './passwords.ts';
import { registrationRoutes } from './registrations/routes.ts';
import { registrationStore } from './registrations/store.ts';
import { menuStore } from './roles/menu-store.ts';
import { roleStore } from './roles/role-store.ts';
import { type Caller, Sessions } from './sessions.ts';
import { signInRoutes } from './sign-in/routes.ts';
import { SignIn } from './sign-in/sign-in.ts';
import { Verification } from './sign-in/verification.ts';

/** Who people are, and what they may do. */
export function createIdentity(core: Core, passwords: Passwords, verificationText?: () => string) {
  const sessions = new Sessions(core);
  const verification = new Verification(core, verificationText);
  const stores = {
    accounts: accountStore(core, passwords),
    formerAccounts: formerAccountStore(),
    registrations: registrationStore(core),
  };
  return {
    passwords,
    sessions,
    verification,
    stores: [
      ...Object.values(stores),
      companyStore(core),
      tokenStore(core),
      roleStore(core),
      menuStore(core),
    ],
    /** Apart from the rest, because the writer is made from every feature's stores. */
    routes(others: Pick<Parts, 'writer' | 'mailer' | 'vault'>) {
      const parts: Parts = { ...others, core, passwords, sessions, verification, stores };
      const links = new MailLinks(parts);
      const proof = new PasswordProof(parts);
      const totp = new Totp(parts);
      const describe = (caller: Caller) => userInfoOf(parts, links, caller);
      return [
        ...signInRoutes(parts, new SignIn(parts, totp), describe),
        ...ownRoutes(parts, proof, describe),
        ...totpRoutes(parts, proof, totp),
        ...mailLinkRoutes(parts, links),
        ...registrationRoutes(parts),
        ...accountRoutes(parts),
      ];
    },
  };
}
