import { randomInt } from 'node:crypto';
import { sql } from 'kysely';
import {
  type ApplyOptions,
  ATTACHMENTS,
  applyFields,
  type Followed,
  followFields,
} from '../contract/resources/applications.ts';
import { passwordResetFields } from '../contract/session.ts';
import { text } from '../contract/text.ts';
import { equalsIgnoringCase, inLanguage } from '../db/expressions.ts';
import type { Db } from '../db/tables.ts';
import { ApiError, invalidField } from '../http/api-error.ts';
import { publicRoute, type Route } from '../http/route.ts';
import { setPassword } from '../identity/accounts/credentials.ts';
import { APPLIANCE } from '../identity/rights.ts';
import { DAY_MS, newToken } from '../identity/sessions.ts';
import { isoTime } from '../system/iso-time.ts';
import { hashSecret } from '../system/secrets.ts';
import { SharedTally } from '../system/shared-tally.ts';
import { senderOf, Tally } from '../system/tally.ts';
import { attachmentOf, MAX_ATTACHMENT_BYTES, NOT_ATTACHABLE } from './attachments.ts';
import type { Parts } from './index.ts';
import { checkPeriod } from './period.ts';

const PER_SENDER_AND_HOUR = 10;
const MAX_PENDING = { applications: 500, bytes: 200 * 2 ** 20 };
const LINK_OUTLASTS_VISIT_MS = 30 * DAY_MS;

const FAULTS = {
  closed: text(
    'Applications are closed. Ask your contact at the site',
    '临时进站申请已关闭，请联系站点负责人',
  ),
  full: text(
    'Too many applications are waiting for review. Ask your contact at the site',
    '待审核的申请过多，请联系站点负责人',
  ),
  noSite: text(
    'No site has this code, and no lock this number',
    '没有该编码的站点，也没有该编号的锁',
  ),
  noRole: text('This role is not for visitors', '该角色不可用于临时进站'),
  noLink: text(
    'This link is incomplete, or its application is no longer kept',
    '链接不完整，或该申请已不存在',
  ),
  passwordSet: text('This link can no longer set a password', '该链接已不能用于设置密码'),
};

export const visitorRoles = (db: Db) =>
  db.selectFrom('roles').where('forVisitors', '=', 1).where('deletedAt', 'is', null);

async function placeCalled(db: Db, typed: string) {
  const site = await db
    .selectFrom('sites')
    .select('id')
    .where(equalsIgnoringCase('code', typed))
    .where('deletedAt', 'is', null)
    .executeTakeFirst();
  const lock = await db
    .selectFrom('locks')
    .select(['id', 'siteId'])
    .where(equalsIgnoringCase('deviceNo', typed))
    .where('deletedAt', 'is', null)
    .where('status', '!=', 'retired')
    .executeTakeFirst();
  const siteId = site?.id ?? lock?.siteId;
  if (!siteId) throw invalidField('site', FAULTS.noSite);
  return { siteId, lockId: site ? null : lock?.id };
}

async function checkRoom(db: Db) {
  const waiting = await db
    .selectFrom('applications')
    .select(sql<number>`count(*)`.as('count'))
    .select(
      sql<
        number | null
      >`sum((select sum(size) from attachments where "ownerId" = applications.id))`.as('bytes'),
    )
    .where('status', '=', 'pending')
    .where('deletedAt', 'is', null)
    .executeTakeFirstOrThrow();
  if (waiting.count >= MAX_PENDING.applications || (waiting.bytes ?? 0) >= MAX_PENDING.bytes)
    throw new ApiError('busy', { message: FAULTS.full });
}

