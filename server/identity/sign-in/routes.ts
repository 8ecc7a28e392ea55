import {
  type SignedIn,
  secondStepFields,
  signInFields,
  type UserInfo,
} from '../../contract/session.ts';
import type { Language } from '../../contract/text.ts';
import { ApiError } from '../../http/api-error.ts';
import { publicRoute, type Route } from '../../http/route.ts';
import { hashSecret } from '../../system/secrets.ts';
import type { Parts } from '../parts.ts';
import type { Caller } from '../sessions.ts';
import type { SignIn } from './sign-in.ts';

export function signInRoutes(
  { sessions, verification }: Parts,
  signIn: SignIn,
  describe: (caller: Caller) => Promise<UserInfo>,
): Route[] {
  const welcome = async (
    opened: { token: string; device: string },
    { address, language }: { address: string; language: Language },
  ): Promise<SignedIn> => {
    const caller = await sessions.authenticate({
      tokenHash: hashSecret(opened.token),
      address,
      language,
    });
    if (!caller) throw new ApiError('bad-credentials');
    return { ...opened, ...(await describe(caller)) };
  };

  return [
    publicRoute({
      method: 'POST',
      path: '/login',
      summary: 'Sign in. Answers with a token and the same data as /login/userinfo',
      body: signInFields,
      handle: async (request) =>
        welcome(await signIn.withPassword(request.body, request.address), request),
    }),
    publicRoute({
      method: 'POST',
      path: '/login/otp',
      summary:
        'Finish a sign-in that answered `otp-required`, with an authenticator or recovery code',
      body: secondStepFields,
      async handle(request) {
        const { ticket, otp } = request.body;
        return welcome(await signIn.withCode(ticket, otp, request.address), request);
      },
    }),
    publicRoute({
      method: 'GET',
      path: '/login/getVerify',
      summary: 'A verification code as {verifyId, image}. It is good for one try within 5 minutes',
      handle: ({ address }) => verification.issue(address),
    }),
  ];
}
