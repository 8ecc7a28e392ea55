import { type Field, type Fields, optionOf } from '../contract/fields.ts';
import { maskIdNumber } from '../contract/id-number.ts';
import type { FieldChange } from '../contract/resources/operations.ts';
import { type Language, type Text, text } from '../contract/text.ts';
import type { Db } from '../db/tables.ts';
import { readDictionaries } from '../dictionaries/index.ts';
import { APPLIANCE } from '../identity/rights.ts';
import type { BeforeAndAfter } from '../journal/entries.ts';
import { choicesById } from '../resources/choices.ts';
import { type ResourceStore, storeNamed } from '../resources/store.ts';

/** The journal has every id; the log names this many of a list. */
const MAX_NAMED = 60;

export type StoredChange = FieldChange<Text | string>;

export async function titlesOf(db: Db, store: ResourceStore, ids: string[]): Promise<Text[]> {
  const read = (language: Language) =>
    choicesById(db, store, { ...APPLIANCE, language }, ids)
      .orderBy('id')
      .execute();
  const [english, chinese] = [await read('en-US'), await read('zh-CN')];
  return english.map(({ title }, place) => text(title, chinese[place]?.title ?? title));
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
    if (change.before !== null || change.after !== null) changes.push(change);
  }
  return changes;
}

function without(list: unknown[], others: unknown[]) {
  const excluded = new Set(others);
  return list.filter((item) => !excluded.has(item));
}
