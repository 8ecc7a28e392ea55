import { hash } from 'node:crypto';
import type { Revoker } from '../../access/revoking/revoker.ts';
import { type Row, readFields } from '../../contract/resource.ts';
import type { Core } from '../../core.ts';
import { isOneOf } from '../../db/expressions.ts';
import { insertRows, updateRow } from '../../db/row-write.ts';
import { untyped } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import type { Catalogue } from '../../equipment/profiles/catalogue.ts';
import { ERASED_COLUMNS } from '../../identity/accounts/erasure.ts';
import { APPLIANCE, type Author } from '../../identity/rights.ts';
import { endSessions } from '../../identity/sessions.ts';
import { journalWrites } from '../../resources/journaling.ts';
import { findRow } from '../../resources/reading.ts';
import { type ResourceStore, storeNamed, type Write } from '../../resources/store.ts';
import { writeImage } from '../../system/images.ts';
import { inParts } from '../../system/pacing.ts';
import type { Vault } from '../../system/vault.ts';
import { carried, isShipped, type TableName } from '../carried-tables.ts';
import { avoidClashes, settleClashes } from '../clashes.ts';
import { kindOf, PHOTOS } from '../documents.ts';
import { CENTRE, type Document } from '../protocol.ts';
import type { Schema, Stored } from '../schema.ts';
import { upsertRows } from '../upserts.ts';

const SYNC: Author = { ...APPLIANCE, synced: true };

/** What a part may name that this edge may not have, or not yet. */
const MEMBERS: Record<string, TableName> = {
  siteId: 'sites',
  lockId: 'locks',
  userId: 'accounts',
  keyId: 'keys',
  menuId: 'menus',
};

/** Those whose rules, once a row is written, only bring this edge into line with it. */
const FOLLOWED = [
  'alarm_types',
  'alarm_rules',
  'maintenance_windows',
  'parameter_configurations',
  'lockdowns',
];
/** Those that give rights or raise alarms, and so must not outlast their place in the share. */
const WITHDRAWN = ['accounts', 'keys', 'tasks', 'alarm_rules', 'maintenance_windows'];

export interface Needs {
  core: Core;
  vault: Vault;
  revoker: Revoker;
  catalogue: Catalogue;
  stores: readonly ResourceStore[];
  schema(): Schema;
  onErasure(): void;
}

/** Stores a row from the centre and journals the difference, so that all follows as from an edit made here. */
export class Adopter {
  constructor(private readonly needs: Needs) {}

  /** False if parts were left out, because they name what is not here. */
  async adopt(tx: Tx, document: Document, owner: string, file?: Buffer): Promise<boolean> {
    const { table, id } = document;
    if (table === PHOTOS) return writeImage(tx, `photo/${id}`, file ?? null).then(() => true);
    const kind = kindOf(table);
    // From a later release.
    if (!kind) return true;
    const old = await this.stored(tx, table, id);
    if (old && old.nodeId !== owner && !isShipped(table, old)) return true;

    const row = this.columnsOf(table, document.row, owner);
    if (old && owner === CENTRE) row.revision = Number(old.revision) + 1;
    const parts = await this.presentParts(tx, document, owner);
    if (table === 'accounts' && !parts.isWhole) row.listedElsewhere = 1;
    if (table === 'keys' && old && old.publicKey !== row.publicKey)
      await this.needs.revoker.revokeKey(tx, undefined, id, 'key-returned');
    if (table === 'firmware_images') await keepFirmware(tx, id, row, file);

    await this.change(tx, table, old, row, async () => {
      await avoidClashes(this.needs.core, tx, table, [row], {
        id: owner,
        name: owner === CENTRE ? CENTRE : 'restored',
      });
      await upsertRows(tx.db, table, ['id'], [row]);
      await replaceParts(tx, id, kind.parts ?? {}, parts.rows);
    });
    return parts.isWhole;
  }

  /** It no longer concerns this edge. Its name stays, for the records. */
  async withdraw(tx: Tx, key: string) {
    const [table = '', id = ''] = key.split('/');
    if (table === PHOTOS) return writeImage(tx, `photo/${id}`, null);
    const old = WITHDRAWN.includes(table) ? await this.stored(tx, table, id) : undefined;
    const now = this.needs.core.clock.now();
    const isOver = table === 'tasks' && (old?.endedAt !== null || Number(old.endsAt) <= now);
    if (old?.nodeId !== CENTRE || isOver) return;
    const blanked = table === 'accounts' ? { ...ERASED_COLUMNS, username: old.username } : {};
    const write = await this.edit(tx, table, old, { ...blanked, deletedAt: old.deletedAt ?? now });
    // It closes the task's version, which the centre would otherwise have sent closed.
    if (table === 'tasks' && write?.before)
      await this.storeOf(table, old).rules?.written?.(tx, write, write.before);
  }

  private edit(tx: Tx, table: string, old: Stored, columns: Stored) {
    const changed = { ...columns, revision: Number(old.revision) + 1 };
    return this.change(tx, table, old, { ...old, ...changed }, () =>
      updateRow(tx.db, table as TableName, String(old.id), changed),
    );
  }

