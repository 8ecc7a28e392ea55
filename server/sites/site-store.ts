import { sites } from '../contract/resources/sites.ts';
import { text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import { isSiteInScope } from '../identity/scope.ts';
import type { ResourceStore } from '../resources/store.ts';
import { countOfUsers } from '../resources/usage.ts';
import { districtFilter } from './district-tree.ts';

export function siteStore({ config }: Core): ResourceStore {
  return {
    resource: sites,
    table: 'sites',
    joins: [
      ['districts', 'districts.id', 'sites.districtId'],
      ['customers', 'customers.id', 'sites.customerId'],
    ],
    columns: {
      districtName: 'districts.name',
      customerName: 'customers.name',
      lockCount: countOfUsers('locks', 'siteId', 'sites.id'),
    },
    filters: districtFilter(),
    search: [
      'name',
      'code',
      'location',
      'contactName',
      'contactPhone',
      'districtName',
      'customerName',
      'fsuBrand',
    ],
    inScope: (scope) => isSiteInScope(scope, 'sites'),
    rules: {
      unique: 'code',
      defaults: { timeZone: () => config.timeZone },
      async check(_tx, { action, author: { scope }, changes }) {
        // A site in no district would be out of sight of the district's managers.
        if (changes.districtId === null && (action === 'created' || scope.kind === 'self'))
          changes.districtId = scope.homeDistrictId;
        return undefined;
      },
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
