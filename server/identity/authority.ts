import type { Mark } from '../contract/marks.ts';
import { ADMINISTRATOR_ROLE } from '../contract/resources/roles.ts';
import { type Text, text } from '../contract/text.ts';
import type { Db } from '../db/tables.ts';
import { ApiError } from '../http/api-error.ts';
import { activeAccounts, marksOf, type Rights, rightsOf } from './rights.ts';
import { isWholeEstate, liesWithin } from './scope.ts';

export const OWN_COMPANY_ONLY = text(
  'You manage only the accounts of your own company',
  '您只能管理本单位的账号',
);

export const ROLE_ABOVE = text('This role has permissions that you lack', '该角色包含您没有的权限');

export const beyondOwnRights = (message: Text, field?: string) =>
  new ApiError('beyond-own-rights', { message, errors: field ? [{ field, message }] : undefined });

const holdsAll = (holder: Rights, marks: readonly Mark[]) =>
  marks.every((mark) => holder.marks.includes(mark));

/** Whether a role has nothing that `holder` lacks. The administrator's also has what is yet to come. */
export async function coversRole(db: Db, holder: Rights, roleId: string): Promise<boolean> {
  if (holder.administrator) return true;
  return roleId !== ADMINISTRATOR_ROLE && holdsAll(holder, await marksOf(db, roleId));
}

/** In what an account exceeds `manager`, if in anything. */
async function excessOf(db: Db, accountId: string, manager: Rights) {
  if (manager.administrator && isWholeEstate(manager.scope)) return undefined;
  const theirs = await rightsOf(db, accountId);
  if ((theirs.administrator && !manager.administrator) || !holdsAll(manager, theirs.marks))
    return 'marks';
  if (manager.scope.companyId && theirs.companyId !== manager.scope.companyId) return 'company';
  return (await liesWithin(db, theirs.scope, manager.scope)) ? undefined : 'scope';
}

export const manages = async (db: Db, manager: Rights, accountId: string) =>
  !(await excessOf(db, accountId, manager));

/** Its issuer has seen an API token, so it works only while they are active and could issue it again. */
export async function issuerStillCovers(db: Db, tokenId: string): Promise<boolean> {
  const issuer = await activeAccounts(db)
    .select('accounts.id')
    .where(
      'accounts.id',
      '=',
      db.selectFrom('accounts as token').select('token.createdBy').where('token.id', '=', tokenId),
    )
    .executeTakeFirst();
  return issuer !== undefined && manages(db, await rightsOf(db, issuer.id), tokenId);
}

/** Before touching an account: whoever can reset a password can become its owner. */
export async function assertManages(db: Db, manager: Rights, accountId: string) {
  const excess = await excessOf(db, accountId, manager);
  if (!excess) return;
  if (excess === 'company') throw beyondOwnRights(OWN_COMPANY_ONLY);
  throw beyondOwnRights(
    text(
      'That account has rights or sites that you lack, so you cannot manage it',
      '该账号拥有您没有的权限或站点，您不能管理它',
    ),
  );
}

/** After writing an account: nobody grants more than they hold. */
export async function assertNotRaised(db: Db, manager: Rights, accountId: string) {
  const excess = await excessOf(db, accountId, manager);
  if (!excess) return;
  if (excess === 'company') throw beyondOwnRights(OWN_COMPANY_ONLY, 'companyId');
  throw beyondOwnRights(
    excess === 'marks'
      ? ROLE_ABOVE
      : text(
          'This would reach sites beyond your own. Choose a narrower role, or list its authorised sites',
          '这将超出您自己的站点范围，请选择范围更小的角色，或指定授权站点',
        ),
    'roleId',
  );
}

/** The people who can sign in and do everything, everywhere. */
export function fullAdministrators(db: Db) {
  return activeAccounts(db)
    .where('roleId', '=', ADMINISTRATOR_ROLE)
    .where('kind', '=', 'person')
    .where('customerId', 'is', null)
    .where('listedElsewhere', '=', 0)
    .where('accounts.nodeId', 'not in', db.selectFrom('edges').select('id'))
    .where((eb) =>
      eb.not(
        eb.exists(
          eb.selectFrom('account_sites').select('siteId').whereRef('accountId', '=', 'accounts.id'),
        ),
      ),
    );
}

/** After any write that could have removed, demoted, narrowed or suspended one. */
export async function assertAdministratorRemains(db: Db) {
  if (!(await fullAdministrators(db).select('accounts.id').limit(1).executeTakeFirst()))
    throw new ApiError('last-administrator');
}
