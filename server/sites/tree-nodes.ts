import { type AliasableExpression, sql } from 'kysely';
import type { Core } from '../core.ts';
import type { Condition } from '../db/expressions.ts';
import { districtInScope, type Scope, siteInScope } from '../identity/scope.ts';

export interface TreeNode {
  id: string;
  parentId: string | null;
  name: string;
  type: string;
  /** A site's code, or a device's name. */
  detail: string | null;
}

/** A node whose district is out of scope, or was deleted at another node, has no parent, so none dangles. */
export const underDistrict = (scope: Scope, column: string) =>
  sql<string | null>`case when ${districtInScope(scope, column)}
    and ${sql.ref(column)} in (select id from districts as living where living."deletedAt" is null)
    then ${sql.ref(column)} end`;

export function treeNodes(
  { reads, slowReads }: Core,
  table: 'districts' | 'accounts' | 'sites' | 'locks' | 'cameras',
  node: {
    type: string;
    name?: 'deviceNo';
    detail?: string;
    parentId: AliasableExpression<string | null>;
  },
  inScope: Condition,
): Promise<TreeNode[]> {
  return slowReads.all(
    reads
      .selectFrom(table)
      .select(['id', node.parentId.as('parentId'), sql.lit(node.type).as('type')])
      .select(sql.ref<string>(node.name ?? 'name').as('name'))
      .select(sql<string | null>`${node.detail ? sql.ref(node.detail) : null}`.as('detail'))
      .where('deletedAt', 'is', null)
      .where(inScope)
      .orderBy(sql.ref(node.name ?? 'name')),
  );
}

export const districtNodes = (core: Core, scope: Scope) =>
  treeNodes(
    core,
    'districts',
    { type: 'district', parentId: underDistrict(scope, 'districts.parentId') },
    districtInScope(scope, 'districts.id'),
  );

export const siteNodes = (core: Core, scope: Scope) =>
  treeNodes(
    core,
    'sites',
    { type: 'site', detail: 'code', parentId: underDistrict(scope, 'sites.districtId') },
    siteInScope(scope, 'sites.id'),
  );
