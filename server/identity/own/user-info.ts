import type { UserInfo } from '../../contract/session.ts';
import { inLanguage } from '../../db/expressions.ts';
import { readSetting } from '../../system/settings.ts';
import { holdsOn } from '../../upkeep/holds.ts';
import type { Parts } from '../parts.ts';
import { navigationOf } from '../roles/navigation.ts';
import type { Caller } from '../sessions.ts';
import type { MailLinks } from './mail-links.ts';

export async function userInfoOf(
  { core, mailer }: Parts,
  links: MailLinks,
  caller: Caller,
): Promise<UserInfo> {
  const { reads } = core;
  const id = caller.accountId;
  const countOf = (table: 'account_sites' | 'recovery_codes') =>
    reads
      .selectFrom(table)
      .select((eb) => eb.fn.countAll<number>().as('count'))
      .where('accountId', '=', id);
  const { username, photoAt, totpSecret, requireTotp, emailActivated, sites, codes, ...shown } =
    await reads
      .selectFrom('accounts')
      .innerJoin('roles', 'roles.id', 'accounts.roleId')
      .leftJoin('companies', 'companies.id', 'accounts.companyId')
      .leftJoin('districts', 'districts.id', 'accounts.districtId')
      .leftJoin('customers', 'customers.id', 'accounts.customerId')
      .select(['username', 'accounts.name', 'accounts.phone', 'email', 'emailActivated', 'photoAt'])
      .select([
        'dataScope',
        'totpSecret',
        'requireTotp',
        inLanguage('roles.name')(caller).as('roleName'),
      ])
      .select([
        'companies.name as companyName',
        'districts.name as districtName',
        'customers.name as customerName',
      ])
      .select([countOf('account_sites').as('sites'), countOf('recovery_codes').as('codes')])
      .where('accounts.id', '=', id)
      .executeTakeFirstOrThrow();

  const activationDue = shown.email !== null && !emailActivated && (await mailer.isReady());
  const demo = await readSetting(reads, 'demo');
  return {
    user: {
      id,
      username: username ?? '',
      ...shown,
      authorisedSites: sites ?? 0,
      photoAt: photoAt === null ? null : new Date(photoAt).toISOString(),
      mustChangePassword: caller.owes === 'password-change-required',
      emailChk: !activationDue,
      emailActivated: emailActivated === 1,
      resendInS: Math.ceil((await links.activationWaitMs(id)) / 1000),
      totp: totpSecret !== null,
      totpRequired: caller.kind === 'person' && requireTotp === 1,
      recoveryCodesLeft: codes ?? 0,
    },
    marks: [...caller.marks],
    ...(await navigationOf(reads, caller)),
    role: core.role,
    holds: await holdsOn(core, reads),
    demo: demo !== undefined,
    simulatorUrl: demo?.startsWith('http://') ? demo : undefined,
  };
}
