import { expressionBuilder, sql } from 'kysely';
import { ALWAYS, allOf, type Condition, flagOf, isOneOf } from '../db/expressions.ts';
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
  /** The account's own district, where what it adds is put unless it says otherwise. */
  homeDistrictId: string | null;
  customerId: string | null;
  /** Only the sites that are authorised for the account. */
  listedOnly: boolean;
  /**
   * Set for someone in a company who does not cover the whole estate. They see and manage only its
   * accounts, so that a contractor can keep no account that outlasts the company's suspension.
   */
  companyId: string | null;
  /** At a centre: only this edge's sites, because of the edge filter or of `homeEdgeId`. */
  edgeId: string | null;
  /** At a centre: the edge that made the account, beyond whose sites and people it sees nothing. */
  homeEdgeId: string | null;
}

export const WHOLE_ESTATE: Scope = {
  kind: 'all',
  accountId: '',
  districtIds: [],
  customerId: null,
  listedOnly: false,
  homeDistrictId: null,
  companyId: null,
  edgeId: null,
  homeEdgeId: null,
};

const eb = expressionBuilder<Tables>();
const byDistrict = ({ kind }: Scope) => kind === 'district' || kind === 'district-and-below';
export const isNarrowed = ({ customerId, listedOnly, edgeId }: Scope) =>
  customerId !== null || listedOnly || edgeId !== null;

export const isWholeEstate = (scope: Scope) => scope.kind === 'all' && !isNarrowed(scope);

interface Holder {
  accountId: string;
  dataScope: DataScope;
  districtId: string | null;
  customerId: string | null;
  companyId: string | null;
  customersOnly: number;
  listedSites: number;
  homeEdgeId: string | null;
}

/** An account that lacks the district or customer that its role calls for sees nothing. */
export async function resolveScope(db: Db, holder: Holder): Promise<Scope> {
  const { accountId, dataScope: kind, districtId, customerId, companyId, homeEdgeId } = holder;
  const listedOnly = kind === 'sites' || holder.listedSites > 0;
  const scope: Scope = {
    kind,
    accountId,
    districtIds: [],
    homeDistrictId: districtId,
    customerId,
    listedOnly,
    companyId,
    edgeId: homeEdgeId,
    homeEdgeId,
  };
  if (holder.customersOnly && !customerId) return { ...scope, kind: 'district' };
  if (isWholeEstate(scope)) return { ...WHOLE_ESTATE, accountId };
  if (!byDistrict(scope) || !districtId) return scope;
  const districtIds = kind === 'district' ? [districtId] : await districtAndBelow(db, districtId);
  return { ...scope, districtIds };
}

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

/** True for a row of `sites`, here called `alias`, that is in scope. */
export function isSiteInScope(scope: Scope, alias: string): Condition {
  const conditions = placedInScope(scope, alias);
  if (scope.edgeId) conditions.push(sql`${sql.ref(`${alias}.nodeId`)} = ${scope.edgeId}`);
  if (scope.listedOnly) {
    conditions.push(sql`exists (select 1 from account_sites as listed
      where listed."accountId" = ${scope.accountId} and listed."siteId" = ${sql.ref(`${alias}.id`)})`);
  }
  return allOf(conditions);
}

/** True where `column` holds the id of a site in scope. */
export function siteInScope(scope: Scope, column: string): Condition {
  if (isWholeEstate(scope)) return ALWAYS;
  return sql`${sql.ref(column)} in (select scoped.id from sites as scoped where ${isSiteInScope(scope, 'scoped')})`;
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
    .where(isSiteInScope(scope, 'held'));
  return sql`${sql.ref(column)} in ${held}`;
}

/** A scope that is made of sites sees the districts that those sites lie in. */
export function districtInScope(scope: Scope, column: string): Condition {
  if (isWholeEstate(scope)) return ALWAYS;
  if (byDistrict(scope) && !isNarrowed(scope)) return isOneOf(column, scope.districtIds);
  const ofSites = ofSiteInScope(scope, column, 'districtId');
  // Or it could put its first site nowhere that its manager sees.
  return scope.kind === 'self'
    ? sql`(${ofSites} or ${sql.ref(column)} = ${scope.homeDistrictId})`
    : ofSites;
}

/** True for a row of `accounts`: oneself, and those that are placed as a site in scope would be. */
export function isAccountInScope(scope: Scope, alias: string): Condition {
  if (isWholeEstate(scope)) return ALWAYS;
  const column = (name: string) => sql.ref(`${alias}.${name}`);
  const conditions = placedInScope(scope, alias);
  if (scope.homeEdgeId) conditions.push(sql`${column('nodeId')} = ${scope.homeEdgeId}`);
  if (scope.companyId) conditions.push(sql`${column('companyId')} = ${scope.companyId}`);
  if (scope.listedOnly) {
    const theirs = sql`select 1 from account_sites as theirs join sites as site on site.id = theirs."siteId"
      where theirs."accountId" = ${column('id')}`;
    const inScope = flagOf(isSiteInScope(scope, 'site'));
    conditions.push(sql`exists (${theirs}) and not exists (${theirs} and ${inScope} = 0)`);
  }
  return sql`(${column('id')} = ${scope.accountId} or ${allOf(conditions)})`;
}

/** True where `column` holds the id of an account in scope. */
export function accountInScope(scope: Scope, column: string): Condition {
  if (isWholeEstate(scope)) return ALWAYS;
  return sql`${sql.ref(column)} in (select member.id from accounts as member where ${isAccountInScope(scope, 'member')})`;
}

/** Whether `inner` reaches nothing beyond `outer`, also as sites and districts are added. */
export async function liesWithin(db: Db, inner: Scope, outer: Scope): Promise<boolean> {
  if (outer.homeEdgeId && inner.homeEdgeId !== outer.homeEdgeId) return false;
  if (outer.customerId && inner.customerId !== outer.customerId) return false;
  if (outer.kind === 'all' && !outer.listedOnly) return true;
  if (inner.listedOnly || inner.kind === 'self') {
    let theirs = db.selectFrom('sites').select('id').where(isSiteInScope(inner, 'sites'));
    // Says the same again, so that the search starts from the short list and not from every site.
    if (inner.listedOnly)
      theirs = theirs.where(
        'id',
        'in',
        db.selectFrom('account_sites').select('siteId').where('accountId', '=', inner.accountId),
      );
    const beyond = theirs.where(flagOf(isSiteInScope(outer, 'sites')), '=', 0);
    return !(await beyond.limit(1).executeTakeFirst());
  }
  if (outer.listedOnly || !byDistrict(outer) || !byDistrict(inner)) return false;
  if (inner.kind === 'district-and-below' && outer.kind === 'district') return false;
  return inner.districtIds.every((id) => outer.districtIds.includes(id));
}
