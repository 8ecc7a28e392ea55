import type { Core } from '../core.ts';
import type { Db } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { storedListVersion } from '../devices/blocklist.ts';
import { numberAfter } from '../devices/orders.ts';
import { readSetting, writeSetting } from '../system/settings.ts';

/** It is there from a restore until an administrator has reviewed access. */
export interface Restored {
  /** What was done between these is lost. */
  backupAt: number;
  lostUntil: number;
  /** The end of the journal in the backup. */
  follows?: { stream: string; position: number; hash: string };
  /** The blocklist's version in the database that was replaced. */
  listVersion: number;
  isTakenUp?: true;
}

export const readRestored = async (db: Db): Promise<Restored | undefined> =>
  JSON.parse((await readSetting(db, 'restored')) ?? 'null') ?? undefined;

/** At the first start after a restore, before any device is heard. */
export async function takeUpRestore({ journal, clock }: Core, tx: Tx) {
  const restored = await readRestored(tx.db);
  if (!restored || restored.isTakenUp) return;
  const { backupAt, lostUntil, follows } = restored;
  // Locks may hold later versions than the backup knows, and would ignore a revocation below those.
  const known = Math.max(restored.listVersion, lostUntil, await storedListVersion(tx.db));
  await writeSetting(tx, 'listGeneration', String(numberAfter(known, clock.now())));
  // Some have been ended since.
  const people = tx.db.selectFrom('accounts').select('id').where('kind', '=', 'person');
  await tx.db.deleteFrom('sessions').where('accountId', 'in', people).execute();
  await writeSetting(tx, 'restored', JSON.stringify({ ...restored, isTakenUp: true }));
  await journal.append(tx, [
    { type: 'appliance.restored', body: { backupAt, lostUntil, follows } },
  ]);
}
