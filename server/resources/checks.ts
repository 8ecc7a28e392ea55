import { fieldMessages } from '../contract/field-messages.ts';
import { equalsIgnoringCase, isOneOf } from '../db/expressions.ts';
import { type Db, untyped } from '../db/tables.ts';
import { ApiError, invalidField } from '../http/api-error.ts';
import { visibleRows } from './reading.ts';
import { type ResourceStore, storeNamed, type Write } from './store.ts';

/** Each row that the write newly refers to must exist, and be one that its author may see. */
export async function checkReferences(
  db: Db,
  stores: readonly ResourceStore[],
  store: ResourceStore,
  { author, before, changes }: Write,
) {
  for (const [name, field] of Object.entries(store.resource.fields)) {
    if (!('resource' in field) || !changes[name]) continue;
    const held = new Set([before?.[name]].flat());
    const added = [changes[name]].flat().filter((id) => !held.has(id));
    const target = storeNamed(stores, field.resource);
    const { found } = await visibleRows(db, target, author.scope)
      .select((eb) => eb.fn.countAll<number>().as('found'))
      .where(isOneOf(`${target.table}.id`, added.map(String)))
      .executeTakeFirstOrThrow();
    if (found < added.length) throw invalidField(name, fieldMessages.notFound(field));
  }
}

export async function checkUnique(db: Db, store: ResourceStore, { id, before, changes }: Write) {
  const { unique = '', uniqueWithin } = store.rules ?? {};
  const [field, value] = [store.resource.fields[unique], changes[unique]];
  if (!field || typeof value !== 'string') return;
  let twins = untyped(db)
    .selectFrom<string>(store.table)
    .select('id')
    .where(equalsIgnoringCase(unique, value))
    .where('deletedAt', 'is', null)
    .where('id', '!=', id);
  if (uniqueWithin) twins = twins.where(uniqueWithin, '=', { ...before, ...changes }[uniqueWithin]);
  if (await twins.executeTakeFirst()) {
    throw new ApiError('duplicate', {
      errors: [{ field: unique, message: fieldMessages.taken(field) }],
    });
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
