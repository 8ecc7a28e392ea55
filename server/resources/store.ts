import type { Expression } from 'kysely';
import type { Resource, Row } from '../contract/resource.ts';
import type { Text } from '../contract/text.ts';
import type { Tables } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import type { Values } from '../http/validate.ts';
import type { Condition, Scope } from '../identity/scope.ts';

/** Where a declared resource lives in the database, and who may see which of its rows. */
export interface ResourceStore {
  resource: Resource;
  table: keyof Tables;
  /** Set for a table without `deletedAt` and `revision`, whose rows never leave this node. */
  local?: true;
  /** Left joins on a unique key: `[table, its key, our column]`. */
  joins: [table: string, key: string, on: string][];
  /** Row properties that are not the column of the same name in `table`. A count takes the scope. */
  columns: Record<string, string | Expression<unknown> | ((scope: Scope) => Expression<unknown>)>;
  /** Filters that mean more than "equals". */
  filters?: Record<string, (value: string) => Condition>;
  /** The row properties that free search looks in. */
  search: string[];
  inScope(scope: Scope): Condition;
  rules?: WriteRules;
}

/** What writing a resource involves beyond its fields' own rules. All of it is in the transaction. */
export interface WriteRules {
  /** A field that no two rows may share, whatever its case. */
  unique?: string;
  /** Creating a row with a deleted row's `unique` value brings that row back, with its history. */
  revive?: true;
  /** Values for fields that are left empty. */
  defaults?: Record<string, () => unknown>;
  /** Extra columns for a new row, and what to tell its creator once. Neither is journaled. */
  issue?(): { columns: Values; shownOnce: Values };
  /** Throws to refuse a change of `row`. */
  checkEdit?(tx: Tx, row: Row, changes: Values): Promise<void>;
  /** Says what uses the row, if anything does, which refuses its deletion. */
  usedBy?(tx: Tx, row: Row): Promise<Text | undefined>;
  written?(tx: Tx, action: 'created' | 'updated' | 'deleted', row: Row): Promise<void>;
}
