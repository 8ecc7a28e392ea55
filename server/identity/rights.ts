import { sql } from 'kysely';
import { MARKS, type Mark, type Standing, unmetNeed } from '../contract/marks.ts';
import type { Action } from '../contract/resources/operations.ts';
import { ADMINISTRATOR_ROLE } from '../contract/resources/roles.ts';
import type { Language } from '../contract/text.ts';
import type { Db } from '../db/tables.ts';
import type { Actor } from '../journal/entries.ts';
import { isWholeEstate, resolveScope, type Scope, WHOLE_ESTATE } from './scope.ts';

/** What an account may do, and where. */
export interface Rights {
  administrator: boolean;
  marks: readonly Mark[];
  scope: Scope;
}

/** Whom a row is read for. */
export interface Viewer extends Rights {
  language: Language;
}

/** Who is writing. There is no actor when the appliance itself is. */
export interface Author extends Viewer {
  actor?: Actor;
  /** They have just typed their current password. */
  gavePassword?: boolean;
  /** They are taking a step of a workflow, which has checked their right to what it changes. */
  takesStep?: boolean;
  /** What the operation log calls their edit, where it is more than an edit. */
  step?: Action;
  /** A work order is changing its own task, which nothing else may. */
  forOrder?: true;
  /** They are giving the same values to several rows, and may not have looked at each. */
  inBulk?: boolean;
  /** They are importing so many rows that listing each one's values would hold up the doors. */
  ofMany?: true;
  /** It is the centre's change, taking effect at an edge. Its personal data is not journaled again. */
  synced?: true;
  /** It is an edge's revocation, taking effect at the centre. */
  pleaded?: true;
}

export const APPLIANCE: Author = {
  administrator: true,
  marks: MARKS,
  scope: WHOLE_ESTATE,
  language: 'en-US',
};

/** At a centre, an edge's account stops when the edge is revoked, or as soon as it is asked to stop it. */
export const isBarredAtCentre = sql<boolean>`(accounts."nodeId" in (select id from edges where "tokenHash" is null)
  or accounts.id in (select "targetId" from edge_requests
    where status = 'pending' and revokes = 1 and kind = 'call' and "targetId" is not null))`;

/** About `accounts`: what its scope needs besides its own and its role's columns. */
export const SCOPE_COLUMNS = [
  sql<number>`(select count(*) from account_sites where "accountId" = accounts.id) + accounts."listedElsewhere"`.as(
    'listedSites',
  ),
  sql<string | null>`(select id from edges where id = accounts."nodeId")`.as('homeEdgeId'),
] as const;

/** Those that are not deleted, disabled or suspended. */
export function activeAccounts(db: Db) {
  return db
    .selectFrom('accounts')
    .leftJoin('companies', 'companies.id', 'accounts.companyId')
    .where('accounts.status', '=', 'normal')
    .where('accounts.deletedAt', 'is', null)
    .where((eb) => eb.not(isBarredAtCentre))
    .where((eb) => eb('companyId', 'is', null).or('companies.status', '=', 'normal'));
}

/** The menus that a role holds. A centre can delete one that an edge has meanwhile given to somebody. */
export function menusOf(db: Db, roleId: string) {
  return db
    .selectFrom('menus')
    .where(
      'menus.id',
      'in',
      db
        .selectFrom('role_menus')
        .innerJoin('roles', 'roles.id', 'roleId')
        .select('menuId')
        .where('roleId', '=', roleId)
        .where('roles.deletedAt', 'is', null),
    );
}

/** The marks on a role's menus, whether or not they count for any one of its accounts. */
export async function marksOf(db: Db, roleId: string): Promise<readonly Mark[]> {
  if (roleId === ADMINISTRATOR_ROLE) return MARKS;
  const held = await menusOf(db, roleId).select('mark').distinct().execute();
  return MARKS.filter((mark) => held.some((menu) => menu.mark === mark));
}

/** As they would be if the account were enabled, so that a disabled superior is still a superior. */
export async function rightsOf(
  db: Db,
  accountId: string,
): Promise<Rights & { companyId: string | null }> {
  const holder = await db
    .selectFrom('accounts')
    .innerJoin('roles', 'roles.id', 'accounts.roleId')
    .select(['roleId', 'districtId', 'customerId', 'companyId'])
    .select(['dataScope', 'manages', 'customersOnly'])
    .select(SCOPE_COLUMNS)
    .where('accounts.id', '=', accountId)
    .executeTakeFirstOrThrow();
  const scope = await resolveScope(db, { ...holder, accountId });
  const standing: Standing = {
    administrator: holder.roleId === ADMINISTRATOR_ROLE && !holder.homeEdgeId,
    manages: holder.manages === 1,
    wholeEstate: isWholeEstate(scope),
  };
  const marks = (await marksOf(db, holder.roleId)).filter((mark) => !unmetNeed(mark, standing));
  return { administrator: standing.administrator, marks, scope, companyId: holder.companyId };
}
