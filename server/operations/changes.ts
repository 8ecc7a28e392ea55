import { type Field, type Fields, optionOf } from '../contract/fields.ts';
import { maskIdNumber } from '../contract/id-number.ts';
import type { Dictionaries } from '../contract/resources/dictionaries.ts';
import type { FieldChange } from '../contract/resources/operations.ts';
import { type Language, type Text, text } from '../contract/text.ts';
import { isOneOf } from '../db/expressions.ts';
import type { Db } from '../db/tables.ts';
import { readDictionaries } from '../dictionaries/index.ts';
import { APPLIANCE } from '../identity/rights.ts';
import { WHOLE_ESTATE } from '../identity/scope.ts';
import type { BeforeAndAfter } from '../journal/entries.ts';
import { columnOf } from '../resources/columns.ts';
import { rowsInScope } from '../resources/scoped-rows.ts';
import { type ResourceStore, storeNamed } from '../resources/store.ts';

/** The journal has every id; the log names this many of a list. */
const MAX_NAMED = 60;

const PLACES = ['sites', 'districts', 'customers'];

const namesPeople = (field: Field) => 'resource' in field && field.resource === 'accounts';

/** `place` is set where the values name a part of the estate. `label` is left out where it is the field's. */
export type StoredChange = Omit<FieldChange<Text | string>, 'label'> & {
  label?: Text;
  place?: true;
  /** The values are accounts' ids, with spaces between: a name that was copied here could not be erased. */
  people?: true;
};

/** What each row is called, and the site whose people may read about it. */
export async function targetsOf(db: Db, store: ResourceStore, ids: string[]) {
  const column = (property: string, language: Language = 'en-US') =>
    columnOf(store, { ...APPLIANCE, language }, property);
  const { titleField, fields } = store.resource;
  const site =
    store.table === 'sites' ? 'id' : (fields.siteId?.input ?? fields.controllerId) && 'siteId';
  const rows = await rowsInScope(db, store, WHOLE_ESTATE)
    .select([column('id').as('id'), column(site ?? 'id').as('siteId')])
    .select([column(titleField).as('english'), column(titleField, 'zh-CN').as('chinese')])
    .where(isOneOf(`${store.table}.id`, ids))
    .execute();
  return new Map(
    rows.map(({ id, siteId, english, chinese }) => [
      String(id),
      {
        title: text(String(english ?? ''), String(chinese ?? '')),
        siteId: site && siteId ? String(siteId) : null,
      },
    ]),
  );
}

/** With `declared`, the fields are those of a resource, whose labels need not be stored. */
type Edit = BeforeAndAfter & { fields: Fields; declared: boolean };

interface RawChange {
  name: string;
  field: Field;
  label: Text | undefined;
  was: unknown;
  is: unknown;
}

/** For each edit, its changed fields as people read them, with the names that things had at the time. */
export async function describeChanges(
  db: Db,
  stores: readonly ResourceStore[],
  edits: Edit[],
): Promise<StoredChange[][]> {
  const raw = edits.map(rawChanges);
  const all = raw.flat();
  const titles = await titlesIn(db, stores, all);
  const usesDictionary = all.some(({ field }) => field.kind === 'text' && field.dictionary);
  const dictionaries: Dictionaries = usesDictionary ? await readDictionaries(db) : {};

  const words = (field: Field, value: unknown): Text | string | null => {
    if (value === null || value === undefined) return null;
    if ('resource' in field) {
      const ids = [value].flat().map(String);
      if (ids.length === 0) return null;
      const rest = ids.length > MAX_NAMED ? ` +${ids.length - MAX_NAMED}` : '';
      if (namesPeople(field)) return ids.slice(0, MAX_NAMED).join(' ') + rest;
      const list = (language: Language, comma: string) =>
        ids
          .slice(0, MAX_NAMED)
          .flatMap((id) => titles.get(id)?.[language] ?? [])
          .join(comma) + rest;
      const [english, chinese] = [list('en-US', ', '), list('zh-CN', '、')];
      return english === chinese ? english : text(english, chinese);
    }
    if (field.kind === 'text' && field.format === 'idNumber') return maskIdNumber(String(value));
    if (field.kind === 'text' && field.dictionary) {
      const entries = dictionaries[field.dictionary];
      return entries?.find((entry) => entry.value === value)?.label ?? String(value);
    }
    return optionOf(field, value)?.label ?? String(value);
  };
  return raw.map((changes) =>
    changes
      .map(
        ({ name, field, label, was, is }): StoredChange => ({
          field: name,
          label,
          before: words(field, was),
          after: words(field, is),
          place: ('resource' in field && PLACES.includes(field.resource)) || undefined,
          people: namesPeople(field) || undefined,
        }),
      )
      .filter(({ before, after }) => before !== null || after !== null),
  );
}

function rawChanges({ fields, declared, before = {}, after = {} }: Edit): RawChange[] {
  const changes: RawChange[] = [];
  for (const name in fields) {
    const field = fields[name];
    let [was, is] = [before[name] ?? null, after[name] ?? null];
    if (!field || (was === null && is === null)) continue;
    let label = declared ? undefined : field.label;
    if (Array.isArray(was) && Array.isArray(is)) {
      [was, is] = [without(was, is), without(is, was)];
      label = text(
        `${field.label['en-US']} (removed, added)`,
        `${field.label['zh-CN']}（移除、新增）`,
      );
    }
    changes.push({ name, field, label, was, is });
  }
  return changes;
}

async function titlesIn(db: Db, stores: readonly ResourceStore[], changes: RawChange[]) {
  const wanted = new Map<string, Set<string>>();
  for (const { field, was, is } of changes) {
    if (!('resource' in field) || namesPeople(field)) continue;
    const ids = wanted.get(field.resource) ?? new Set();
    wanted.set(field.resource, ids);
    for (const value of [was, is])
      for (const id of [value ?? []].flat().slice(0, MAX_NAMED)) ids.add(String(id));
  }
  const titles = new Map<string, Text>();
  for (const [resource, ids] of wanted) {
    for (const [id, { title }] of await targetsOf(db, storeNamed(stores, resource), [...ids]))
      titles.set(id, title);
  }
  return titles;
}

function without(list: unknown[], others: unknown[]) {
  const excluded = new Set(others);
  return list.filter((item) => !excluded.has(item));
}
