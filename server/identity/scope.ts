import { type Expression, expressionBuilder, type SqlBool, sql } from 'kysely';
import type { DataScope, Db, Tables } from '../db/tables.ts';
import { districtAndBelow } from '../sites/district-tree.ts';

/** The part of the estate that a caller may see and act on. */
export type Scope =
  | { kind: 'all' }
  | { kind: 'districts'; districtIds: string[] }
  /** The sites authorised for this account. */
  | { kind: 'sites'; accountId: string }
  /** The sites that this account created, and what it did itself anywhere. */
  | { kind: 'self'; accountId: string };

export type Condition = Expression<SqlBool>;

const eb = expressionBuilder<Tables>();
const ALWAYS = sql<SqlBool>`1 = 1`;
const NEVER = sql<SqlBool>`1 = 0`;

export async function resolveScope(
  db: Db,
  {
    dataScope,
    accountId,
    districtId,
  }: { dataScope: DataScope; accountId: string; districtId: string | null },
): Promise<Scope> {
  if (dataScope === 'all') return { kind: 'all' };
  if (dataScope === 'sites' || dataScope === 'self') return { kind: dataScope, accountId };
  if (!districtId) return { kind: 'districts', districtIds: [] };
  const districtIds =
    dataScope === 'district' ? [districtId] : await districtAndBelow(db, districtId);
  return { kind: 'districts', districtIds };
}

/** True where `column` holds the id of a site in scope. */
export function siteInScope(scope: Scope, column: string): Condition {
  if (scope.kind === 'all') return ALWAYS;
  if (scope.kind === 'districts' && scope.districtIds.length === 0) return NEVER;
  const sites = eb.selectFrom('sites as scoped').select('scoped.id');
  const siteIds =
    scope.kind === 'districts'
      ? sites.where('scoped.districtId', 'in', scope.districtIds)
      : scope.kind === 'self'
        ? sites.where('scoped.createdBy', '=', scope.accountId)
        : eb.selectFrom('account_sites').select('siteId').where('accountId', '=', scope.accountId);
  return sql`${sql.ref(column)} in ${siteIds}`;
}

/** For something that a person did at a site. */
export function actionInScope(scope: Scope, siteColumn: string, userColumn: string): Condition {
  const atSite = siteInScope(scope, siteColumn);
  if (scope.kind !== 'self') return atSite;
  return sql`(${atSite} or ${sql.ref(userColumn)} = ${scope.accountId})`;
}

/** A scope that is made of sites sees the districts that those sites lie in. */
export function districtInScope(scope: Scope, column: string): Condition {
  if (scope.kind === 'all') return ALWAYS;
  if (scope.kind === 'districts') {
    return scope.districtIds.length > 0
      ? sql`${sql.ref(column)} in (${sql.join(scope.districtIds)})`
      : NEVER;
  }
  const districtIds = eb
    .selectFrom('sites as held')
    .select('held.districtId')
    .where(siteInScope(scope, 'held.id'));
  return sql`${sql.ref(column)} in ${districtIds}`;
}
