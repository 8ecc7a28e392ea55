import { newId } from '../../db/ids.ts';
import { untyped } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import type { Vault } from '../../system/vault.ts';
import { keyOf } from '../digests.ts';
import { kindOf, tableOf } from '../documents.ts';
import type { Document, Plea } from '../protocol.ts';
import { holdsRights, revokingPart } from '../revoking.ts';

/** Returns the key of the document that it is about. */
export async function recordPlea({ db }: Tx, vault: Vault, said: Omit<Plea, 'id'>) {
  const plea: Plea = { id: newId(), ...said };
  const documentKey = keyOf({ table: tableOf(plea.resource) ?? '', id: plea.rowId });
  const content = vault.seal(JSON.stringify(plea));
  await db.insertInto('pleas').values({ id: plea.id, documentKey, content }).execute();
  return documentKey;
}

/** A centre that has been put back to a backup would give back rights. This is the plea that takes them away again. */
export async function pleaAgainst(
  { db }: Tx,
  { table, id, row }: Document,
): Promise<Omit<Plea, 'id'> | undefined> {
  const resource = kindOf(table)?.resource ?? '';
  if (!holdsRights(resource) || row.deletedAt !== null) return undefined;
  const all = untyped(db).selectFrom<string>(table).selectAll();
  const held = await all.where('id', '=', id).executeTakeFirst();
  if (!held) return undefined;
  const isDeleted = held.deletedAt !== null;
  const stopped = table === 'companies' ? 'suspended' : 'disabled';
  const state =
    table === 'tasks'
      ? { endedAt: row.endedAt === null && (isDeleted || held.endedAt !== null) ? '' : null }
      : { status: isDeleted ? stopped : held.status, holderId: held.holderId };
  const lapsed = Object.entries(revokingPart(resource, state)).filter(
    ([name, value]) => row[name] !== value,
  );
  const changes = Object.fromEntries(lapsed.slice(0, 1));
  return lapsed.length > 0
    ? { resource, rowId: id, accountId: null, address: '', changes }
    : undefined;
}
