import { sql } from 'kysely';
import { fieldMessages } from '../contract/field-messages.ts';
import type { Row } from '../contract/resource.ts';
import { text } from '../contract/text.ts';
import { type Core, ownedHere } from '../core.ts';
import { newId } from '../db/ids.ts';
import { untyped } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { ApiError, invalidField } from '../http/api-error.ts';
import type { Values } from '../http/validate.ts';
import type { Scope } from '../identity/scope.ts';
import type { Actor } from '../journal/entries.ts';
import { findRow } from './reading.ts';
import type { ResourceStore } from './store.ts';

/** Who is writing. There is no actor when the appliance itself is. */
export interface Author {
  actor?: Actor;
  scope: Scope;
}

const LEAVES_SCOPE = text(
  'This would lie outside the part of the estate that you manage',
  '该数据将超出您的管理范围',
);

/** Creates, edits and deletes the rows of any resource: checked, scoped, journaled and announced. */
export class ResourceWriter {
  constructor(
    private readonly core: Core,
    private readonly stores: readonly ResourceStore[],
  ) {}

  /** `given` has been validated against the resource's fields. */
  create(store: ResourceStore, author: Author, given: Values): Promise<Row> {
    return this.core.writes.run(async (tx) => {
      const values = withDefaults(store, given);
      await this.checkValues(tx, store, author, values);
      const issued = store.rules?.issue?.();
      const earlier = await deletedTwin(tx, store, values);
      const id = earlier?.id ?? newId();
      const columns = {
        ...ownedHere(this.core, id, author.actor?.accountId ?? null),
        ...values,
        ...issued?.columns,
        revision: (earlier?.revision ?? 0) + 1,
      };
      const db = untyped(tx.db);
      if (earlier)
        await db.updateTable<string>(store.table).set(columns).where('id', '=', id).execute();
      else await db.insertInto<string>(store.table).values(columns).execute();

      const row = await readBack(tx, store, author, id);
      await this.record(tx, store, author, 'created', row, { after: values });
      return { ...row, ...issued?.shownOnce };
    });
  }

  /** With `revision` among the values, an edit made meanwhile by someone else refuses this one. */
  update(
    store: ResourceStore,
    author: Author,
    id: string,
    { revision, ...given }: Values,
  ): Promise<Row> {
    return this.core.writes.run(async (tx) => {
      const row = await findRow(tx.db, store, author.scope, id);
      if (!row) throw new ApiError('not-found');
      if (typeof revision === 'number' && revision !== row.revision)
        throw new ApiError('changed-meanwhile');

      const changed = Object.entries(withDefaults(store, given)).filter(
        ([name, value]) => value !== row[name],
      );
      if (changed.length === 0) return row;
      const after = Object.fromEntries(changed);
      for (const [name] of changed) {
        const field = store.resource.fields[name];
        if (field?.fixed) throw invalidField(name, fieldMessages.fixed(field));
        // The row may be leaving someone's scope, and its id would no longer reach them.
        if (field?.kind === 'reference') this.core.changes.changed(tx, store.resource.name, null);
      }
      await this.checkValues(tx, store, author, after, id);
      await store.rules?.checkEdit?.(tx, row, after);
      await this.revise(tx, store, row, after);

      const before = Object.fromEntries(changed.map(([name]) => [name, row[name]]));
      const updated = await readBack(tx, store, author, id);
      await this.record(tx, store, author, 'updated', updated, { before, after });
      return updated;
    });
  }

  /** All or nothing. Returns the rows as they were. */
  delete(store: ResourceStore, author: Author, ids: string[]): Promise<Row[]> {
    return this.core.writes.run(async (tx) => {
      const rows: Row[] = [];
      for (const id of new Set(ids)) {
        const row = await findRow(tx.db, store, author.scope, id);
        if (!row) throw new ApiError('not-found');
        await this.revise(tx, store, row, { deletedAt: this.core.clock.now() });
        rows.push(row);
      }
      // Only now, so that rows which use each other can be deleted together.
      for (const row of rows) {
        const message = await store.rules?.usedBy?.(tx, row);
        if (message) throw new ApiError('in-use', { message });
        await this.record(
          tx,
          store,
          author,
          'deleted',
          { ...row, revision: Number(row.revision) + 1 },
          {},
        );
      }
      return rows;
    });
  }

  private async checkValues(
    tx: Tx,
    store: ResourceStore,
    { scope }: Author,
    values: Values,
    ownId = '',
  ) {
    for (const [name, field] of Object.entries(store.resource.fields)) {
      const value = values[name];
      if (typeof value !== 'string') continue;
      if (field.kind === 'reference') {
        const target = this.stores.find(({ resource }) => resource.name === field.resource);
        const found = target && (await findRow(tx.db, target, scope, value));
        if (!found) throw invalidField(name, fieldMessages.notFound(field));
      }
      if (name === store.rules?.unique) {
        const twin = await untyped(tx.db)
          .selectFrom<string>(store.table)
          .select('id')
          .where(sql`lower(${sql.ref(name)})`, '=', sql`lower(${value})`)
          .where('deletedAt', 'is', null)
          .where('id', '!=', ownId)
          .executeTakeFirst();
        if (twin)
          throw new ApiError('duplicate', {
            errors: [{ field: name, message: fieldMessages.taken(field) }],
          });
      }
    }
  }

  private revise(tx: Tx, store: ResourceStore, row: Row, columns: Values) {
    return untyped(tx.db)
      .updateTable<string>(store.table)
      .set({ ...columns, revision: Number(row.revision) + 1, updatedAt: this.core.clock.now() })
      .where('id', '=', row.id)
      .execute();
  }

  private async record(
    tx: Tx,
    store: ResourceStore,
    { actor }: Author,
    action: 'created' | 'updated' | 'deleted',
    row: Row,
    change: { before?: Values; after?: Values },
  ) {
    const { name, fields } = store.resource;
    const part = (personal: boolean) => {
      const pick = (values?: Values) =>
        values &&
        Object.fromEntries(
          Object.entries(values).filter(([key]) => !!fields[key]?.personal === personal),
        );
      return { before: pick(change.before), after: pick(change.after) };
    };
    const body = { resource: name, id: row.id, revision: Number(row.revision), ...part(false) };
    await this.core.journal.append(tx, [
      { type: `row.${action}`, body, actor, personal: part(true) },
    ]);
    this.core.changes.changed(tx, name, [row.id]);
    await store.rules?.written?.(tx, action, row);
  }
}

function withDefaults({ rules }: ResourceStore, values: Values): Values {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [
      name,
      value ?? rules?.defaults?.[name]?.() ?? null,
    ]),
  );
}

/** Refuses a write that would put the row where its author could not see it. */
async function readBack(tx: Tx, store: ResourceStore, { scope }: Author, id: string): Promise<Row> {
  const row = await findRow(tx.db, store, scope, id);
  if (!row) throw new ApiError('forbidden', { message: LEAVES_SCOPE });
  return row;
}

function deletedTwin(tx: Tx, { table, rules }: ResourceStore, values: Values) {
  if (!rules?.revive || !rules.unique) return undefined;
  return untyped(tx.db)
    .selectFrom<string>(table)
    .select([sql.ref<string>('id').as('id'), sql.ref<number>('revision').as('revision')])
    .where(rules.unique, '=', values[rules.unique])
    .executeTakeFirst();
}