/** What a visitor does, with no account. */
export function applyingRoutes({ core, writer, store, passwords, verification }: Parts): Route[] {
  const { reads, writes, clock, config } = core;
  const applied = new SharedTally(core, 'applications', 3_600_000);
  const received = new Tally(clock, 3_600_000);

  const follow = async (db: Db, token: string) => {
    const found = await db
      .selectFrom('applications')
      .innerJoin('sites', 'sites.id', 'siteId')
      .leftJoin('accounts', 'accounts.id', 'accountId')
      .leftJoin('tasks', 'tasks.id', 'taskId')
      .select([
        'number',
        'applications.status',
        'note',
        'maySetPassword',
        'accountId',
        'username',
        'sites.name as siteName',
        'endedAt',
        'tasks.deletedAt',
      ])
      .select(({ fn }) => [
        fn.coalesce('tasks.startsAt', 'applications.startsAt').as('startsAt'),
        fn.coalesce('tasks.endsAt', 'applications.expiresAt').as('expiresAt'),
      ])
      .where('tokenHash', '=', hashSecret(token))
      .executeTakeFirst();
    const now = clock.now();
    if (!found || now > found.expiresAt + LINK_OUTLASTS_VISIT_MS)
      throw new ApiError('link-expired', { message: FAULTS.noLink });
    const isOver =
      found.status !== 'rejected' &&
      (now >= found.expiresAt || !!(found.endedAt ?? found.deletedAt));
    const isOn = found.status === 'approved' && !isOver;
    const view: Followed = {
      number: found.number,
      status: isOver ? 'over' : found.status,
      note: found.note,
      startsAt: found.startsAt === null ? null : isoTime(found.startsAt),
      expiresAt: isoTime(found.expiresAt),
      siteName: isOn ? found.siteName : null,
      username: isOn ? found.username : null,
      maySetPassword: isOn && found.maySetPassword === 1,
    };
    return { view, accountId: found.accountId ?? '' };
  };
  const accountToSetUp = async (db: Db, token: string) => {
    const { view, accountId } = await follow(db, token);
    if (!view.maySetPassword) throw new ApiError('link-expired', { message: FAULTS.passwordSet });
    return accountId;
  };

  return [
    publicRoute({
      method: 'GET',
      path: '/apply/options',
      summary: 'Whether visitors may apply, and the roles that they may ask for',
      async handle({ language }): Promise<ApplyOptions> {
        const named = visitorRoles(reads).select([
          'id',
          inLanguage('name')({ language }).as('name'),
        ]);
        const roles = config.current.applications ? await named.orderBy('createdAt').execute() : [];
        return { open: roles.length > 0, roles };
      },
    }),
    publicRoute({
      method: 'POST',
      path: '/apply',
      summary:
        'Apply for a visit. It needs a verification code, and answers {number, token}: the token is the private link',
      body: applyFields,
      limit(address) {
        // Before the body is read, since anyone may send one this large.
        if (!config.current.applications)
          throw new ApiError('registration-closed', { message: FAULTS.closed });
        received.addOrRefuse(senderOf(address), 5 * PER_SENDER_AND_HOUR);
        return { bytes: ATTACHMENTS.length * MAX_ATTACHMENT_BYTES, message: NOT_ATTACHABLE };
      },
      async handle({ body, address, requestId }) {
        const { name, phone, company, companyPhone, reason, roleId, startsAt, expiresAt } = body;
        checkPeriod(clock.now(), body);
        const files = ATTACHMENTS.flatMap((field) =>
          body[field] ? [attachmentOf(field, body[field])] : [],
        );
        // The centre has checked a code of its own.
        if (!requestId) await verification.check(body);
        await applied.addOrRefuse(senderOf(address), PER_SENDER_AND_HOUR);
        const token = newToken();
        const today = new Date(clock.now()).toLocaleDateString('sv-SE', {
          timeZone: config.timeZone,
        });
        const number = `V${today.slice(2).replaceAll('-', '')}-${randomInt(100_000, 1_000_000)}`;
        await writes.run(async (tx) => {
          const place = await placeCalled(tx.db, body.site);
          if (!(await visitorRoles(tx.db).select('id').where('id', '=', roleId).executeTakeFirst()))
            throw invalidField('roleId', FAULTS.noRole);
          await checkRoom(tx.db);
          const values = { number, ...place, roleId, startsAt, expiresAt, status: 'pending' };
          const columns = {
            name,
            phone,
            company,
            companyPhone,
            reason,
            tokenHash: hashSecret(token),
          };
          const { id } = await writer.createIn(
            tx,
            store,
            { ...APPLIANCE, actor: { address, requestId } },
            values,
            { columns },
          );
          for (const file of files)
            await tx.db
              .insertInto('attachments')
              .values({ ...file, ownerId: id })
              .execute();
        });
        return { number, token };
      },
    }),
    publicRoute({
      method: 'POST',
      path: '/apply/status',
      summary: 'What has become of the application with this private link',
      body: followFields,
      handle: async ({ body }) => (await follow(reads, body.token)).view,
    }),
    publicRoute({
      method: 'POST',
      path: '/apply/password',
      summary: 'Choose the password of the account that an approval made. It works once',
      body: passwordResetFields,
      async handle({ body: { token, newPwd }, address }) {
        await accountToSetUp(reads, token);
        const passwordHash = await passwords.hash(newPwd);
        await writes.run(async (tx) => {
          const accountId = await accountToSetUp(tx.db, token);
          const change = {
            passwordHash,
            event: 'password-reset',
            call: 'POST /api/apply/password',
          } as const;
          await setPassword(core, tx, accountId, { ...change, actor: { accountId, address } });
        });
        return (await follow(reads, token)).view;
      },
    }),
  ];
}
