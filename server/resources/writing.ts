import { sql } from 'kysely';
import { fieldMessages } from '../contract/field-messages.ts';
import { type Row, readFields } from '../contract/resource.ts';
import { text } from '../contract/text.ts';
import { type Core, ownedHere } from '../core.ts';
import { bit } from '../db/column-types.ts';
import { newId } from '../db/ids.ts';
import { untyped } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { ApiError, invalidField } from '../http/api-error.ts';
import type { Values } from '../http/validate.ts';
import type { Author } from '../identity/rights.ts';
import { changedValues } from '../journal/changed-values.ts';
import { checkReferences, checkUnique } from './checks.ts';
import { findRow, requireRow, requireRows } from './reading.ts';
import type { Issued, ResourceStore, Write } from './store.ts';

const LEAVES_SCOPE = text(
  'This would lie outside the part of the estate that you manage. Check its district, customer and sites',
  '该数据将超出您的管理范围，请检查所选的区域、客户和站点',
);

/** Creates, edits and deletes the rows of any resource: checked, scoped, journaled and announced. */
export class ResourceWriter {
  constructor(
    private readonly core: Core,
    private readonly stores: readonly ResourceStore[],
  ) {}

  /** `given` has been validated against the resource's fields. */
  async create(store: ResourceStore, author: Author, given: Values): Promise<Row> {
    const issued = await store.rules?.issue?.(given);
    return this.core.writes.run((tx) => this.createIn(tx, store, author, given, issued));
  }

  async createIn(tx: Tx, store: ResourceStore, author: Author, given: Values, issued?: Issued) {
    const changes = normalised(store, given);
    const earlier = await deletedTwin(tx, store, changes);
    const id = earlier?.id ?? newId();
    const write: Write = { action: 'created', author, id, changes };
    const columns = {
      ...ownedHere(this.core, id, author.actor?.accountId ?? null),
      ...(await this.checkedColumns(tx, store, write)),
      ...issued?.columns,
      revision: (earlier?.revision ?? 0) + 1,
    };
    const db = untyped(tx.db);
    if (earlier)
      await db.updateTable<string>(store.table).set(columns).where('id', '=', id).execute();
    else await db.insertInto<string>(store.table).values(columns).execute();
    return { ...(await this.finish(tx, store, write, issued)), ...issued?.shownOnce };
  }

  /** With `revision` among the values, an edit made meanwhile by someone else refuses this one. */
  update(store: ResourceStore, author: Author, id: string, given: Values): Promise<Row> {
    return this.core.writes.run((tx) => this.updateIn(tx, store, author, id, given));
  }

