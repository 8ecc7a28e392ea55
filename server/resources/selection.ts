import { sql } from 'kysely';
import type { Fields } from '../contract/fields.ts';
import type { Row } from '../contract/resource.ts';
import { text } from '../contract/text.ts';
import { rowLimitOf } from '../contract/transfer.ts';
import type { Core } from '../core.ts';
import { isOneOf } from '../db/expressions.ts';
import { ApiError, invalidField } from '../http/api-error.ts';
import type { Viewer } from '../identity/rights.ts';
import { inParts } from '../system/pacing.ts';
import { columnOf } from './columns.ts';
import { type ListQuery, type ListQueryParser, listParserOf } from './list-query.ts';
import { matchingRows } from './matching.ts';
import { readRows, sorted } from './reading.ts';
import { visibleRows } from './scoped-rows.ts';
import type { ResourceStore } from './store.ts';

/** Small enough that taking one page from a thread does not keep a lock waiting. */
const PAGE_ROWS = 200;
/** More rows than this come in the list's usual order, which is the one that an index serves. */
const MAX_SORTED_ROWS = 20_000;

export const selectionFields = {
  ids: { kind: 'ids', input: 'optional', label: text('Rows', '数据') },
  all: {
    kind: 'flag',
    input: 'optional',
    label: text('All that match the query’s filters', '全部符合筛选条件的数据'),
  },
  except: { kind: 'ids', input: 'optional', label: text('Rows to leave out', '排除的数据') },
  expected: {
    kind: 'number',
    whole: true,
    input: 'optional',
    label: text('Expected number of rows', '预期条数'),
  },
} as const satisfies Fields;

interface Given {
  ids: string[] | null;
  all: boolean | null;
  except?: string[] | null;
  expected?: number | null;
}

/** Listed rows, or all that match a list's filters. */
export type Selection = Given & { query: ListQuery };

const NOTHING_SELECTED = text('Please select the rows first', '请先选择数据');

export function selectionOf(
  parser: ListQueryParser,
  filters: Record<string, string>,
  given: Given,
): Selection {
  if (!given.ids && !given.all) throw invalidField('ids', NOTHING_SELECTED);
  return { ...given, ids: given.ids && [...new Set(given.ids)], query: parser.parse(filters) };
}

function selected(
  { reads }: Core,
  store: ResourceStore,
  viewer: Viewer,
  { ids, except, query }: Selection,
) {
  const id = `${store.table}.id`;
  if (ids) return visibleRows(reads, store, viewer.scope).where(isOneOf(id, ids));
  const matching = matchingRows(reads, store, viewer, query);
  return except ? matching.where(id, 'not in', except) : matching;
}

/** Refuses listed rows that are not all there, and a match that is not of the expected size. */
export async function countSelected(
  core: Core,
  store: ResourceStore,
  viewer: Viewer,
  selection: Selection,
) {
  const [{ count = 0 } = {}] = await core.slowReads.all(
    selected(core, store, viewer, selection).select(sql<number>`count(*)`.as('count')),
  );
  const { ids, expected } = selection;
  if (ids && count < ids.length) throw new ApiError('not-found');
  if (typeof expected !== 'number' || expected === count) return count;
  const message = text(
    `${count} rows match now, not ${expected}. Nothing was changed; look over the list again`,
    `现在有 ${count} 条符合条件，而不是 ${expected} 条。本次未做修改，请重新确认列表`,
  );
  throw new ApiError('changed-meanwhile', { message });
}

/** A page at a time, holding no snapshot of the database in between. `names` limits the fields. */
export async function* selectedPages(
  core: Core,
  store: ResourceStore,
  viewer: Viewer,
  selection: Selection,
  names?: string[],
): AsyncGenerator<Row[]> {
  const id = sql.ref<string>(`${store.table}.id`);
  const rows = selected(core, store, viewer, selection);
  const inOrder = (query: typeof rows) => sorted(query, store, viewer, selection.query.sort);
  const beyond = await core.slowReads.all(
    rows.select(id.as('id')).limit(1).offset(MAX_SORTED_ROWS),
  );
  if (beyond.length === 0) {
    const listed = await core.slowReads.all(inOrder(rows).select(id.as('id')));
    for (const part of inParts(
      listed.map((row) => row.id),
      PAGE_ROWS,
    )) {
      const page = visibleRows(core.reads, store, viewer.scope).where(id, 'in', part);
      yield await readRows(core, store, viewer, inOrder(page), names);
    }
    return;
  }

  const { sort } = listParserOf(store.resource).parse({});
  const key = columnOf(store, viewer, sort.property);
  const after = sql.raw(sort.direction === 'desc' ? '<' : '>');
  const read = (last?: Row) => {
    const rest = last
      ? rows.where(
          sql<boolean>`${key} ${after}= ${last.sortKey} and (${key} ${after} ${last.sortKey} or ${id} ${after} ${last.id})`,
        )
      : rows;
    const page = sorted(rest, store, viewer, sort).select(key.as('sortKey')).limit(PAGE_ROWS);
    return readRows(core, store, viewer, page, names);
  };
  // The next page is read on its thread while this one is used.
  for (let page = await read(); page.length > 0; ) {
    const next = read(page.at(-1));
    next.catch(() => {});
    yield page;
    page = await next;
  }
}

/** The whole selection, for something that is done to all of it together. */
export async function selectedRows(
  core: Core,
  store: ResourceStore,
  viewer: Viewer,
  selection: Selection,
  options: { limit?: number; names?: string[] } = {},
): Promise<Row[]> {
  const { limit = rowLimitOf(store.resource), names } = options;
  if ((await countSelected(core, store, viewer, selection)) > limit) {
    const shown = limit.toLocaleString('en-US');
    throw invalidField(
      'all',
      text(`Select at most ${shown} rows at a time`, `每次最多选择 ${shown} 条`),
    );
  }
  const rows: Row[] = [];
  for await (const page of selectedPages(core, store, viewer, selection, names)) rows.push(...page);
  return rows;
}
