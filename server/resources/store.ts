import type { Expression } from 'kysely';
import type { Resource, Row } from '../contract/resource.ts';
import type { Condition } from '../db/expressions.ts';
import type { Db, Tables } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import type { ApiError } from '../http/api-error.ts';
import type { Values } from '../http/validate.ts';
import type { Author, Viewer } from '../identity/rights.ts';
import type { Scope } from '../identity/scope.ts';
import type { Filter } from './list-query.ts';
import type { Usage } from './usage.ts';

/** True where any of these row properties has the text that is searched for. */
export type Matches = (...properties: string[]) => Condition;

/** Where a declared resource lives in the database, and who may see which of its rows. */
export interface ResourceStore {
  resource: Resource;
  table: keyof Tables;
  /** Set for a table without `deletedAt` and `revision`, whose rows never leave this node. */
  local?: true;
  /** The resource is the table's deleted rows, and not the others. */
  ofDeleted?: true;
  /** Set for a table that grows with time: the time or date that it is indexed by at each site. */
  history?: string;
  /** Left joins on a unique key: `[table, its key, our column]`. */
  joins: [table: string, key: string, on: string][];
  /** Row properties that are not the column of the same name in `table`. */
  columns: Record<string, string | Expression<unknown> | ((viewer: Viewer) => Expression<unknown>)>;
  /** Where each field of the kind `references` is kept. */
  links?: Record<string, { table: keyof Tables; own: string; other: string }>;
  /** Filters that mean more than "equals". */
  filters?: Record<string, (value: string, operator: '=' | '>=' | '<') => Condition>;
  /** What is added up, where that depends on the filters. */
  summed?(filters: Filter[]): Expression<unknown>;
  /** The row properties that free search looks in. A large table looks in the tables that they come from first. */
  search: string[] | ((matches: Matches) => Condition);
  inScope(scope: Scope): Condition;
  /** Finishes a row that has been read, where SQL cannot. */
  present?(row: Row, viewer: Viewer): Row;
  /** Whether a picker may offer this row to be chosen. */
  offers?(db: Db, viewer: Viewer, id: string): Promise<boolean>;
  /** What a list or a read adds to each row, where that takes queries of its own. */
  annotate?(db: Db, viewer: Viewer, row: Row): Promise<Values>;
  rules?: WriteRules;
}

export interface Write {
  action: 'created' | 'updated' | 'deleted';
  author: Author;
  id: string;
  /** The row's revision once this is written. */
  revision: number;
  /** The row as it was. There is none on creation. */
  before?: Row;
  /** The fields that are being set; on an edit, only those that differ. */
  changes: Values;
  /** The replaceable secrets that are given. `check` makes columns of them. */
  secrets?: Record<string, string>;
  issued?: Issued;
}

export type Faults = Map<Write, ApiError>;

/** Further columns for a new row, and what to tell its creator once. Neither is journaled. */
export interface Issued {
  columns: Values;
  shownOnce?: Values;
}

/** What writing a resource involves beyond its fields' own rules. */
export interface WriteRules {
  /** A field that no two rows may share, whatever its case. An import finds rows by it. */
  unique?: string;
  /** The field among whose rows `unique` holds, if not among all. */
  uniqueWithin?: string;
  /** Creating a row with a deleted row's `unique` value brings that row back, with its history. */
  revive?: true;
  /** Values for fields that are left empty, given the row's other values. */
  defaults?: Record<string, (values: Values) => unknown>;
  /** Runs before the transaction, so it may take its time. The rest run inside it. */
  issue?(given: Values): Issued | Promise<Issued>;
  /** Lets an import tell whether the secret in a file is the one that a row already has. */
  storedSecret?: { column: string; matches(given: string, stored: string, field: string): boolean };
  /** Throws to refuse the write. It may complete `changes`, and return columns that follow from them. */
  check?(tx: Tx, write: Write): Promise<Values | undefined>;
  /** What refuses a row's deletion while it points at the row. */
  usedBy?: readonly Usage[];
  /** `row` is the row as it was, with the changes. Throwing here still undoes the write. */
  written?(tx: Tx, write: Write, row: Row): Promise<void>;
}

export function storeNamed(stores: readonly ResourceStore[], name: string): ResourceStore {
  const store = stores.find(({ resource }) => resource.name === name);
  if (!store) throw new Error(`no resource is called ${name}`);
  return store;
}