  async updateIn(tx: Tx, store: ResourceStore, author: Author, id: string, values: Values) {
    const { revision, ...given } = values;
    const before = await requireRow(tx.db, store, author, id);
    if (typeof revision === 'number' && revision !== before.revision)
      throw new ApiError('changed-meanwhile');

    const changed = Object.entries(normalised(store, given, before)).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]),
    );
    if (changed.length === 0) return before;
    for (const [name] of changed) {
      const field = store.resource.fields[name];
      if (field?.fixed) throw invalidField(name, fieldMessages.fixed(field));
      // The row may be leaving someone's scope, and its id would no longer reach them.
      if (field && 'resource' in field) this.core.changes.changed(tx, store.resource.name, null);
    }
    const changes = Object.fromEntries(changed);
    const write: Write = { action: 'updated', author, id, before, changes };
    await this.revise(tx, store, before, await this.checkedColumns(tx, store, write));
    return this.finish(tx, store, write);
  }

  /** All or nothing. Returns the rows as they were. */
  delete(store: ResourceStore, author: Author, ids: string[]): Promise<Row[]> {
    return this.core.writes.run((tx) => this.deleteIn(tx, store, author, ids));
  }

  async deleteIn(tx: Tx, store: ResourceStore, author: Author, ids: string[]): Promise<Row[]> {
    const rows = await requireRows(tx.db, store, author, ids);
    const deletion = (before: Row): Write => ({
      action: 'deleted',
      author,
      id: before.id,
      before,
      changes: {},
    });
    for (const row of rows) {
      await store.rules?.check?.(tx, deletion(row));
      await this.revise(tx, store, row, { deletedAt: this.core.clock.now() });
    }
    // Only now, so that rows which use each other can be deleted together.
    for (const row of rows) {
      const message = await store.rules?.usedBy?.(tx, row);
      if (message) throw new ApiError('in-use', { message });
      await this.record(tx, store, deletion(row), { ...row, revision: Number(row.revision) + 1 });
    }
    return rows;
  }

  private async checkedColumns(tx: Tx, store: ResourceStore, write: Write): Promise<Values> {
    await checkReferences(tx.db, this.stores, store, write);
    const further = await store.rules?.check?.(tx, write);
    await checkUnique(tx.db, store, write);
    const own = Object.entries(write.changes)
      .filter(([name]) => !store.links?.[name])
      .map(([name, value]) => [name, typeof value === 'boolean' ? bit(value) : value]);
    return { ...Object.fromEntries(own), ...further };
  }

  private revise(tx: Tx, store: ResourceStore, row: Row, columns: Values) {
    return untyped(tx.db)
      .updateTable<string>(store.table)
      .set({ ...columns, revision: Number(row.revision) + 1, updatedAt: this.core.clock.now() })
      .where('id', '=', row.id)
      .execute();
  }

  /** Refuses a write that would put the row where its author could not see it. */
  private async finish(tx: Tx, store: ResourceStore, write: Write, issued?: Issued): Promise<Row> {
    await writeLinks(tx, store, write);
    const row = await findRow(tx.db, store, write.author, write.id);
    if (!row) throw new ApiError('beyond-own-rights', { message: LEAVES_SCOPE });
    await this.record(tx, store, write, row, issued);
    return row;
  }

  private async record(tx: Tx, store: ResourceStore, write: Write, row: Row, issued?: Issued) {
    const { name, fields } = store.resource;
    const { action, author, before, changes } = write;
    const names =
      action === 'deleted'
        ? readFields(fields).flatMap(([field, { input }]) => (input ? [field] : []))
        : Object.keys(changes);
    const after = action === 'deleted' ? undefined : changes;
    const { chained, personal } = changedValues(fields, names, { before, after });
    const body = { resource: name, id: row.id, revision: Number(row.revision), ...chained };
    await this.core.journal.append(tx, [
      { type: `row.${action}`, body, actor: author.actor, personal },
    ]);
    this.core.changes.changed(tx, name, [row.id]);
    await store.rules?.written?.(tx, write, row, issued);
  }
}

/** Without secrets, with defaults filled in, and with lists in the order in which they are read. */
function normalised({ resource, rules }: ResourceStore, given: Values, before?: Row): Values {
  const entries = Object.entries(given)
    .filter(([name]) => !resource.fields[name]?.secret)
    .map(([name, value]) => [
      name,
      Array.isArray(value)
        ? [...new Set(value)].sort()
        : (value ?? rules?.defaults?.[name]?.({ ...before, ...given }) ?? null),
    ]);
  return Object.fromEntries(entries);
}

async function writeLinks(tx: Tx, { links = {} }: ResourceStore, { id, changes }: Write) {
  const db = untyped(tx.db);
  for (const [name, { table, own, other }] of Object.entries(links)) {
    const ids = changes[name];
    if (!Array.isArray(ids)) continue;
    await db.deleteFrom<string>(table).where(own, '=', id).execute();
    const rows = ids.map((otherId) => ({ [own]: id, [other]: otherId }));
    if (rows.length > 0) await db.insertInto<string>(table).values(rows).execute();
  }
}

function deletedTwin(tx: Tx, { table, rules }: ResourceStore, values: Values) {
  if (!rules?.revive || !rules.unique) return undefined;
  let twins = untyped(tx.db)
    .selectFrom<string>(table)
    .select([sql.ref<string>('id').as('id'), sql.ref<number>('revision').as('revision')])
    .where(rules.unique, '=', values[rules.unique])
    .where('deletedAt', 'is not', null);
  if (rules.uniqueWithin) twins = twins.where(rules.uniqueWithin, '=', values[rules.uniqueWithin]);
  return twins.executeTakeFirst();
}
