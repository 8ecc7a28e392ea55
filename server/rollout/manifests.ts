import { sql } from 'kysely';
import type { Row } from '../contract/resource.ts';
import { manifestDeviceFields, manifests } from '../contract/resources/manifests.ts';
import { text } from '../contract/text.ts';
import { ALWAYS, type Condition, isOneOfIgnoringCase, lowerCase } from '../db/expressions.ts';
import { lockInScope } from '../devices/lock-conditions.ts';
import { invalidField } from '../http/api-error.ts';
import { type Route, route } from '../http/route.ts';
import { isWholeEstate, type Scope } from '../identity/scope.ts';
import { draftEdit } from '../resources/drafts.ts';
import { readRows, requireRow } from '../resources/reading.ts';
import { visibleRows } from '../resources/scoped-rows.ts';
import type { ResourceStore } from '../resources/store.ts';
import { countOfUsers } from '../resources/usage.ts';
import { inParts } from '../system/pacing.ts';
import type { Parts } from './parts.ts';

const NAMED = 5;

/** A tenant sees its own. Others see those that they added, and those with a lock of theirs. */
function inScope(scope: Scope): Condition {
  if (isWholeEstate(scope)) return ALWAYS;
  if (scope.customerId) return sql`manifests."customerId" = ${scope.customerId}`;
  return sql`(manifests."createdBy" = ${scope.accountId} or exists (select 1 from locks as shipped
    where shipped."manifestId" = manifests.id and shipped."deletedAt" is null and ${lockInScope(scope, 'shipped')}))`;
}

export function manifestStore(): ResourceStore {
  return {
    resource: manifests,
    table: 'manifests',
    joins: [['customers', 'customers.id', 'manifests.customerId']],
    columns: {
      customerName: 'customers.name',
      lockCount: ({ scope }) =>
        countOfUsers('locks', 'manifestId', 'manifests.id', lockInScope(scope, 'used')),
    },
    search: ['batch', 'customerName', 'consignee', 'phone', 'logisticsNo'],
    inScope,
    rules: {
      unique: 'batch',
      usedBy: [{ table: 'locks', column: 'manifestId', what: text('locks', '电子锁') }],
    },
  };
}

const some = (numbers: unknown[]) =>
  [...numbers.slice(0, NAMED), ...(numbers.length > NAMED ? ['…'] : [])].join(', ');

export function manifestDevicesRoute({ core, writer, locks, manifests: store }: Parts): Route {
  return route({
    method: 'POST',
    path: '/manifests/:id/devices',
    summary: 'Put locks on the manifest by their device numbers, all or none',
    access: ['manifests:edit'],
    attempt: { action: 'updated' },
    body: manifestDeviceFields,
    async handle({ caller, id, body }) {
      await requireRow(core.reads, store, caller, id);
      // A scanner gives the label's whole address, which ends with the number.
      const numbers = body.deviceNos
        .normalize('NFKC')
        .split(/[\s,;、]+/)
        .flatMap((word) => word.split('/').at(-1) || []);
      const rows: Row[] = [];
      for (const part of inParts([...new Set(numbers.map(lowerCase))], 250)) {
        const named = visibleRows(core.reads, locks, caller.scope).where(
          isOneOfIgnoringCase('locks.deviceNo', part),
        );
        rows.push(...(await readRows(core, locks, caller, named)));
      }
      const found = new Set(rows.map(({ deviceNo }) => lowerCase(String(deviceNo))));
      const unknown = some(numbers.filter((number) => !found.has(lowerCase(number))));
      if (unknown)
        throw invalidField(
          'deviceNos',
          text(
            `These locks were not found: ${unknown}. Correct them, or add them under Locks first`,
            `找不到以下电子锁：${unknown}。请更正，或先在电子锁管理中新增`,
          ),
        );
      const taken = some(
        rows.flatMap(({ deviceNo, manifestId }) =>
          manifestId && manifestId !== id ? [deviceNo] : [],
        ),
      );
      if (taken)
        throw invalidField(
          'deviceNos',
          text(`These are on another manifest: ${taken}`, `以下电子锁已列入其他发货单：${taken}`),
        );
      const writes = rows.flatMap(
        (lock) => draftEdit(locks, caller, lock, { manifestId: id }) ?? [],
      );
      await core.writes.run((tx) => writer.applyIn(tx, locks, writes));
      return { updated: writes.length };
    },
  });
}
