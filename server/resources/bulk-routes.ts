import type { Fields } from '../contract/fields.ts';
import type { Mark } from '../contract/marks.ts';
import type { Row } from '../contract/resource.ts';
import type { Action } from '../contract/resources/operations.ts';
import { text } from '../contract/text.ts';
import { sharedFields } from '../contract/transfer.ts';
import type { Core } from '../core.ts';
import { ApiError, invalidField } from '../http/api-error.ts';
import { type Route, route } from '../http/route.ts';
import { type Values, validate } from '../http/validate.ts';
import type { Caller } from '../identity/sessions.ts';
import { draftEdit } from './drafts.ts';
import { listParserOf } from './list-query.ts';
import { selectedRows, selectionFields, selectionOf } from './selection.ts';
import type { ResourceStore } from './store.ts';
import type { ResourceWriter } from './writing.ts';

interface BulkAction {
  /** The last part of the path. */
  name: string;
  summary: string;
  marks: Mark[];
  action: Action;
  /** What the body has besides the selection. */
  fields?: Fields;
  limit?: number;
  /** The only fields that `handle` needs of each row. */
  names?: string[];
  handle(rows: Row[], request: { caller: Caller; body: Values; origin: string }): unknown;
}

/** A list passes over an empty filter. Here that would let a script's unset variable mean "everything". */
export function refuseEmptyFilters(query: Record<string, string>) {
  const empty = Object.keys(query).find((name) => !/[^\s\p{Cf}]/u.test(query[name] ?? ''));
  if (empty === undefined) return;
  throw invalidField(
    empty,
    text(
      `The filter ${empty} is empty. Give it a value, or leave it out`,
      `筛选条件 ${empty} 为空，请填写或去掉它`,
    ),
  );
}

/** A route that acts on listed rows, or on all that match the list's filters in its query string. */
export function bulkRoute(core: Core, store: ResourceStore, bulk: BulkAction): Route {
  const parser = listParserOf(store.resource);
  return route({
    method: 'POST',
    path: `/${store.resource.name}/${bulk.name}`,
    summary: `${bulk.summary}. It takes the rows in ids, or with all those that match the filters`,
    access: bulk.marks,
    attempt: { action: bulk.action },
    query: parser.parameters,
    body: { ...selectionFields, ...bulk.fields },
    async handle(request) {
      const { caller, query, body } = request;
      if (body.all) refuseEmptyFilters(query);
      const rows = await selectedRows(core, store, caller, selectionOf(parser, query, body), bulk);
      return bulk.handle(rows, request);
    },
  });
}

const VALUES = {
  values: { kind: 'object', input: 'required', label: text('New values', '新的值') },
  revisions: {
    kind: 'object',
    input: 'optional',
    label: text('Revisions by id', '各条数据的版本号'),
  },
} as const satisfies Fields;

export function bulkRoutes(core: Core, writer: ResourceWriter, store: ResourceStore): Route[] {
  const { resource } = store;
  const { edit, delete: remove } = resource.marks;
  const shared = Object.fromEntries(sharedFields(resource));
  const checked = (given: Values) => {
    const names = Object.keys(given);
    if (names.length === 0 || names.some((name) => !Object.hasOwn(shared, name))) {
      const offered = Object.keys(shared).join(', ');
      throw invalidField(
        'values',
        text(`Give one or more of: ${offered}`, `请提供以下字段中的一个或多个：${offered}`),
      );
    }
    return validate(shared, given, { partial: true, country: core.config.current.country });
  };
  const routes = [
    edit &&
      bulkRoute(core, store, {
        name: 'bulk-edit',
        summary: 'Give the same values to many rows, or to none',
        marks: [edit],
        action: 'updated',
        fields: VALUES,
        async handle(rows, { caller, body }) {
          const values = checked(body.values as Values);
          const seen = (body.revisions ?? {}) as Values;
          if (rows.some(({ id, revision }) => (seen[id] ?? revision) !== revision))
            throw new ApiError('changed-meanwhile');
          const author = { ...caller, inBulk: rows.length > 1 };
          const writes = rows.flatMap((row) => draftEdit(store, author, row, values) ?? []);
          await core.writes.run((tx) => writer.applyIn(tx, store, writes));
          return { updated: writes.length };
        },
      }),
    remove &&
      bulkRoute(core, store, {
        name: 'bulk-delete',
        summary: 'Delete many rows, or none',
        marks: [remove],
        action: 'deleted',
        async handle(rows, { caller }) {
          await core.writes.run((tx) => writer.deleteRowsIn(tx, store, caller, rows));
          return { deleted: rows.length };
        },
      }),
  ];
  return routes.filter((candidate) => candidate !== undefined);
}
