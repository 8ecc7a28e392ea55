import { sql } from 'kysely';
import { type Choice, MAX_CHOICES } from '../contract/choices.ts';
import type { Page } from '../contract/envelope.ts';
import { type Fields, optionOf } from '../contract/fields.ts';
import { pickersOf } from '../contract/pickers.ts';
import { text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import { isOneOf } from '../db/expressions.ts';
import type { Db } from '../db/tables.ts';
import { type Route, route } from '../http/route.ts';
import { validate } from '../http/validate.ts';
import type { Viewer } from '../identity/rights.ts';
import { columnOf } from './columns.ts';
import { searchFor } from './matching.ts';
import { type Query, rowsInScope, visibleRows } from './scoped-rows.ts';
import type { ResourceStore } from './store.ts';

const PARAMETERS = {
  q: { kind: 'text', input: 'optional', label: text('Search text', '搜索内容') },
  ids: { kind: 'ids', input: 'optional', label: text('Ids', '编号') },
} as const satisfies Fields;

/** The id, title and subtitle of each row, and nothing else. */
function asChoices(query: Query, store: ResourceStore, viewer: Viewer) {
  const { titleField, subtitleField } = store.resource;
  const column = (property: string) => columnOf(store, viewer, property);
  return query
    .select([
      column('id').as('id'),
      column(titleField).as('title'),
      (subtitleField ? column(subtitleField) : sql`null`).as('subtitle'),
      (store.local ? sql`null` : column('deletedAt')).as('deletedAt'),
    ])
    .$castTo<{ id: string; title: string; subtitle: string | null; deletedAt: number | null }>();
}

/** These rows, if they are in scope, deleted or not. */
function choicesById(db: Db, store: ResourceStore, viewer: Viewer, ids: string[]) {
  const query = rowsInScope(db, store, viewer.scope).where(isOneOf(`${store.table}.id`, ids));
  return asChoices(query, store, viewer);
}

/** A picker needs the names of rows, which must not take the right to read the rows. */
export function choicesRoute(core: Core, store: ResourceStore): Route | undefined {
  const { resource } = store;
  const access = pickersOf(resource);
  if (!access) return undefined;
  const shown = [resource.titleField, resource.subtitleField].filter((name) => name !== undefined);
  const subtitleField = resource.fields[resource.subtitleField ?? ''];

  const matching = (viewer: Viewer, q: unknown) => {
    const visible = visibleRows(core.reads, store, viewer.scope);
    const found =
      typeof q === 'string' ? visible.where(searchFor(store, viewer, q, shown)) : visible;
    return asChoices(found, store, viewer)
      .orderBy('title')
      .orderBy(sql.ref(`${store.table}.id`))
      .limit(MAX_CHOICES + 1);
  };
  return route({
    method: 'GET',
    path: `/${resource.name}/choices`,
    summary: `For pickers: the names of up to ${MAX_CHOICES} rows that match q, or of the rows in ids`,
    access,
    query: PARAMETERS,
    async handle({ caller, query }): Promise<Page<Choice>> {
      const { q, ids } = validate(PARAMETERS, query);
      const rows = await core.slowReads.all(
        Array.isArray(ids) ? choicesById(core.reads, store, caller, ids) : matching(caller, q),
      );
      const items: Choice[] = [];
      for (const { id, title, subtitle, deletedAt } of ids ? rows : rows.slice(0, MAX_CHOICES)) {
        const option = subtitleField && optionOf(subtitleField, subtitle);
        items.push({
          id,
          title,
          subtitle: option ? option.label[caller.language] : subtitle,
          unavailable: (await store.offers?.(core.reads, caller, id)) === false,
          deleted: deletedAt !== null,
        });
      }
      return { items, total: items.length, totalIsExact: items.length === rows.length };
    },
  });
}
