import { sql } from 'kysely';
import { districts } from '../contract/resources/districts.ts';
import { text } from '../contract/text.ts';
import { invalidField } from '../http/api-error.ts';
import { districtInScope, siteInScope } from '../identity/scope.ts';
import type { ResourceStore } from '../resources/store.ts';
import { countUsers } from '../resources/usage.ts';
import { districtAndBelow, districtTree } from './district-tree.ts';

const USERS = [
  { table: 'districts', column: 'parentId', what: text('districts below it', '下级区域') },
  { table: 'sites', column: 'districtId', what: text('sites', '站点') },
  { table: 'accounts', column: 'districtId', what: text('accounts', '账号') },
] as const;

export function districtStore(): ResourceStore {
  return {
    resource: districts,
    table: 'districts',
    joins: [['districts as parent', 'parent.id', 'districts.parentId']],
    columns: {
      parentName: 'parent.name',
      siteCount: (scope) => sql`(select count(*) from sites
        where sites."districtId" in ${districtTree(sql.ref('districts.id'))}
        and sites."deletedAt" is null and ${siteInScope(scope, 'sites.id')})`,
    },
    search: ['name', 'parentName'],
    inScope: (scope) => districtInScope(scope, 'districts.id'),
    rules: {
      async checkEdit(tx, row, { parentId }) {
        if (typeof parentId !== 'string') return;
        if ((await districtAndBelow(tx.db, row.id)).includes(parentId)) {
          throw invalidField(
            'parentId',
            text('A district cannot lie inside itself', '上级区域不能是自身或其下级区域'),
          );
        }
      },
      async usedBy(tx, row) {
        for (const { table, column, what } of USERS) {
          const count = await countUsers(tx.db, table, column, row.id);
          if (count === 0) continue;
          return text(
            `“${row.name}” still has ${what['en-US']} (${count}). Move or delete them first`,
            `“${row.name}”下还有 ${count} 个${what['zh-CN']}，请先移走或删除`,
          );
        }
        return undefined;
      },
    },
  };
}
