import { sql } from 'kysely';
import { companies } from '../../contract/resources/companies.ts';
import type { Core } from '../../core.ts';
import { ALWAYS, type Condition } from '../../db/expressions.ts';
import type { Tx } from '../../db/write-queue.ts';
import type { ResourceStore, Write } from '../../resources/store.ts';
import { firstUsage, usedByAccounts } from '../../resources/usage.ts';
import { assertAdministratorRemains, assertManages } from '../authority.ts';
import { accountInScope, type Scope } from '../scope.ts';
import { endSessions } from '../sessions.ts';
import { peopleCount } from './account-store.ts';

/** A contractor works in many districts, so staff see them all. A tenant sees only its own. */
function inScope(scope: Scope): Condition {
  if (!scope.customerId) return ALWAYS;
  return sql`(companies."createdBy" = ${scope.accountId} or companies.id in (
    select staff."companyId" from accounts as staff where ${accountInScope(scope, 'staff.id')}))`;
}

/** People must sign in again afterwards. API tokens only pause, since a program cannot. */
async function applyStatus(core: Core, tx: Tx, { id, author, changes }: Write) {
  const members = await tx.db
    .selectFrom('accounts')
    .select(['id', 'kind'])
    .where('companyId', '=', id)
    .where('deletedAt', 'is', null)
    .execute();
  if (!author.administrator)
    for (const member of members) await assertManages(tx.db, author, member.id);
  await assertAdministratorRemains(tx.db);
  const people = members.filter(({ kind }) => kind === 'person').map((member) => member.id);
  if (changes.status === 'suspended') await endSessions(core, tx, people);
  core.changes.changed(tx, 'accounts', null);
}

export function companyStore(core: Core): ResourceStore {
  return {
    resource: companies,
    table: 'companies',
    joins: [],
    columns: { accountCount: peopleCount('companyId', 'companies.id') },
    search: ['name', 'contactName', 'phone'],
    inScope,
    rules: {
      unique: 'name',
      usedBy: (tx, { id, name }) => firstUsage(tx.db, id, name, [usedByAccounts('companyId')]),
      async written(tx, write) {
        if (write.action === 'updated' && 'status' in write.changes)
          await applyStatus(core, tx, write);
      },
    },
  };
}
