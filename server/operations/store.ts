import { sql } from 'kysely';
import type { Row } from '../contract/resource.ts';
import { operations, RESOURCES } from '../contract/resources/index.ts';
import { type Text, text } from '../contract/text.ts';
import { ALWAYS, type Condition, inLanguage, NEVER, personName } from '../db/expressions.ts';
import type { Viewer } from '../identity/rights.ts';
import { accountInScope, isWholeEstate, type Scope, siteInScope } from '../identity/scope.ts';
import type { ResourceStore } from '../resources/store.ts';
import type { StoredChange } from './changes.ts';

/** Entries about sites and accounts in scope, and what one did oneself. */
function inScope(scope: Scope): Condition {
  if (isWholeEstate(scope)) return ALWAYS;
  if (scope.edgeId && isWholeEstate({ ...scope, edgeId: null })) {
    const atItsSites = scope.homeEdgeId ? NEVER : siteInScope(scope, 'operations.siteId');
    return sql`(operations."nodeId" = ${scope.edgeId} or ${atItsSites})`;
  }
  // A site's history names its earlier tenants, and one's own refusals what was out of reach.
  return sql`(${scope.customerId ? NEVER : siteInScope(scope, 'operations.siteId')}
    or ${accountInScope(scope, 'operations.subjectId')}
    or (operations."actorId" = ${scope.accountId} and operations.outcome = 'done'))`;
}

const NOT_SHOWN = text('(not shown)', '（不予显示）');

/** The stored changes, and then a line with the id and the present name of each person in them. */
const withNames = (viewer: Viewer) => sql`operations.changes || coalesce((
  select string_agg(${sql.lit('\n')} || named.id || ' ' || ${personName('named')(viewer)}, '')
  from operation_people join accounts as named on named.id = operation_people."accountId"
  where operation_people."operationId" = operations.id), '')`;

/** Sites, districts and customers that someone else chose may lie beyond a scoped reader's scope. */
function present(row: Row, { scope, language }: Viewer): Row {
  if (row.changes === null) return row;
  const seesPlaces = isWholeEstate(scope) || row.actorId === scope.accountId;
  const [json = '', ...lines] = String(row.changes).split('\n');
  const stored: StoredChange[] = JSON.parse(json);
  const names = new Map(
    lines.map((line) => [line.split(' ', 1)[0], line.slice(line.indexOf(' ') + 1)]),
  );
  const named = (ids: string) =>
    ids
      .split(' ')
      .map((id) => names.get(id) ?? id)
      .join(language === 'zh-CN' ? '、' : ', ');
  const fields = RESOURCES.find(({ name }) => name === row.resource)?.fields;
  const changes = stored.map(({ field, label, before, after, place, people }) => {
    const say = (words: Text | string) => (typeof words === 'string' ? words : words[language]);
    const value = (words: Text | string | null) =>
      words && (people ? named(say(words)) : say(place && !seesPlaces ? NOT_SHOWN : words));
    return {
      field,
      label: say(label ?? fields?.[field]?.label ?? field),
      before: value(before),
      after: value(after),
    };
  });
  return { ...row, changes };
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
      changes: withNames,
      actorName: personName('actor'),
      actorUsername: 'actor.username',
      targetUsername: 'target.username',
      targetName: (viewer) =>
        sql`coalesce(${personName('target')(viewer)}, ${inLanguage('operations.targetName')(viewer)})`,
    },
    search: ['actorName', 'actorUsername', 'targetName', 'targetUsername', 'address', 'call'],
    inScope,
    present,
  };
}
