import type { Core } from '../core.ts';
import type { Tx } from '../db/write-queue.ts';
import type { Author } from '../identity/rights.ts';
import { requireRow } from '../resources/reading.ts';
import type { ResourceStore } from '../resources/store.ts';
import type { ResourceWriter } from '../resources/writing.ts';
import { isoTime } from '../system/iso-time.ts';
import { editTakingAway } from './narrowing.ts';
import type { Changes } from './revoking.ts';

/** Makes another node's revocation or narrowing of one of this node's rows, whatever has become of the row since. */
export async function takeAway(
  { core, writer }: { core: Core; writer: ResourceWriter },
  tx: Tx,
  { store, id, author }: { store: ResourceStore; id: string; author: Author },
  taken: Changes,
) {
  const row = await requireRow(tx.db, store, author, id);
  const edit = editTakingAway(store.resource.name, row, taken, isoTime(core.clock.now()));
  return writer.updateIn(tx, store, author, id, edit);
}
