import { accounts } from '../../contract/resources/accounts.ts';
import {
  approvalFields,
  type Notice,
  registrations,
  rejectionFields,
} from '../../contract/resources/registrations.ts';
import { registrationFields } from '../../contract/session.ts';
import { languageOf, text } from '../../contract/text.ts';
import type { Db, Tables } from '../../db/tables.ts';
import { ApiError } from '../../http/api-error.ts';
import { publicRoute, type Route, route } from '../../http/route.ts';
import { validate } from '../../http/validate.ts';
import { approvalLetter, rejectionLetter } from '../../mail/letters.ts';
import type { Letter } from '../../mail/mailer.ts';
import { requireRow } from '../../resources/reading.ts';
import { SharedTally } from '../../system/shared-tally.ts';
import { senderOf } from '../../system/tally.ts';
import { newPerson } from '../accounts/account-store.ts';
import type { Parts } from '../parts.ts';
import { APPLIANCE } from '../rights.ts';
import type { Caller } from '../sessions.ts';

const PER_SENDER_AND_HOUR = 10;
const MAX_PENDING = 500;

const ALREADY_REVIEWED = text('This registration has already been reviewed', '该申请已审核');
const TOO_MANY_PENDING = text(
  'Too many registrations are waiting for review. Ask an administrator for an account',
  '待审核的申请过多，请联系管理员开通账号',
);

export function registrationRoutes({
  core,
  writer,
  stores,
  passwords,
  verification,
  mailer,
}: Parts): Route[] {
  const { writes, config } = core;
  const applied = new SharedTally(core, 'registrations', 3_600_000);

  const pending = async (db: Db, caller: Caller, id: string) => {
    const { status } = await requireRow(db, stores.registrations, caller, id);
    if (status !== 'pending') throw new ApiError('wrong-state', { message: ALREADY_REVIEWED });
    return db
      .selectFrom('registrations')
      .selectAll()
      .where('id', '=', id)
      .executeTakeFirstOrThrow();
  };
  const tell = async (
    { id, email, language }: Tables['registrations'],
    letter: Letter,
  ): Promise<Notice> => {
    if (!email) return 'no-address';
    if (!(await mailer.isReady())) return 'no-mail';
    return mailer
      .sendAbout({ resource: registrations.name, id }, email, letter, languageOf(language))
      .then(
        () => 'sent',
        () => 'failed',
      );
  };

  return [
    publicRoute({
      method: 'POST',
      path: '/login/register',
      summary:
        'Apply for an account. It needs a verification code, and does not tell whether the name is taken',
      body: registrationFields,
      async handle({ body: { verifyId, verifyCode, password, ...given }, address, language }) {
        if (!config.current.registration) throw new ApiError('registration-closed');
        await verification.check({ verifyId, verifyCode });
        await applied.addOrRefuse(senderOf(address), PER_SENDER_AND_HOUR);
        const issued = { columns: { passwordHash: await passwords.hash(password), language } };
        await writes.run(async (tx) => {
          const { count } = await tx.db
            .selectFrom('registrations')
            .select((eb) => eb.fn.countAll<number>().as('count'))
            .where('status', '=', 'pending')
            .where('deletedAt', 'is', null)
            .executeTakeFirstOrThrow();
          if (count >= MAX_PENDING) throw new ApiError('busy', { message: TOO_MANY_PENDING });
          const author = { ...APPLIANCE, actor: { address } };
          await writer.createIn(
            tx,
            stores.registrations,
            author,
            { ...given, status: 'pending' },
            issued,
          );
        });
      },
    }),
    route({
      method: 'POST',
      path: '/registrations/:id/approve',
      summary:
        'Create the account. Answers with {accountId, username, notice}: whether the applicant was mailed',
      access: ['registrations:review'],
      attempt: { action: 'reviewed' },
      body: approvalFields,
      async handle({ caller, id, body: { note, ...grant } }) {
        const { application, accountId, username } = await writes.run(async (tx) => {
          const application = await pending(tx.db, caller, id);
          const { name, phone, email, passwordHash } = application;
          const username = grant.username ?? application.username ?? '';
          // The number is not judged again, since the country may have been changed.
          const values = {
            ...validate(accounts.fields, { ...grant, username, name, email }),
            phone,
          };
          const issued = newPerson(passwordHash ?? '', false);
          const { id: accountId } = await writer.createIn(
            tx,
            stores.accounts,
            caller,
            values,
            issued,
          );
          await writer.updateIn(tx, stores.registrations, caller, id, {
            status: 'approved',
            note,
            username,
            accountId,
          });
          return { application, accountId, username };
        });
        const letter = approvalLetter(username, config.current.publicAddress ?? '', note);
        return { accountId, username, notice: await tell(application, letter) };
      },
    }),
    route({
      method: 'POST',
      path: '/registrations/:id/reject',
      summary: 'Reject it. Answers with {notice}: whether the applicant was mailed',
      access: ['registrations:review'],
      attempt: { action: 'reviewed' },
      body: rejectionFields,
      async handle({ caller, id, body: { note } }) {
        const application = await writes.run(async (tx) => {
          const found = await pending(tx.db, caller, id);
          await writer.updateIn(tx, stores.registrations, caller, id, { status: 'rejected', note });
          return found;
        });
        return { notice: await tell(application, rejectionLetter(note)) };
      },
    }),
  ];
}
