import { sql } from 'kysely';
import { newId } from '../../db/ids.ts';
import { type Db, untyped } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import type { Vault } from '../../system/vault.ts';
import { Lane } from '../carried-tables.ts';
import { keyOf } from '../digests.ts';
import { kindOf, tableOf } from '../documents.ts';
import type { Document, Plea } from '../protocol.ts';
import { holdsRights, isEmpty, revokedOnlyIn } from '../revoking.ts';
import { isUnconfirmed } from '../unconfirmed.ts';

const PLEAS_PER_CALL = 1000;

/** Returns the key of the document that it is about. */
export async function recordPlea({ db }: Tx, vault: Vault, said: Omit<Plea, 'id'>) {
  const plea: Plea = { id: newId(), ...said };
  const documentKey = keyOf({ table: tableOf(plea.resource) ?? '', id: plea.rowId });
  const content = vault.seal(JSON.stringify(plea));
  await db.insertInto('pleas').values({ id: plea.id, documentKey, content }).execute();
  return documentKey;
}

/** `ids` includes those that can no longer be read. Pleas about doors wait, in order, until the centre has their new locks. */
export async function duePleas(db: Db, vault: Vault) {
  const rows = await db
    .selectFrom('pleas')
    .selectAll()
    .orderBy('id')
    .limit(PLEAS_PER_CALL)
    .execute();
  let made = rows.map(({ id, content }) => ({
    id,
    plea: JSON.parse(vault.open(content) ?? 'null') as Plea | null,
  }));
  for (const lockId of new Set(made.flatMap(({ plea }) => Object.values(plea?.doors ?? {})))) {
    const lock = db.selectFrom('locks').select('id').where('id', '=', lockId);
    if (
      await lock.where(isUnconfirmed('locks', Lane.present, sql.ref('locks.id'))).executeTakeFirst()
    )
      made = made.filter(({ plea }) => !plea?.doors);
  }
  const pleas = made.flatMap(({ plea }) => plea ?? []);
  return { ids: made.map(({ id }) => id), pleas, isCut: made.length < rows.length };
}

/** A centre that has been put back to a backup would give back rights. This is the plea that takes them away again. */
export async function pleaAgainst(
  { db }: Tx,
  { table, id, row }: Document,
): Promise<Omit<Plea, 'id'> | undefined> {
  const resource = kindOf(table)?.resource ?? '';
  if (!holdsRights(resource)) return undefined;
  const all = untyped(db).selectFrom<string>(table).selectAll();
  const held = await all.where('id', '=', id).executeTakeFirst();
  const changes = held ? revokedOnlyIn(resource, held, row) : {};
  return isEmpty(changes)
    ? undefined
    : { resource, rowId: id, accountId: null, address: '', changes };
}
