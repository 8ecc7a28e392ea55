import { sql } from 'kysely';
import type { Fields } from '../contract/fields.ts';
import { holdsAny } from '../contract/marks.ts';
import { pickersOf } from '../contract/pickers.ts';
import { LANGUAGES, type Language, type Text, text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import type { Viewer } from '../identity/rights.ts';
import { columnOf } from '../resources/columns.ts';
import { visibleRows } from '../resources/scoped-rows.ts';
import { type ResourceStore, storeNamed } from '../resources/store.ts';
import { breather } from '../system/pacing.ts';

export interface Named {
  id: string;
  title: Text;
  code: string | null;
  parentId: string | null;
}

const MAX_DEPTH = 20;

/** Whatever its case, width and spacing. Punctuation still tells A-1 from A1. */
export const loosely = (words: string) =>
  words
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{Cf}]/gu, '')
    .replaceAll('>', '/');

/** The rows of one resource by every way in which a file may refer to them, and back. */
export class Names {
  private readonly rows = new Map<string, Named>();
  private readonly codes = new Map<string, string>();
  /** From the top and by the names that siblings cannot share, which English ones can. */
  private readonly paths = new Map<string, string>();
  private readonly exact = new Map<string, string[]>();
  private readonly loose = new Map<string, string[]>();

  constructor(private readonly isTree: boolean) {}

  /** Empty for a viewer who may not know them. */
  static async load(core: Core, store: ResourceStore, viewer: Viewer): Promise<Names> {
    const { resource, rules } = store;
    const names = new Names(!!resource.fields.parentId);
    if (!holdsAny(viewer.marks, pickersOf(resource) ?? resource.marks.view)) return names;
    const column = (property: string | false | undefined, language = viewer.language) =>
      (property ? columnOf(store, { ...viewer, language }, property) : sql`null`).$castTo<string>();
    const hasCode = !rules?.uniqueWithin && rules?.unique !== resource.titleField;
    const stored = await core.slowReads.all(
      visibleRows(core.reads, store, viewer.scope).select([
        column('id').as('id'),
        column(resource.titleField, 'en-US').as('english'),
        column(resource.titleField, 'zh-CN').as('chinese'),
        column(hasCode && rules?.unique).as('code'),
        column(names.isTree && 'parentId').as('parentId'),
      ]),
    );
    const rows = stored.map(({ english, chinese, ...row }) => ({
      ...row,
      title: text(english, chinese),
    }));
    // All first, since a path needs the rows above.
    for (const row of rows) names.rows.set(row.id, row);
    const breathe = breather();
    for (const row of rows) {
      names.add(row);
      await breathe();
    }
    return names;
  }

  get ids(): string[] {
    return [...this.rows.keys()];
  }

  add(row: Named) {
    this.rows.set(row.id, row);
    if (row.code) this.codes.set(row.code, row.id);
    if (this.isTree) this.paths.set(this.spellings(row, 'zh-CN').at(-1) ?? '', row.id);
    const note = (index: Map<string, string[]>, spelling: string) => {
      const ids = index.get(spelling);
      if (!ids) index.set(spelling, [row.id]);
      else if (ids.at(-1) !== row.id) ids.push(row.id);
    };
    for (const spelling of new Set(
      LANGUAGES.flatMap((language) => this.spellings(row, language)),
    )) {
      note(this.exact, spelling);
      note(this.loose, loosely(spelling));
    }
  }

  /** The ids of all the rows that this could mean. */
  find(typed: string, byCode = false): string[] {
    const sure = this.rows.has(typed)
      ? typed
      : (this.paths.get(typed) ?? (byCode && this.codes.get(typed)));
    return sure ? [sure] : (this.exact.get(typed) ?? this.loose.get(loosely(typed)) ?? []);
  }

  /** The shortest way to write the row that means no other. Undefined for one that is not known. */
  spell(id: string, language: Language): string | undefined {
    const row = this.rows.get(id);
    if (!row) return undefined;
    const isOnlyIts = (spelling: string) => String(this.find(spelling)) === id;
    return (
      this.spellings(row, language).find(isOnlyIts) ??
      this.spellings(row, 'zh-CN').find(isOnlyIts) ??
      id
    );
  }

  private spellings(row: Named, language: Language): string[] {
    const title = row.title[language];
    if (!this.isTree) return row.code ? [title, `${title} (${row.code})`, row.code] : [title];
    const paths = [title];
    let above = this.rows.get(row.parentId ?? '');
    for (; above && paths.length < MAX_DEPTH; above = this.rows.get(above.parentId ?? ''))
      paths.push(`${above.title[language]} / ${paths.at(-1)}`);
    return [...paths, `/ ${paths.at(-1)}`];
  }
}

/** For each of these fields that people fill with a reference, the names of what it can refer to. */
export async function namesFor(
  core: Core,
  stores: readonly ResourceStore[],
  fields: Fields,
  viewer: Viewer,
) {
  const names = new Map<string, Names>();
  for (const field of Object.values(fields)) {
    if ('resource' in field && field.input && !names.has(field.resource))
      names.set(field.resource, await Names.load(core, storeNamed(stores, field.resource), viewer));
  }
  return names;
}
