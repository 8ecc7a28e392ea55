import { sites } from '../contract/resources/sites.ts';
import { text } from '../contract/text.ts';
import { siteInScope } from '../identity/scope.ts';
import type { ResourceStore } from '../resources/store.ts';
import { countOfUsers } from '../resources/usage.ts';
import { DISTRICT_FILTER } from './district-tree.ts';

export function siteStore(): ResourceStore {
  return {
    resource: sites,
    table: 'sites',
    joins: [['districts', 'districts.id', 'sites.districtId']],
    columns: {
      districtName: 'districts.name',
      lockCount: countOfUsers('locks', 'siteId', 'sites.id'),
    },
    filters: DISTRICT_FILTER,
    search: ['name', 'code', 'location', 'contactName', 'contactPhone', 'districtName'],
    inScope: (scope) => siteInScope(scope, 'sites.id'),
    rules: {
      unique: 'code',
      defaults: { timeZone: () => Intl.DateTimeFormat().resolvedOptions().timeZone },
      async usedBy(_tx, { name, lockCount }) {
        if (lockCount === 0) return undefined;
        const locks =
          lockCount === 1 ? '1 lock. Move or delete it' : `${lockCount} locks. Move or delete them`;
        return text(
          `“${name}” still has ${locks} first`,
          `“${name}”下还有 ${lockCount} 把电子锁，请先移走或删除`,
        );
      },
    },
  };
}
