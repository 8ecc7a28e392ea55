import { auditFields, canOpenFields } from './access.ts';
import type { Fields } from './fields.ts';
import type { Audience, Mark } from './marks.ts';
import type { Resource } from './resource.ts';
import { visitFields } from './resources/applications.ts';
import { reportFields } from './resources/field-work.ts';
import { RESOURCES } from './resources/index.ts';
import { issueFields } from './resources/keys.ts';
import { approvalFields } from './resources/registrations.ts';
import { newOrderFields, planFields } from './resources/work-orders.ts';
import { placeFilters } from './statistics.ts';

/** Forms that are no resource's, and the mark that opens each. */
const OTHER_FORMS: [Fields, Mark][] = [
  [approvalFields, 'registrations:review'],
  [visitFields, 'applications:review'],
  [canOpenFields, 'authorizations:view'],
  [issueFields, 'keys:issue'],
  [auditFields, 'audit:view'],
  [newOrderFields, 'work-orders:create'],
  [planFields, 'work-orders:review'],
  [reportFields, 'reports:create'],
  [placeFilters, 'statistics:view'],
];

/**
 * Who may read the names of a resource's rows in scope: those who may view it, and those whose
 * forms or filters refer to it. Undefined when nothing refers to it.
 */
export function pickersOf(target: Resource): Audience | undefined {
  const referring = (fields: Fields) =>
    Object.values(fields).filter((field) => 'resource' in field && field.resource === target.name);
  const audiences: Audience[] = RESOURCES.flatMap(({ fields, marks }) =>
    referring(fields).flatMap((field) => [
      field.input ? [marks.create, marks.edit].filter((mark) => mark !== undefined) : [],
      field.filter ? marks.view : [],
    ]),
  );
  for (const [fields, mark] of OTHER_FORMS)
    if (referring(fields).length > 0) audiences.push([mark]);
  if (audiences.length === 0) return undefined;

  const marks = new Set<Mark>();
  for (const audience of [target.marks.view, ...audiences]) {
    if (audience === 'signed-in') return audience;
    for (const mark of audience) marks.add(mark);
  }
  return [...marks];
}
