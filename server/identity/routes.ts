import { permittedRoutes } from '../contract/screens.ts';
import {
  passwordChangeFields,
  type SignedIn,
  signInFields,
  type UserInfo,
} from '../contract/session.ts';
import { text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import { ApiError, invalidField } from '../http/api-error.ts';
import { publicRoute, type Route, route } from '../http/route.ts';
import { readSetting } from '../system/settings.ts';
import type { Accounts } from './accounts.ts';
import type { Caller, Sessions } from './sessions.ts';

export function identityRoutes(core: Core, sessions: Sessions, accounts: Accounts): Route[] {
  const describe = async ({
    accountId,
    username,
    name,
    mustChangePassword,
    marks,
  }: Caller): Promise<UserInfo> => ({
    user: { id: accountId, username, name, mustChangePassword },
    marks,
    routes: permittedRoutes(marks),
    demo: (await readSetting(core.reads, 'demo')) !== undefined,
  });

  return [
    publicRoute({
      method: 'POST',
      path: '/login',
      summary: 'Sign in. Answers with a token and the same data as /login/userinfo',
      body: signInFields,
      async handle({ body, address }): Promise<SignedIn> {
        const token = await sessions.signIn(body.username, body.password, address);
        const caller = await sessions.authenticate(token, address);
        if (!caller) throw new ApiError('bad-credentials');
        return { token, ...(await describe(caller)) };
      },
    }),
    route({
      method: 'GET',
      path: '/login/userinfo',
      summary: 'The caller, their permission marks and the console routes that they may reach',
      access: 'own-session',
      handle: ({ caller }) => describe(caller),
    }),
    route({
      method: 'POST',
      path: '/login/logout',
      summary: 'Revoke the token',
      access: 'own-session',
      handle: ({ caller }) => sessions.signOut(caller),
    }),
    route({
      method: 'POST',
      path: '/login/editPwd',
      summary: 'Change the password and end the account’s other sessions',
      access: 'own-session',
      body: passwordChangeFields,
      async handle({ caller, body: { pwd, newPwd } }) {
        const confirmsFirstChange = caller.mustChangePassword && pwd === newPwd;
        if (!confirmsFirstChange && !(await sessions.passwordIs(caller, pwd))) {
          throw invalidField('pwd', text('The current password is wrong', '当前密码错误'));
        }
        if (await sessions.passwordIs(caller, newPwd)) {
          throw invalidField(
            'newPwd',
            text('The new password must differ from the old one', '新密码不能与原密码相同'),
          );
        }
        await accounts.setPassword(caller.accountId, newPwd, {
          actor: caller,
          keepSession: caller.tokenHash,
        });
      },
    }),
  ];
}
