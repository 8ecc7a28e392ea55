import { sql } from 'kysely';
import { FIGURES, type Figure } from '../contract/figures.ts';
import { holdsAny, type Mark } from '../contract/marks.ts';
import type { Core } from '../core.ts';
import { type Route, route } from '../http/route.ts';
import type { Caller } from '../identity/sessions.ts';
import { columnOf } from '../resources/columns.ts';
import { listParserOf } from '../resources/list-query.ts';
import { matchingRows } from '../resources/matching.ts';
import { type ResourceStore, storeNamed } from '../resources/store.ts';

/** A limit keeps SQLite from merging the list into the count, where it would make every join. */
const NO_LIMIT = 2 ** 31;

function counterOf(core: Core, stores: ResourceStore[], { resource, filters, by, needs }: Figure) {
  const store = storeNamed(stores, resource);
  const { view } = store.resource.marks;
  return {
    marks: view as readonly Mark[],
    isFor: ({ marks }: Caller) => holdsAny(marks, view) && (!needs || marks.includes(needs)),
    async count(caller: Caller) {
      const query = listParserOf(store.resource).parse(filters);
      const rows = matchingRows(core.reads, store, caller, query)
        .select((by ? columnOf(store, caller, by) : sql.lit('')).as('key'))
        .limit(NO_LIMIT);
      const groups = await core.slowReads.all(
        core.reads
          .selectFrom(rows.as('listed'))
          .select([sql<string>`min(listed.key)`.as('key'), sql<number>`count(*)`.as('count')])
          .$if(!!by, (counting) => counting.groupBy(sql`listed.key`)),
      );
      return by
        ? Object.fromEntries(groups.map(({ key, count }) => [key, count]))
        : groups[0]?.count;
    },
  };
}

export function figureRoutes(core: Core, stores: ResourceStore[]): Route[] {
  return Object.entries(FIGURES).map(([group, figures]) => {
    const counters = Object.entries<Figure>(figures).map(
      ([name, figure]) => [name, counterOf(core, stores, figure)] as const,
    );
    return route({
      method: 'GET',
      path: `/figures/${group}`,
      summary: `Counts of this moment, of those lists that the caller may read: ${Object.keys(figures).join(', ')}`,
      access: [...new Set(counters.flatMap(([, { marks }]) => marks))],
      async handle({ caller }) {
        const theirs = counters.filter(([, { isFor }]) => isFor(caller));
        return Object.fromEntries(
          await Promise.all(theirs.map(async ([name, { count }]) => [name, await count(caller)])),
        );
      },
    });
  });
}
