import { sql } from 'kysely';
import type { Sum } from '../contract/envelope.ts';
import { type Fields, plainOptions } from '../contract/fields.ts';
import { text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import { type Route, route } from '../http/route.ts';
import { validate } from '../http/validate.ts';
import { columnOf } from './columns.ts';
import { listParserOf } from './list-query.ts';
import { matchingRows } from './matching.ts';
import type { ResourceStore } from './store.ts';

export function sumRoute({ reads, slowReads }: Core, store: ResourceStore): Route | undefined {
  const { name, fields, sums, marks } = store.resource;
  if (!sums) return undefined;
  const parser = listParserOf(store.resource);
  const options = plainOptions(
    Object.fromEntries(sums.map((one) => [one, fields[one]?.label ?? text(one, one)])),
  );
  const own: Fields = {
    of: {
      kind: 'choice',
      input: 'optional',
      initial: sums[0],
      label: text('Field', '字段'),
      options,
    },
  };
  return route({
    method: 'GET',
    path: `/${name}/sum`,
    summary: 'The {sum, mean} of a field over the rows that match the filters and have it',
    access: marks.view,
    query: { ...own, ...parser.parameters },
    async handle({ caller, query: { of, ...filters } }) {
      const field = String(validate(own, { of }).of);
      const query = parser.parse(filters);
      const value = store.summed?.(query.filters) ?? columnOf(store, caller, field);
      const [sum] = await slowReads.all(
        matchingRows(reads, store, caller, query)
          .select([sql`coalesce(sum(${value}), 0)`.as('sum'), sql`avg(${value})`.as('mean')])
          .$castTo<Sum>(),
      );
      return sum;
    },
  });
}
