import { sql } from 'kysely';
import type { Field } from '../contract/fields.ts';
import type { Viewer } from '../identity/rights.ts';
import { isoTime } from '../system/iso-time.ts';
import type { ResourceStore } from './store.ts';

/** The SQL for one property of a row, as this viewer may see it. */
export function columnOf(store: ResourceStore, viewer: Viewer, property: string) {
  const link = store.links?.[property];
  if (link) {
    return sql`(select string_agg(${sql.ref(link.other)}, ',' order by ${sql.ref(link.other)})
      from ${sql.table(link.table)} where ${sql.ref(link.own)} = ${sql.ref(`${store.table}.id`)})`;
  }
  const source = store.columns[property] ?? `${store.table}.${property}`;
  if (typeof source === 'string') return sql.ref(source);
  return sql`${typeof source === 'function' ? source(viewer) : source}`;
}

export function fromStored({ kind }: Field, value: unknown): unknown {
  if (kind === 'references') return value === null ? [] : String(value).split(',').sort();
  if (value === null) return null;
  if (kind === 'time') return isoTime(Number(value));
  if (kind === 'flag') return value === 1;
  if (kind === 'bits') return [...String(value)].map((channel) => channel === '1');
  return value;
}
