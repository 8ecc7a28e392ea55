import { sql } from 'kysely';
import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { allOf, inLanguage } from '../../db/expressions.ts';
import type { Db, Tables } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { invalidField } from '../../http/api-error.ts';
import type { ResourceStore, Write } from '../../resources/store.ts';
import { districtFilter } from '../../sites/district-tree.ts';
import {
  assertManages,
  assertNotRaised,
  beyondOwnRights,
  coversRole,
  manages,
  ROLE_ABOVE,
} from '../authority.ts';
import { isAccountInScope } from '../scope.ts';
import { endSessions } from '../sessions.ts';

/** What the stores of people and of API tokens share: both are accounts with a role and a scope. */
export function grantStore(kind: Tables['accounts']['kind']) {
  return {
    table: 'accounts',
    joins: [
      ['roles', 'roles.id', 'accounts.roleId'],
      ['companies', 'companies.id', 'accounts.companyId'],
      ['districts', 'districts.id', 'accounts.districtId'],
      ['customers', 'customers.id', 'accounts.customerId'],
    ],
    columns: {
      roleName: inLanguage('roles.name'),
      companyName: 'companies.name',
      districtName: 'districts.name',
      customerName: 'customers.name',
    },
    links: { siteIds: { table: 'account_sites', own: 'accountId', other: 'siteId' } },
    annotate: async (db, viewer, { id }) => ({ manageable: await manages(db, viewer, id) }),
    filters: districtFilter('accounts.districtId'),
    inScope: (scope) => allOf([sql`accounts.kind = ${kind}`, isAccountInScope(scope, 'accounts')]),
  } satisfies Omit<ResourceStore, 'resource' | 'search'>;
}

export async function checkGrant(db: Db, { action, author, id, before, changes }: Write) {
  if (before) await assertManages(db, author, id);
  if (action === 'created') changes.companyId ??= author.scope.companyId;
  if (id === author.actor?.accountId && 'companyId' in changes && !author.administrator)
    throw beyondOwnRights(
      text('You cannot change your own company', '您不能修改自己的所属单位'),
      'companyId',
    );
  // Also its marks that would not count yet, because a wider scope would wake them.
  if (changes.roleId && !(await coversRole(db, author, String(changes.roleId))))
    throw beyondOwnRights(ROLE_ABOVE, 'roleId');
  if (!['roleId', 'districtId', 'customerId'].some((name) => name in changes)) return;

  const { roleId, districtId, customerId, siteIds } = { ...before, ...changes };
  const role = await db
    .selectFrom('roles')
    .select(['dataScope', 'customersOnly'])
    .where('id', '=', String(roleId))
    .executeTakeFirstOrThrow();
  if (role.dataScope.startsWith('district') && !districtId) {
    const message = text(
      'This role’s scope is a district. Please select one',
      '该角色按区域划分数据范围，请选择区域',
    );
    throw invalidField('districtId', message);
  }
  if (role.dataScope === 'sites' && 'roleId' in changes && String(siteIds) === '') {
    const message = text(
      'This role sees only authorised sites. Please select them',
      '该角色只能看到授权站点，请选择站点',
    );
    throw invalidField('siteIds', message);
  }
  if (role.customersOnly && !customerId) {
    const message = text(
      'This role is for customers. Please select one',
      '该角色是客户角色，请选择客户',
    );
    throw invalidField('customerId', message);
  }
}

export async function afterGrant(core: Core, tx: Tx, { action, author, id, changes }: Write) {
  if (action !== 'deleted') await assertNotRaised(tx.db, author, id);
  // Ended rather than paused, so that enabling the account again revives no stolen token.
  if (action === 'deleted' || changes.status === 'disabled') await endSessions(core, tx, [id]);
  core.changes.rightsChanged(tx, [id]);
}
