import { type Field, type Fields, optionOf } from '../contract/fields.ts';
import { maskIdNumber } from '../contract/id-number.ts';
import type { FieldChange } from '../contract/resources/operations.ts';
import { type Language, type Text, text } from '../contract/text.ts';
import { isOneOf } from '../db/expressions.ts';
import type { Db } from '../db/tables.ts';
import { readDictionaries } from '../dictionaries/index.ts';
import { APPLIANCE } from '../identity/rights.ts';
import { WHOLE_ESTATE } from '../identity/scope.ts';
import type { BeforeAndAfter } from '../journal/entries.ts';
import { columnOf } from '../resources/columns.ts';
import { rowsInScope } from '../resources/reading.ts';
import { type ResourceStore, storeNamed } from '../resources/store.ts';

/** The journal has every id; the log names this many of a list. */
const MAX_NAMED = 60;

const PLACES = ['sites', 'districts', 'customers'];

/** `place` is set where the values name a part of the estate. */
export type StoredChange = FieldChange<Text | string> & { place?: true };

export async function titlesOf(db: Db, store: ResourceStore, ids: string[]): Promise<Text[]> {
  const title = (language: Language) =>
    columnOf(store, { ...APPLIANCE, language }, store.resource.titleField);
  const rows = await rowsInScope(db, store, WHOLE_ESTATE)
    .select([title('en-US').as('english'), title('zh-CN').as('chinese')])
    .where(isOneOf(`${store.table}.id`, ids))
    .execute();
  return rows.map(({ english, chinese }) => text(String(english ?? ''), String(chinese ?? '')));
}

/** Each changed field as people read it, with the names that things had at the time. */
export async function describeChanges(
  db: Db,
  stores: readonly ResourceStore[],
  fields: Fields,
  { before = {}, after = {} }: BeforeAndAfter,
): Promise<StoredChange[]> {
  const words = async (field: Field, value: unknown): Promise<Text | string | null> => {
    if (value === null || value === undefined) return null;
    if ('resource' in field) {
      const ids = [value].flat().map(String);
      if (ids.length === 0) return null;
      const titles = await titlesOf(
        db,
        storeNamed(stores, field.resource),
        ids.slice(0, MAX_NAMED),
      );
      const rest = ids.length > MAX_NAMED ? ` +${ids.length - MAX_NAMED}` : '';
      const list = (language: Language, comma: string) =>
        titles.map((title) => title[language]).join(comma) + rest;
      return text(list('en-US', ', '), list('zh-CN', '、'));
    }
    if (field.kind === 'text' && field.format === 'idNumber') return maskIdNumber(String(value));
    if (field.kind === 'text' && field.dictionary) {
      const entries = (await readDictionaries(db))[field.dictionary];
      return entries?.find((entry) => entry.value === value)?.label ?? String(value);
    }
    return optionOf(field, value)?.label ?? String(value);
  };

  const changes: StoredChange[] = [];
  for (const [name, field] of Object.entries(fields)) {
    let [was, is, label] = [before[name], after[name], field.label];
    if (Array.isArray(was) && Array.isArray(is)) {
      [was, is] = [without(was, is), without(is, was)];
      label = text(`${label['en-US']} (removed, added)`, `${label['zh-CN']}（移除、新增）`);
    }
    const change = {
      field: name,
      label,
      before: await words(field, was),
      after: await words(field, is),
    };
    if (change.before !== null || change.after !== null)
      changes.push(
        'resource' in field && PLACES.includes(field.resource)
          ? { ...change, place: true }
          : change,
      );
  }
  return changes;
}

function without(list: unknown[], others: unknown[]) {
  const excluded = new Set(others);
  return list.filter((item) => !excluded.has(item));
}
