import { FAILURES } from '../../contract/failures.ts';
import { passwordProofFields, profileFields, totpConfirmFields } from '../../contract/session.ts';
import { type Text, text } from '../../contract/text.ts';
import type { Db } from '../../db/tables.ts';
import { ApiError, invalidField } from '../../http/api-error.ts';
import { type Route, route } from '../../http/route.ts';
import { changeAccount, turnOffTotp } from '../accounts/credentials.ts';
import type { Parts } from '../parts.ts';
import { assertSessionLasts, type Caller, endSessions } from '../sessions.ts';
import type { PasswordProof } from './password-proof.ts';
import type { Totp } from './totp.ts';

const wrongState = (message: Text) => new ApiError('wrong-state', { message });

/** The caller's account, if its two-step sign-in is on or off as the call expects. */
async function accountWith(db: Db, caller: Caller, expected: 'on' | 'off') {
  await assertSessionLasts(db, caller);
  const account = await db
    .selectFrom('accounts')
    .select(['username', 'totpSecret'])
    .where('accounts.id', '=', caller.accountId)
    .executeTakeFirstOrThrow();
  if (expected === 'on' && account.totpSecret === null)
    throw wrongState(text('Two-step sign-in is off', '两步验证未开启'));
  if (expected === 'off' && account.totpSecret !== null)
    throw wrongState(text('Two-step sign-in is already on', '两步验证已开启'));
  return account;
}

export function totpRoutes({ core }: Parts, proof: PasswordProof, totp: Totp): Route[] {
  const { reads, writes } = core;
  const own = (action: 'totp-enabled' | 'totp-disabled' | 'recovery-codes-issued') =>
    ({ method: 'POST', access: 'own-session', attempt: { action } }) as const;
  return [
    route({
      ...own('totp-enabled'),
      path: '/login/totp/begin',
      summary:
        'A secret for an authenticator app. It needs pwd unless the role is waiting for this',
      body: { pwd: profileFields.pwd },
      async handle({ caller, body }) {
        const { username } = await accountWith(reads, caller, 'off');
        if (caller.owes !== 'totp-setup-required') await proof.demand(caller, body.pwd);
        return totp.offer(caller, username ?? '');
      },
    }),
    route({
      ...own('totp-enabled'),
      path: '/login/totp/confirm',
      summary:
        'Turn two-step sign-in on and end other sessions. Answers with recovery codes, this once',
      body: totpConfirmFields,
      handle: ({ caller, body }) =>
        writes.run(async (tx) => {
          await accountWith(tx.db, caller, 'off');
          const outcome = await totp.confirm(tx, caller, body.otp);
          if (outcome === 'wrong') throw invalidField('otp', FAILURES['bad-otp'].message);
          if (outcome === 'expired')
            throw wrongState(
              text('That took too long. Please start again', '操作超时，请重新开始'),
            );
          await endSessions(core, tx, [caller.accountId], caller.tokenHash);
          return { recoveryCodes: await totp.issueRecoveryCodes(tx, caller.accountId) };
        }),
    }),
    route({
      ...own('recovery-codes-issued'),
      path: '/login/totp/recovery-codes',
      summary: 'Replace the recovery codes. Answers with the new ones, this once',
      body: passwordProofFields,
      async handle({ caller, body }) {
        await proof.demand(caller, body.pwd);
        return writes.run(async (tx) => {
          await accountWith(tx.db, caller, 'on');
          await changeAccount(core, tx, caller.accountId, 'recovery-codes-issued', caller);
          return { recoveryCodes: await totp.issueRecoveryCodes(tx, caller.accountId) };
        });
      },
    }),
    route({
      ...own('totp-disabled'),
      path: '/login/totp/disable',
      summary:
        'Turn two-step sign-in off. A role that requires it then asks for it to be set up anew',
      body: passwordProofFields,
      async handle({ caller, body }) {
        await proof.demand(caller, body.pwd);
        await writes.run(async (tx) => {
          await accountWith(tx.db, caller, 'on');
          await turnOffTotp(core, tx, caller.accountId, caller);
        });
      },
    }),
  ];
}
