import { sql } from 'kysely';
import { operations } from '../contract/resources/index.ts';
import { ALWAYS, type Condition, inLanguage, personName } from '../db/expressions.ts';
import { accountInScope, isWholeEstate, type Scope, siteInScope } from '../identity/scope.ts';
import type { ResourceStore } from '../resources/store.ts';

/** Entries about sites and accounts in scope, and what one did oneself. */
function inScope(scope: Scope): Condition {
  if (isWholeEstate(scope)) return ALWAYS;
  // Not one's own refusals, which name what was out of reach.
  return sql`(${siteInScope(scope, 'operations.siteId')}
    or ${accountInScope(scope, 'operations.subjectId')}
    or (operations."actorId" = ${scope.accountId} and operations.outcome = 'done'))`;
}

export function operationStore(): ResourceStore {
  return {
    resource: operations,
    table: 'operations',
    local: true,
    joins: [
      ['accounts as actor', 'actor.id', 'operations.actorId'],
      ['accounts as target', 'target.id', 'operations.targetId'],
    ],
    columns: {
      actorName: personName('actor'),
      actorUsername: 'actor.username',
      targetUsername: 'target.username',
      targetName: (viewer) =>
        sql`coalesce(${personName('target')(viewer)}, ${inLanguage('operations.targetName')(viewer)})`,
    },
    search: ['actorName', 'actorUsername', 'targetName', 'targetUsername', 'address', 'call'],
    inScope,
  };
}
