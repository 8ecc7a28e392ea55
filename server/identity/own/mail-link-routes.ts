import {
  forgotPasswordFields,
  linkFields,
  passwordResetFields,
  RESEND_COOLDOWN_S,
} from '../../contract/session.ts';
import { publicRoute, type Route, route } from '../../http/route.ts';
import { SharedTally } from '../../system/shared-tally.ts';
import { senderOf } from '../../system/tally.ts';
import type { Parts } from '../parts.ts';
import type { MailLinks } from './mail-links.ts';

const REQUESTS_PER_HOUR = 20;

export function mailLinkRoutes({ core, mailer, verification }: Parts, links: MailLinks): Route[] {
  const requests = new SharedTally(core, 'resets-asked', 3_600_000);
  return [
    publicRoute({
      method: 'POST',
      path: '/login/forgot',
      summary: 'Mail a reset link. It needs a verification code, and answers the same for any name',
      body: forgotPasswordFields,
      async handle({ body, address, language }) {
        await mailer.assertReady();
        await verification.check(body);
        await requests.addOrRefuse(senderOf(address), REQUESTS_PER_HOUR);
        // Not awaited, because the time that a mail takes would tell that the account exists.
        links
          .sendResets(body.account, address, language)
          .catch((err) => core.log.warn({ err }, 'a reset link was not sent'));
      },
    }),
    publicRoute({
      method: 'POST',
      path: '/login/reset/check',
      summary:
        'Whose reset link this is, or 409 when it is no longer good. It does not use the link up',
      body: linkFields,
      handle: async ({ body }) => ({
        username: (await links.ownerOf(core.reads, body.token, 'reset')).username,
      }),
    }),
    publicRoute({
      method: 'POST',
      path: '/login/reset',
      summary: 'Set a new password with a mailed link’s token, and end the account’s sessions',
      body: passwordResetFields,
      handle: ({ body, address }) => links.reset(body.token, body.newPwd, address),
    }),
    route({
      method: 'POST',
      path: '/user/resend-email',
      summary: `Mail the caller an activation link, at most once in ${RESEND_COOLDOWN_S} s`,
      access: 'own-session',
      attempt: { action: 'mail' },
      async handle({ caller }) {
        await links.sendActivation(caller);
        return { resendInS: RESEND_COOLDOWN_S };
      },
    }),
    publicRoute({
      method: 'POST',
      path: '/user/activate-email',
      summary: 'Activate an email address with a mailed link’s token',
      body: linkFields,
      handle: ({ body, address }) => links.activate(body.token, address),
    }),
  ];
}
