import { sql } from 'kysely';
import { registrations } from '../../contract/resources/registrations.ts';
import type { Core } from '../../core.ts';
import { ALWAYS, flagOf, isOneOf, NEVER, personName } from '../../db/expressions.ts';
import type { Tx } from '../../db/write-queue.ts';
import { dropOldVersions, entriesConcerning, forget } from '../../operations/forgetting.ts';
import type { ResourceStore } from '../../resources/store.ts';
import { isWholeEstate } from '../scope.ts';

const APPLIED = ['username', 'name', 'company', 'phone', 'email', 'reason', 'note', 'passwordHash'];

/** Deletes them, with everything that the applicants typed. */
export async function blankRegistrations({ clock, changes }: Core, tx: Tx, ids: string[]) {
  await tx.db
    .updateTable('registrations')
    .set({ ...Object.fromEntries(APPLIED.map((name) => [name, null])), deletedAt: clock.now() })
    .where(isOneOf('id', ids))
    .execute();
  changes.changed(tx, registrations.name, ids);
}

export function registrationStore(core: Core): ResourceStore {
  return {
    resource: registrations,
    table: 'registrations',
    joins: [['accounts as reviewer', 'reviewer.id', 'registrations.reviewerId']],
    columns: {
      reviewerName: personName('reviewer'),
      usernameTaken: flagOf(sql`registrations.status = 'pending' and exists (select 1 from accounts
        where lower(accounts.username) = lower(registrations.username) and accounts."deletedAt" is null)`),
    },
    search: ['name', 'username', 'company', 'phone', 'email'],
    // An applicant is in no district yet.
    inScope: (scope) => (isWholeEstate(scope) ? ALWAYS : NEVER),
    rules: {
      async check(_tx, { action, author }) {
        if (action !== 'updated') return undefined;
        return {
          reviewerId: author.actor?.accountId,
          reviewedAt: core.clock.now(),
          passwordHash: null,
        };
      },
      async written(tx, { action, id }) {
        if (action !== 'deleted') return;
        await blankRegistrations(core, tx, [id]);
        await forget(tx, [id], await entriesConcerning(tx.db, [id]).execute());
        tx.afterCommit(() => dropOldVersions(core));
      },
    },
  };
}
