import { insertRows } from '../../db/row-write.ts';
import type { Tx } from '../../db/write-queue.ts';
import { APPLIANCE } from '../../identity/rights.ts';
import { storeNamed } from '../../resources/store.ts';
import { DEVICE_TABLES } from '../carried-tables.ts';
import { kindOf } from '../documents.ts';
import type { Needs } from '../needs.ts';
import type { Document } from '../protocol.ts';
import { isEmpty, revokedOnlyIn } from '../revoking.ts';
import type { Stored } from '../schema.ts';
import { takeAway } from '../take-away.ts';
import type { Adopter } from './adopting.ts';

const AUTHOR = { ...APPLIANCE, takesStep: true, forOrder: true } as const;

/** Revisions count from the backup on both sides, so they decide only between changes of one moment. */
const isLater = (one: Stored, other: Stored) =>
  (Number(one.updatedAt) - Number(other.updatedAt) ||
    Number(one.revision) - Number(other.revision)) > 0;

/**
 * Takes a row that the centre hands over, or gives back after a restore. The later version stands, less
 * what the centre knows to be revoked. Returns the number of a device that has to be set up again.
 */
export async function takeOver(
  needs: Pick<Needs, 'core' | 'writer' | 'stores'> & { adopter: Adopter },
  tx: Tx,
  document: Document,
): Promise<string | undefined> {
  const { core, adopter, stores } = needs;
  const { table, id, row } = document;
  const device = DEVICE_TABLES.find((name) => name === table);
  if (!device && !kindOf(table)) return undefined;
  const old = await adopter.stored(tx, table, id);
  const revision = Math.max(Number(row.revision), Number(old?.revision ?? 0) + 1);

  // Without its secret it cannot work. As a deleted row it keeps its records, and its number is free.
  if (device && !old) {
    const gone = { ...row, deletedAt: row.deletedAt ?? core.clock.now(), revision: revision + 1 };
    await insertRows(tx.db, device, [adopter.columnsOf(table, gone, core.nodeId)]);
    return row.deletedAt === null ? String(row.deviceNo ?? row.name ?? row.batch) : undefined;
  }
  if (!old || (!device && isLater(row, old)))
    return void (await adopter.adopt(tx, { ...document, row: { ...row, revision } }, core.nodeId));

  const resource = kindOf(table)?.resource ?? table;
  const revoked = revokedOnlyIn(resource, row, old);
  // The key was in stock when the centre last heard, and has been issued since.
  if (Number(old.issuedAt) > Number(row.updatedAt)) delete revoked.holderId;
  if (!isEmpty(revoked))
    await takeAway(needs, tx, { store: storeNamed(stores, resource), id, author: AUTHOR }, revoked);
  return undefined;
}
