import { sql } from 'kysely';
import type { Core } from '../../core.ts';
import type { Tx } from '../../db/write-queue.ts';
import type { ResourceStore } from '../../resources/store.ts';
import { errorMessage } from '../../system/fatal.ts';
import type { Vault } from '../../system/vault.ts';
import { type Carried, carried, ERASURES, isShipped } from '../carried-tables.ts';
import { avoidClashes, settleClashes } from '../clashes.ts';
import type { Rows } from '../protocol.ts';
import { deleteByKey, keyed, rowKeyOf, rowsByKey, type Schema, type Stored } from '../schema.ts';
import { upsertRows } from '../upserts.ts';
import { eraseInChain } from './chains.ts';
import { decoder } from './decoding.ts';
import type { Edge } from './edges.ts';
import type { Change, Followers } from './followers.ts';
import { objector } from './ownership.ts';
import { type Refused, SetAside } from './set-aside.ts';

export interface Needs {
  core: Core;
  vault: Vault;
  followers: Followers;
  stores: readonly ResourceStore[];
  schema(): Schema;
}

type Incoming = Change & { values: unknown[]; rowKey: string };

/** Keeps the centre's copies of its edges' rows. One that cannot be stored is set aside, and harms no other. */
export class Copies {
  readonly setAside: SetAside;

  constructor(private readonly needs: Needs) {
    this.setAside = new SetAside(needs.core, needs.vault);
  }

  /** Returns how many it set aside. */
  async store(tx: Tx, edge: Edge, sent: Rows): Promise<number> {
    const { table, columns, rows } = sent;
    if (table === ERASURES) {
      await eraseInChain(
        tx,
        edge.id,
        rows.map((values) => keyed(columns, values)),
      );
      return 0;
    }
    const spec = carried(table);
    const refused: Refused[] = [];
    const keyOf = (values: unknown[]) =>
      rowKeyOf(spec?.key ?? columns.slice(0, 1), keyed(columns, values));
    const refuse = (values: unknown[], why: Pick<Refused, 'cause' | 'detail'>) =>
      refused.push({ values, rowKey: keyOf(values), ...why });

    const settled: string[] = [];
    if (spec) {
      const admitted = await this.admit(tx, edge, spec, sent, refuse);
      const stored = await this.write(tx, edge, table, spec, admitted, refuse);
      const removed = await this.remove(tx, edge, spec, sent);
      settled.push(
        ...admitted.map(({ rowKey }) => rowKey),
        ...(sent.gone ?? []).map((key) => rowKeyOf(spec.key, keyed(spec.key, key))),
      );
      await this.needs.followers.after(tx, table, stored);
      this.announce(tx, table, spec, [...stored, ...removed.map((old) => ({ old, row: old }))]);
    } else
      for (const values of rows)
        refuse(values, { cause: 'malformed', detail: 'no such table is sent' });
    await this.setAside.update(tx, edge.id, sent, refused, settled);
    return refused.length;
  }

  private async admit(
    tx: Tx,
    edge: Edge,
    spec: Carried,
    { table, columns, rows }: Rows,
    refuse: Refuse,
  ) {
    const { vault, schema, followers } = this.needs;
    const decode = decoder(vault, spec, schema().get(table) ?? new Map(), columns, edge.id);
    const byKey = new Map<string, Incoming>();
    for (const values of rows) {
      const row = decode(values);
      if (typeof row === 'string') refuse(values, { cause: 'malformed', detail: row });
      else if (spec.shared && !spec.partOf && isShipped(table, row))
        refuse(values, { cause: 'foreign', detail: 'id' });
      else {
        const rowKey = rowKeyOf(spec.key, row);
        byKey.set(rowKey, { row, old: undefined, values, rowKey });
      }
    }
    const decoded = [...byKey.values()];
    const olds = await this.stored(
      tx,
      table,
      spec,
      decoded.map(({ row }) => row),
    );
    const objectTo = await objector(tx.db, edge.id, spec, [
      ...decoded.map(({ row }) => row),
      ...olds.values(),
    ]);
    const unopposed = decoded.filter((one) => {
      one.old = olds.get(one.rowKey);
      const objection = objectTo(one.row) ?? (one.old && objectTo(one.old));
      if (objection) refuse(one.values, objection);
      return !objection && !(spec.common && one.old);
    });
    const verdictOn = await followers.before(tx, edge, table, unopposed);
    return unopposed.filter((one) => {
      const verdict = verdictOn(one);
      if (typeof verdict === 'object') refuse(one.values, verdict);
      return verdict === true;
    });
  }

  private async write(
    tx: Tx,
    edge: Edge,
    table: string,
    { key }: Carried,
    all: Incoming[],
    refuse: Refuse,
  ) {
    const { core } = this.needs;
    const attempt = async (some: Incoming[]) => {
      await sql`savepoint copying`.execute(tx.db);
      try {
        const rows = some.map(({ row }) => (carried(table)?.unique ? { ...row } : row));
        await avoidClashes(core, tx, table, rows, edge);
        await upsertRows(tx.db, table, key, rows);
        return undefined;
      } catch (error) {
        await sql`rollback to savepoint copying`.execute(tx.db);
        return errorMessage(error);
      } finally {
        await sql`release savepoint copying`.execute(tx.db);
      }
    };
    if (all.length === 0) return all;
    const stored = (await attempt(all)) === undefined ? all : [];
    for (const one of stored === all ? [] : all) {
      const detail = await attempt([one]);
      if (detail === undefined) stored.push(one);
      else refuse(one.values, { cause: 'failed', detail });
    }
    await settleClashes(core, tx, table);
    return stored;
  }

  /** Rows that can be deleted have tombstones, so only parts go altogether. */
  private async remove(tx: Tx, edge: Edge, spec: Carried, { table, gone = [] }: Rows) {
    if (!spec.partOf || gone.length === 0) return [];
    const wanted = gone
      .filter((key) => key.length === spec.key.length)
      .map((key) => keyed(spec.key, key));
    const olds = [...(await this.stored(tx, table, spec, wanted)).values()];
    const objectTo = await objector(tx.db, edge.id, spec, olds);
    const theirs = olds.filter((old) => !objectTo(old));
    for (const old of theirs) await deleteByKey(tx.db, table, spec.key, old);
    await this.needs.followers.after(
      tx,
      table,
      theirs.map((old) => ({ old, row: old })),
    );
    return theirs;
  }

  private stored({ db }: Tx, table: string, { key }: Carried, rows: Stored[]) {
    const columns = [...(this.needs.schema().get(table)?.values() ?? [])];
    return rowsByKey(
      db,
      table,
      key,
      rows,
      columns.flatMap(({ name, holds }) => (holds === 'bytes' ? [] : name)),
    );
  }

  private announce(tx: Tx, table: string, { key, shownIn = [] }: Carried, changes: Change[]) {
    if (changes.length === 0) return;
    const { core, stores } = this.needs;
    // A row that has moved may have left a scope, where its id would no longer be heard.
    const hasMoved = ({ old, row }: Change) =>
      old && ['siteId', 'districtId', 'customerId'].some((name) => old[name] !== row[name]);
    const ids = changes.some(hasMoved) ? null : changes.map(({ row }) => String(row[key[0] ?? '']));
    const own = stores
      .filter((store) => store.table === table)
      .map(({ resource }) => resource.name);
    for (const name of [...own, ...shownIn]) core.changes.changed(tx, name, ids);
  }
}

type Refuse = (values: unknown[], why: Pick<Refused, 'cause' | 'detail'>) => unknown;
