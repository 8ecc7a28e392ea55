import type { Field, Fields, ReferenceField, ValuesOf } from './fields.ts';
import type { Audience, Mark } from './marks.ts';
import type { Text } from './text.ts';

/**
 * One declaration gives a resource its routes, validation, OpenAPI entry, table, filters, form and
 * detail view. Its SQL and data scope are the server's business: see `ResourceStore`.
 */
export interface Resource<F extends Fields = Fields> {
  /** Plural and kebab-case: the path under /api. */
  name: string;
  /** What one row is called. */
  noun: Text;
  fields: F;
  /** The row property that names a row in titles, pickers and messages. */
  titleField: string;
  /** The row property that tells namesakes apart in a picker. */
  subtitleField?: string;
  /** The columns shown until a user chooses others. */
  columns: readonly string[];
  /** A field name; a leading `-` means descending. */
  sort: string;
  /** The numbers and durations that its list can add up. */
  sums?: readonly string[];
  /** Lowers the number of rows that may be written together, where each takes long to check. */
  rowLimit?: number;
  /** Any one of the `view` marks is enough. An action without a mark does not exist. */
  /** It can be added and edited, but not from a file. */
  notImported?: true;
  marks: { view: Audience; create?: Mark; edit?: Mark; delete?: Mark };
}

export function defineResource<const F extends Fields>(
  resource: Resource<F> & { columns: readonly (keyof F)[] },
): Resource<F> {
  return resource;
}

export type Row = { id: string } & Record<string, unknown>;

type NameFields<F extends Fields> = Extract<F[keyof F], ReferenceField>['nameField'];

export type RowOf<R extends Resource> = { id: string } & ValuesOf<R['fields']> &
  Record<NameFields<R['fields']>, string | null>;

export function inputFields(fields: Fields): [string, Field][] {
  return Object.entries(fields).filter(([, field]) => field.input);
}

/** The fields that a row shows. */
export function readFields(fields: Fields): [string, Field][] {
  return Object.entries(fields).filter(([, field]) => !field.secret && !field.filterOnly);
}

/** The fields by which a list can be sorted and filtered. */
export function queryFields(fields: Fields): [string, Field][] {
  return Object.entries(fields).filter(([, field]) => !field.secret && !field.computed);
}

/** The fields that an edit may carry. A replaceable secret that is left empty stays as it is. */
export function editFields(fields: Fields): [string, Field][] {
  return Object.entries(fields).filter(([, field]) => field.secret !== true);
}

/** A row that its reader may see and not change, being above them, has `manageable: false`. */
export const isManageable = (row: Row) => row.manageable !== false;
