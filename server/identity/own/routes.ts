import { passwordChangeFields, profileFields, type UserInfo } from '../../contract/session.ts';
import { text } from '../../contract/text.ts';
import { invalidField } from '../../http/api-error.ts';
import { type Route, route } from '../../http/route.ts';
import { imageResponse } from '../../http/uploads.ts';
import { readImage } from '../../system/images.ts';
import { setPassword } from '../accounts/credentials.ts';
import type { Parts } from '../parts.ts';
import { navigationOf } from '../roles/navigation.ts';
import { assertSessionLasts, type Caller } from '../sessions.ts';
import { issueDeviceProof } from '../sign-in/device-proof.ts';
import type { PasswordProof } from './password-proof.ts';

/** What everyone may do with their own account. */
export function ownRoutes(
  { core, sessions, passwords, writer, stores }: Parts,
  proof: PasswordProof,
  describe: (caller: Caller) => Promise<UserInfo>,
): Route[] {
  const { reads, writes } = core;
  return [
    route({
      method: 'GET',
      path: '/login/userinfo',
      summary:
        'The caller, their permission marks, their menu and the console routes that they may reach',
      access: 'own-session',
      handle: ({ caller }) => describe(caller),
    }),
    route({
      method: 'GET',
      path: '/login/menu',
      summary: 'The caller’s menu as a tree, with their route names and permission marks',
      access: 'own-session',
      handle: async ({ caller }) => ({
        ...(await navigationOf(reads, caller)),
        marks: caller.marks,
      }),
    }),
    route({
      method: 'GET',
      path: '/login/photo',
      summary: 'The caller’s own photo, or 404 when there is none',
      access: 'own-session',
      replyType: 'image/jpeg',
      handle: async ({ caller }) =>
        imageResponse(await readImage(reads, `photo/${caller.accountId}`)),
    }),
    route({
      method: 'POST',
      path: '/login/logout',
      summary: 'Revoke the token',
      access: 'own-session',
      attempt: { action: 'signed-out' },
      handle: ({ caller }) => sessions.signOut(caller),
    }),
    route({
      method: 'POST',
      path: '/login/editPwd',
      summary: 'Change the password and end the account’s other sessions',
      access: 'own-session',
      attempt: { action: 'password-changed' },
      body: passwordChangeFields,
      async handle({ caller, body: { pwd, newPwd } }) {
        const confirmsFirstChange = caller.owes === 'password-change-required' && pwd === newPwd;
        if (!confirmsFirstChange) await proof.demand(caller, pwd);
        if (await proof.matches(caller, newPwd))
          throw invalidField(
            'newPwd',
            text('The new password must differ from the old one', '新密码不能与原密码相同'),
          );
        const passwordHash = await passwords.hash(newPwd, { urgent: true });
        return writes.run(async (tx) => {
          await assertSessionLasts(tx.db, caller);
          const { accountId, actor, tokenHash: keepSession } = caller;
          await setPassword(core, tx, accountId, {
            passwordHash,
            event: 'password-changed',
            actor,
            keepSession,
          });
          return { device: await issueDeviceProof(tx, { id: accountId, passwordHash }) };
        });
      },
    }),
    route({
      method: 'POST',
      path: '/login/profile',
      summary:
        'Change one’s own phone or email. A new address needs pwd, since reset links go to it',
      access: 'own-session',
      attempt: { action: 'updated', resource: 'accounts' },
      partial: true,
      body: profileFields,
      async handle({ caller, body: { pwd, ...given } }) {
        const { email } = (await describe(caller)).user;
        const gavePassword = given.email !== undefined && given.email !== email;
        if (gavePassword) await proof.demand(caller, pwd ?? null);
        await writes.run(async (tx) => {
          await assertSessionLasts(tx.db, caller);
          const owner = { ...caller, gavePassword };
          await writer.updateIn(tx, stores.accounts, owner, caller.accountId, given);
        });
        return describe(caller);
      },
    }),
  ];
}
