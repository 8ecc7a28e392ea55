import { sql } from 'kysely';
import { fieldMessages } from '../contract/field-messages.ts';
import { isOneOf, isOneOfIgnoringCase, lowerCase } from '../db/expressions.ts';
import { type Db, untyped } from '../db/tables.ts';
import { ApiError, invalidField } from '../http/api-error.ts';
import type { Values } from '../http/validate.ts';
import { visibleRevisions } from './scoped-rows.ts';
import { type Faults, type ResourceStore, storeNamed, type Write } from './store.ts';

/** A row that was read before the transaction must still be as it was, and in scope. */
export async function staleFaults(db: Db, store: ResourceStore, writes: readonly Write[]) {
  const faults: Faults = new Map();
  const edits = writes.filter(({ before }) => before);
  if (!edits[0]) return faults;
  const ids = edits.map(({ id }) => id);
  const revisions = await visibleRevisions(db, store, edits[0].author.scope, ids);
  for (const write of edits) {
    if (revisions.get(write.id) !== write.before?.revision)
      faults.set(write, new ApiError('changed-meanwhile'));
  }
  return faults;
}

/** Each row that a write newly refers to must exist, and be one that its author may see. */
export async function referenceFaults(
  db: Db,
  stores: readonly ResourceStore[],
  store: ResourceStore,
  writes: readonly Write[],
) {
  const faults: Faults = new Map();
  for (const [name, field] of Object.entries(store.resource.fields)) {
    if (!('resource' in field) || !field.input || !writes[0]) continue;
    const added = ({ before, changes }: Write) => {
      const [given, held] = [changes[name], before?.[name]];
      if (!Array.isArray(given)) return given && given !== held ? [String(given)] : [];
      const kept = new Set(held as string[] | undefined);
      return given.map(String).filter((id) => !kept.has(id));
    };
    const target = storeNamed(stores, field.resource);
    const wanted = [...new Set(writes.flatMap(added))];
    const found = await visibleRevisions(db, target, writes[0].author.scope, wanted);
    if (found.size === wanted.length) continue;
    for (const write of writes) {
      if (!faults.has(write) && added(write).some((id) => !found.has(id)))
        faults.set(write, invalidField(name, fieldMessages.notFound(field)));
    }
  }
  return faults;
}

/** What no two rows of a resource share. */
export function keyOf({ rules: { unique = '', uniqueWithin } = {} }: ResourceStore, row: Values) {
  return `${uniqueWithin ? (row[uniqueWithin] ?? '') : ''}\n${lowerCase(String(row[unique]))}`;
}

export async function uniqueFaults(db: Db, store: ResourceStore, writes: readonly Write[]) {
  const faults: Faults = new Map();
  const { unique = '', uniqueWithin = unique } = store.rules ?? {};
  const field = store.resource.fields[unique];
  const claims = writes
    .filter(({ changes }) => unique in changes || uniqueWithin in changes)
    .map((write) => ({ write, row: { ...write.before, ...write.changes } }));
  if (!field || claims.length === 0) return faults;

  const values = claims.map(({ row }) => String(row[unique]));
  const twins = await untyped(db)
    .selectFrom<string>(store.table)
    .select([...new Set(['id', unique, uniqueWithin])])
    .where(isOneOfIgnoringCase(unique, values))
    .where('deletedAt', 'is', null)
    .execute();
  const holders = new Map(twins.map((twin) => [keyOf(store, twin), twin.id]));
  for (const { write, row } of claims) {
    const key = keyOf(store, row);
    const errors = [{ field: unique, message: fieldMessages.taken(field) }];
    if ((holders.get(key) ?? write.id) === write.id) holders.set(key, write.id);
    else faults.set(write, new ApiError('duplicate', { errors }));
  }
  return faults;
}

/** Where the rules say so, points a creation at the deleted row that it brings back. */
export async function reviveDeletedTwins(db: Db, store: ResourceStore, writes: readonly Write[]) {
  const { revive, unique = '', uniqueWithin = unique } = store.rules ?? {};
  const creations = writes.filter(({ action }) => action === 'created');
  if (!revive || creations.length === 0) return;
  const values = creations.map(({ changes }) => String(changes[unique]));
  const deleted = await untyped(db)
    .selectFrom<string>(store.table)
    .select([sql.ref<string>('id').as('id'), sql.ref<number>('revision').as('revision')])
    .select([sql.ref(unique).as('value'), sql.ref(uniqueWithin).as('within')])
    .where(isOneOf(unique, values))
    .where('deletedAt', 'is not', null)
    .execute();
  const twins = new Map(deleted.map((twin) => [`${twin.within}\n${twin.value}`, twin]));
  for (const write of creations) {
    const twin = twins.get(`${write.changes[uniqueWithin]}\n${write.changes[unique]}`);
    if (twin) Object.assign(write, { id: twin.id, revision: twin.revision + 1 });
  }
}

/** A built-in row cannot be deleted, and keeps what it has in these fields. */
export function checkBuiltIn(store: ResourceStore, write: Write, kept: readonly string[]) {
  if (!write.before?.builtIn) return;
  if (write.action === 'deleted') throw new ApiError('built-in');
  for (const name of kept) {
    const field = store.resource.fields[name];
    if (field && name in write.changes) throw invalidField(name, fieldMessages.builtIn(field));
  }
}
