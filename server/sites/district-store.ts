import { sql } from 'kysely';
import { districts } from '../contract/resources/districts.ts';
import { text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import { invalidField } from '../http/api-error.ts';
import { districtInScope, siteInScope } from '../identity/scope.ts';
import type { ResourceStore } from '../resources/store.ts';
import { firstUsage, type Usage, usedByAccounts } from '../resources/usage.ts';
import { districtAndBelow, districtTree } from './district-tree.ts';

const USERS: Usage[] = [
  { table: 'districts', column: 'parentId', what: text('districts below it', '下级区域') },
  { table: 'sites', column: 'districtId', what: text('sites', '站点') },
  usedByAccounts('districtId'),
];

export function districtStore({ changes }: Core): ResourceStore {
  return {
    resource: districts,
    table: 'districts',
    joins: [['districts as parent', 'parent.id', 'districts.parentId']],
    columns: {
      parentName: 'parent.name',
      siteCount: ({ scope }) => sql`(select count(*) from sites
        where sites."districtId" in ${districtTree(sql.ref('districts.id'))}
        and sites."deletedAt" is null and ${siteInScope(scope, 'sites.id')})`,
    },
    search: ['name', 'parentName'],
    inScope: (scope) => districtInScope(scope, 'districts.id'),
    rules: {
      async check(tx, { id, action, changes: { parentId } }) {
        if (action !== 'updated' || typeof parentId !== 'string') return undefined;
        if (!(await districtAndBelow(tx.db, id)).includes(parentId)) return undefined;
        throw invalidField(
          'parentId',
          text('A district cannot lie inside itself', '上级区域不能是自身或其下级区域'),
        );
      },
      usedBy: (tx, row) => firstUsage(tx.db, row.id, row.name, USERS),
      async written(tx, write) {
        if (write.action === 'updated' && 'parentId' in write.changes) changes.rightsChanged(tx);
      },
    },
  };
}
