import { text } from '../contract/text.ts';
import { type Core, ownedHere } from '../core.ts';
import { bit } from '../db/column-types.ts';
import { insertRows, updateRow } from '../db/row-write.ts';
import { untyped } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { ApiError } from '../http/api-error.ts';
import type { Values } from '../http/validate.ts';
import { referenceFaults, reviveDeletedTwins, staleFaults, uniqueFaults } from './checks.ts';
import { journalWrites } from './journaling.ts';
import { visibleRevisions } from './scoped-rows.ts';
import type { Faults, ResourceStore, Write } from './store.ts';

const LEAVES_SCOPE = text(
  'This would lie outside the part of the estate that you manage. Check its district, customer and sites',
  '该数据将超出您的管理范围，请检查所选的区域、客户和站点',
);

/**
 * Creations and edits of one resource by one author, with a few statements for all of them. A write
 * that is refused drops out and the rest go on, so that every fault can be told at once. If there is
 * any, the caller must roll the transaction back.
 */
export class Batch {
  readonly faults: Faults = new Map();

  constructor(
    private readonly core: Core,
    private readonly stores: readonly ResourceStore[],
    private readonly tx: Tx,
    private readonly store: ResourceStore,
    /** It is going to be rolled back, so the journal can be spared. */
    private readonly rehearsal = false,
  ) {}

  /** The writes must not depend on each other: see `independentRuns`. */
  async apply(writes: readonly Write[]) {
    const { core, tx, store } = this;
    const [first] = writes;
    if (!first) return;
    const standing = () => writes.filter((write) => !this.faults.has(write));

    await reviveDeletedTwins(tx.db, store, writes);
    this.refuse(await staleFaults(tx.db, store, writes));
    this.refuse(await referenceFaults(tx.db, this.stores, store, standing()));
    const further = new Map<Write, Values | undefined>();
    await this.each(standing(), async (write) => {
      further.set(write, await store.rules?.check?.(tx, write));
    });
    this.refuse(await uniqueFaults(tx.db, store, standing()));
    await this.save(standing(), further);

    const ids = standing().map(({ id }) => id);
    const visible = await visibleRevisions(tx.db, store, first.author.scope, ids);
    for (const write of standing()) {
      if (!visible.has(write.id))
        this.faults.set(write, new ApiError('beyond-own-rights', { message: LEAVES_SCOPE }));
    }
    if (!this.rehearsal && this.faults.size === 0) await journalWrites(core, tx, store, writes);
    await this.each(standing(), async (write) => {
      await store.rules?.written?.(tx, write, { ...write.before, ...write.changes, id: write.id });
    });
  }

  private refuse(faults: Faults) {
    for (const [write, fault] of faults) this.faults.set(write, fault);
  }

  private async each(writes: Write[], step: (write: Write) => Promise<void>) {
    for (const write of writes) {
      try {
        await step(write);
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        this.faults.set(write, error);
      }
    }
  }

  private async save(writes: Write[], further: Map<Write, Values | undefined>) {
    const { core, tx, store } = this;
    const fresh: Values[] = [];
    for (const write of writes) {
      const { action, author, id, revision, issued } = write;
      // Assigned, since spreading this many properties is several times slower.
      const columns = Object.assign(
        storedColumns(store, write.changes),
        action === 'created'
          ? ownedHere(core, id, author.actor?.accountId ?? null)
          : { updatedAt: core.clock.now() },
        further.get(write),
        issued?.columns,
        { revision },
      );
      if (revision === 1) fresh.push(columns);
      else await updateRow(tx.db, store.table, id, columns);
    }
    await insertRows(tx.db, store.table, fresh);
    if (store.links) for (const write of writes) await saveLinks(tx, store, write);
  }
}

/** Splits writes where one could bear on the checks of another, which happens only in a tree. */
export function independentRuns({ resource }: ResourceStore, writes: readonly Write[]): Write[][] {
  if (!resource.fields.parentId) return [[...writes]];
  const runs: Write[][] = [];
  let current: { ids: Set<unknown>; writes: Write[] } | undefined;
  for (const write of writes) {
    const moves = write.action === 'updated' && 'parentId' in write.changes;
    if (!current || moves || current.ids.has(write.changes.parentId)) {
      current = { ids: new Set(), writes: [] };
      runs.push(current.writes);
    }
    current.ids.add(write.id);
    current.writes.push(write);
    if (moves) current = undefined;
  }
  return runs;
}

function storedColumns({ links, resource }: ResourceStore, changes: Values): Values {
  const columns: Values = {};
  for (const [name, value] of Object.entries(changes)) {
    if (links?.[name]) continue;
    const isTime = typeof value === 'string' && resource.fields[name]?.kind === 'time';
    columns[name] = isTime ? Date.parse(value) : typeof value === 'boolean' ? bit(value) : value;
  }
  return columns;
}

async function saveLinks(tx: Tx, { links = {} }: ResourceStore, { id, before, changes }: Write) {
  for (const [name, { table, own, other }] of Object.entries(links)) {
    const ids = changes[name];
    if (!Array.isArray(ids)) continue;
    if (before) await untyped(tx.db).deleteFrom<string>(table).where(own, '=', id).execute();
    await insertRows(
      tx.db,
      table,
      ids.map((otherId) => ({ [own]: id, [other]: otherId })),
    );
  }
}
