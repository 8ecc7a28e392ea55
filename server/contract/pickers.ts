import { auditFields, canOpenFields } from './access.ts';
import type { Field, Fields } from './fields.ts';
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

/** By the name of a resource, the audience of each form and filter that refers to it. */
let referrers: Map<string, Audience[]> | undefined;

function findReferrers() {
  const found = new Map<string, Audience[]>();
  const note = (field: Field, ...audiences: Audience[]) => {
    if ('resource' in field)
      found.set(field.resource, [...(found.get(field.resource) ?? []), ...audiences]);
  };
  for (const { fields, marks } of RESOURCES) {
    const writers = [marks.create, marks.edit].filter((mark) => mark !== undefined);
    for (const field of Object.values(fields))
      note(field, field.input ? writers : [], field.filter ? marks.view : []);
  }
  for (const [fields, mark] of OTHER_FORMS)
    for (const field of Object.values(fields)) note(field, [mark]);
  return found;
}

/**
 * Who may read the names of a resource's rows in scope: those who may view it, and those whose
 * forms or filters refer to it. Undefined when nothing refers to it.
 */
export function pickersOf(target: Resource): Audience | undefined {
  referrers ??= findReferrers();
  const audiences = referrers.get(target.name);
  if (!audiences) return undefined;

  const marks = new Set<Mark>();
  for (const audience of [target.marks.view, ...audiences]) {
    if (audience === 'signed-in') return audience;
    for (const mark of audience) marks.add(mark);
  }
  return [...marks];
}
