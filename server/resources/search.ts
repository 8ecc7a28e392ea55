import { holdsAny } from '../contract/marks.ts';
import { HITS_PER_RESOURCE, type SearchGroup } from '../contract/search.ts';
import { text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import { type Route, route } from '../http/route.ts';
import { validate } from '../http/validate.ts';
import { listRows } from './reading.ts';
import type { ResourceStore } from './store.ts';

const PARAMETERS = {
  q: { kind: 'text', input: 'required', label: text('Search text', '搜索内容') },
} as const;

/** The global search is each list's own search, so it finds just what those lists would show. */
export function searchRoute(core: Core, stores: readonly ResourceStore[]): Route {
  return route({
    method: 'GET',
    path: '/search',
    summary: `The first ${HITS_PER_RESOURCE} matches in each of these that the caller may view: ${stores.map(({ resource }) => resource.name).join(', ')}`,
    access: 'signed-in',
    query: PARAMETERS,
    async handle({ caller, query }): Promise<{ groups: SearchGroup[] }> {
      const search = String(validate(PARAMETERS, query).q);
      const viewable = stores.filter(({ resource }) => holdsAny(caller.marks, resource.marks.view));
      const groups = viewable.map(async (store) => {
        const { name, titleField, subtitleField = '' } = store.resource;
        const { items, total } = await listRows(core, store, caller, {
          page: 1,
          pageSize: HITS_PER_RESOURCE,
          search,
          sort: { property: titleField, direction: 'asc' },
          filters: [],
          counted: true,
        });
        // A device's title is its number, which does not tell one door of a site from another.
        const told = [...new Set(['name', subtitleField])].filter((one) => one !== titleField);
        const hits = items.map((row) => ({
          id: row.id,
          title: String(row[titleField]),
          subtitle: told.flatMap((one) => row[one] || []).join(' · ') || null,
        }));
        return { resource: name, total, items: hits };
      });
      return { groups: (await Promise.all(groups)).filter(({ total }) => total > 0) };
    },
  });
}