  private async change(
    tx: Tx,
    table: string,
    old: Stored | undefined,
    row: Stored,
    store: () => Promise<void>,
  ) {
    const { core, catalogue } = this.needs;
    const resource = this.storeOf(table, row);
    const id = String(row.id);
    const before = old && (await findRow(tx.db, resource, SYNC, id));
    await store();
    await settleClashes(core, tx, table);
    if (table === 'profiles' && row.definition) catalogue.put(JSON.parse(String(row.definition)));
    const after = await findRow(tx.db, resource, SYNC, id);
    const write = writeOf(resource, row, before, after);
    if (write) await journalWrites(core, tx, resource, [write]);
    else core.changes.changed(tx, resource.resource.name, [id]);
    if (write && FOLLOWED.includes(table))
      await resource.rules?.written?.(tx, write, after ?? (before as Row));
    if (table === 'accounts') await this.followAccount(tx, old, row);
    if (table === 'companies' && write?.changes.status === 'suspended')
      await this.signOutCompany(tx, id);
    if (write && ['accounts', 'companies', 'roles', 'menus', 'districts'].includes(table))
      core.changes.rightsChanged(tx, table === 'accounts' ? [id] : null);
    return write;
  }

  private async followAccount(tx: Tx, old: Stored | undefined, row: Stored) {
    const { core, onErasure } = this.needs;
    const accountId = String(row.id);
    if (row.erasedAt !== null) tx.afterCommit(onErasure);
    if (!old) return;
    if (row.deletedAt !== null || row.status !== 'normal' || old.passwordHash !== row.passwordHash)
      await endSessions(core, tx, [accountId]);
    if (old.resetAt !== row.resetAt)
      await core.journal.append(tx, [
        { type: 'account.password-reset', body: { accountId, synced: true } },
      ]);
  }

  private async signOutCompany(tx: Tx, id: string) {
    const people = await tx.db
      .selectFrom('accounts')
      .select('id')
      .where('companyId', '=', id)
      .where('kind', '=', 'person')
      .execute();
    await endSessions(
      this.needs.core,
      tx,
      people.map((person) => person.id),
    );
  }

  private storeOf(table: string, row: Stored): ResourceStore {
    const name =
      table === 'accounts' && row.kind === 'token' ? 'api-tokens' : kindOf(table)?.resource;
    return storeNamed(this.needs.stores, name ?? '');
  }

  stored({ db }: Tx, table: string, id: string): Promise<Stored | undefined> {
    return untyped(db)
      .selectFrom<string>(table)
      .selectAll()
      .where('id', '=', id)
      .executeTakeFirst();
  }

  /** Without the columns of a later release. */
  columnsOf(table: string, given: Stored, owner: string): Stored {
    const { schema, vault } = this.needs;
    const known = schema().get(table);
    const row = Object.fromEntries(
      Object.entries({ ...given, nodeId: owner }).filter(([name]) => known?.has(name)),
    ) as Stored;
    for (const name of carried(table)?.sealed ?? [])
      if (typeof row[name] === 'string') row[name] = vault.seal(row[name]);
    return row;
  }

  private async presentParts({ db }: Tx, { table, parts = {} }: Document, owner: string) {
    const rows: Record<string, Stored[]> = {};
    let isWhole = true;
    for (const name of Object.keys(kindOf(table)?.parts ?? {})) {
      const given = (parts[name] ?? []).map((row) => this.columnsOf(name, row, owner));
      const [column = '', target] =
        Object.entries(MEMBERS).find(([member]) => carried(name)?.key.includes(member)) ?? [];
      const present = new Set<unknown>();
      for (const ids of target
        ? inParts([...new Set(given.map((row) => String(row[column])))], 5000)
        : []) {
        const found = await untyped(db)
          .selectFrom<string>(target as string)
          .select('id')
          .where(isOneOf('id', ids))
          .execute();
        for (const { id } of found) present.add(id);
      }
      rows[name] = target ? given.filter((row) => present.has(row[column])) : given;
      isWhole &&= rows[name].length === given.length;
    }
    return { rows, isWhole };
  }
}

async function replaceParts(
  { db }: Tx,
  id: string,
  parts: Record<string, string>,
  rows: Record<string, Stored[]>,
) {
  const versions = db.selectFrom('grants').select('id').where('taskId', '=', id);
  for (const [table, column] of Object.entries(parts).reverse()) {
    const all = untyped(db).deleteFrom<string>(table);
    await (column === 'grantId'
      ? all.where(column, 'in', versions)
      : all.where(column, '=', id)
    ).execute();
  }
  for (const table of Object.keys(parts))
    await insertRows(db, table as TableName, rows[table] ?? []);
}

async function keepFirmware({ db }: Tx, imageId: string, row: Stored, content: Buffer | undefined) {
  if (row.deletedAt !== null)
    await db.deleteFrom('firmware_files').where('imageId', '=', imageId).execute();
  if (!content) return;
  if (hash('sha256', content) !== row.digest) throw new Error('the file does not have its digest');
  await upsertRows(db, 'firmware_files', ['imageId'], [{ imageId, content }]);
}

/** Undefined when none of its stored fields differs. */
function writeOf(
  { resource, links = {} }: ResourceStore,
  row: Stored,
  before: Row | undefined,
  after: Row | undefined,
): Write | undefined {
  const about = { author: SYNC, id: String(row.id), revision: Number(row.revision), before };
  if (!after) return before && { ...about, action: 'deleted', changes: {} };
  const changed = readFields(resource.fields)
    .map(([name]) => name)
    .filter(
      (name) => (name in row || name in links) && name !== 'createdAt' && name !== 'updatedAt',
    )
    .filter((name) => !before || JSON.stringify(before[name]) !== JSON.stringify(after[name]));
  const changes = Object.fromEntries(changed.map((name) => [name, after[name]]));
  return changed.length > 0
    ? { ...about, action: before ? 'updated' : 'created', changes }
    : undefined;
}
