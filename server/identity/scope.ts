import { expressionBuilder, sql } from 'kysely';
import { ALWAYS, allOf, type Condition, isOneOf } from '../db/expressions.ts';
import type { DataScope } from '../db/identity-tables.ts';
import type { Db, Tables } from '../db/tables.ts';
import { districtAndBelow } from '../sites/district-tree.ts';

/** The part of the estate that an account may see and act on: what meets every one of these. */
export interface Scope {
  /** `self` is the sites that the account created, and what it did itself anywhere. */
  kind: DataScope;
  accountId: string;
  /** For the two district kinds. */
  districtIds: string[];
  customerId: string | null;
  /** Only the sites that are authorised for the account. */
  listedOnly: boolean;
}

export const WHOLE_ESTATE: Scope = {
  kind: 'all',
  accountId: '',
  districtIds: [],
  customerId: null,
  listedOnly: false,
};

const eb = expressionBuilder<Tables>();
const byDistrict = ({ kind }: Scope) => kind === 'district' || kind === 'district-and-below';
const isNarrowed = ({ customerId, listedOnly }: Scope) => customerId !== null || listedOnly;

export const isWholeEstate = (scope: Scope) => scope.kind === 'all' && !isNarrowed(scope);

interface Holder {
  accountId: string;
  dataScope: DataScope;
  districtId: string | null;
  customerId: string | null;
  customersOnly: number;
  listedSites: number;
}

/** An account that lacks the district or customer that its role calls for sees nothing. */
export async function resolveScope(db: Db, holder: Holder): Promise<Scope> {
  const { accountId, dataScope: kind, districtId, customerId } = holder;
  const listedOnly = kind === 'sites' || holder.listedSites > 0;
  const scope: Scope = { kind, accountId, districtIds: [], customerId, listedOnly };
  if (holder.customersOnly && !customerId) return { ...scope, kind: 'district' };
  if (!byDistrict(scope) || !districtId) return scope;
  const districtIds = kind === 'district' ? [districtId] : await districtAndBelow(db, districtId);
  return { ...scope, districtIds };
}

const listedFor = (accountId: string) =>
  eb.selectFrom('account_sites').select('siteId').where('accountId', '=', accountId);

/** What sites and accounts have in common: a district, a customer and a creator. */
function placedInScope(scope: Scope, alias: string): Condition[] {
  const equals = (column: string, value: string): Condition =>
    sql`${sql.ref(`${alias}.${column}`)} = ${value}`;
  return [
    ...(byDistrict(scope) ? [isOneOf(`${alias}.districtId`, scope.districtIds)] : []),
    ...(scope.kind === 'self' ? [equals('createdBy', scope.accountId)] : []),
    ...(scope.customerId ? [equals('customerId', scope.customerId)] : []),
  ];
}

/** True where `column` holds the id of a site in scope. */
export function siteInScope(scope: Scope, column: string): Condition {
  if (isWholeEstate(scope)) return ALWAYS;
  const conditions = placedInScope(scope, 'scoped');
  if (scope.listedOnly) conditions.push(sql`scoped.id in ${listedFor(scope.accountId)}`);
  return sql`${sql.ref(column)} in (select scoped.id from sites as scoped where ${allOf(conditions)})`;
}

/** For something that a person did at a site. */
export function actionInScope(scope: Scope, siteColumn: string, userColumn: string): Condition {
  const atSite = siteInScope(scope, siteColumn);
  if (scope.kind !== 'self') return atSite;
  return sql`(${atSite} or ${sql.ref(userColumn)} = ${scope.accountId})`;
}

/** True where `column` holds what one of the sites in scope has in `siteColumn`. */
export function ofSiteInScope(
  scope: Scope,
  column: string,
  siteColumn: 'districtId' | 'customerId',
): Condition {
  const held = eb
    .selectFrom('sites as held')
    .select(`held.${siteColumn}`)
    .where('held.deletedAt', 'is', null)
    .where(siteInScope(scope, 'held.id'));
  return sql`${sql.ref(column)} in ${held}`;
}

/** A scope that is made of sites sees the districts that those sites lie in. */
export function districtInScope(scope: Scope, column: string): Condition {
  if (isWholeEstate(scope)) return ALWAYS;
  if (byDistrict(scope) && !isNarrowed(scope)) return isOneOf(column, scope.districtIds);
  return ofSiteInScope(scope, column, 'districtId');
}

/** Oneself, and accounts that are placed as a site in scope would be. */
export function accountInScope(scope: Scope, column: string): Condition {
  if (isWholeEstate(scope)) return ALWAYS;
  const conditions = placedInScope(scope, 'member');
  if (scope.listedOnly) {
    const theirs = sql`select 1 from account_sites as theirs where theirs."accountId" = member.id`;
    conditions.push(
      sql`exists (${theirs}) and not exists (${theirs} and not ${siteInScope(scope, 'theirs.siteId')})`,
    );
  }
  return sql`${sql.ref(column)} in (select member.id from accounts as member
    where member.id = ${scope.accountId} or ${allOf(conditions)})`;
}

/** Whether `inner` reaches nothing beyond `outer`, also as sites and districts are added. */
export async function liesWithin(db: Db, inner: Scope, outer: Scope): Promise<boolean> {
  if (outer.customerId && inner.customerId !== outer.customerId) return false;
  if (outer.kind === 'all' && !outer.listedOnly) return true;
  if (inner.listedOnly || inner.kind === 'self') {
    const beyond = await db
      .selectFrom('sites')
      .select('id')
      .where(siteInScope(inner, 'sites.id'))
      .where((where) => where.not(siteInScope(outer, 'sites.id')))
      .limit(1)
      .executeTakeFirst();
    return !beyond;
  }
  if (outer.listedOnly || !byDistrict(outer) || !byDistrict(inner)) return false;
  if (inner.kind === 'district-and-below' && outer.kind === 'district') return false;
  return inner.districtIds.every((id) => outer.districtIds.includes(id));
}
