import type { Db } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { type Checkpoint, readCheckpoint, writeCheckpoint } from '../../journal/checkpoint.ts';
import { readCursor } from '../../sync/edge/cursor.ts';
import { readSetting } from '../../system/settings.ts';
import { EARLIEST_CREDIBLE } from '../../system/time-trust.ts';
import type { Needs } from '../parts.ts';

const ENTRIES_PER_COMMIT = 1000;

/** Signs a change of the checkpoint. It throws sooner than vouch for one that somebody else has written. */
export async function amendCheckpoint(
  { signer }: Needs,
  tx: Tx,
  amend: (checkpoint: Checkpoint) => void,
) {
  const checkpoint = await readCheckpoint(tx.db, signer.publicKey);
  if (!checkpoint) throw new Error('the checkpoint is not signed with this appliance’s key');
  amend(checkpoint);
  await writeCheckpoint(tx, signer, checkpoint);
}

/** An edge keeps what its centre has not confirmed. */
async function confirmedIn(db: Db, stream: string): Promise<number> {
  if ((await readSetting(db, 'link')) === undefined) return Number.MAX_SAFE_INTEGER;
  return (await readCursor(db)).streams[stream] ?? 0;
}

/** Removes the beginning of each chain, up to its first entry from `end` or later. Returns how many went. */
export async function shortenJournal(needs: Needs, end: number, goOn: () => Promise<boolean>) {
  const { reads, writes } = needs.core;
  let removed = 0;
  for (const { id: stream, basePosition } of await reads
    .selectFrom('journal_streams')
    .selectAll()
    .execute()) {
    const confirmed = await confirmedIn(reads, stream);
    for (let after = basePosition ?? 0, isMore = true; isMore && (await goOn()); ) {
      const page = await reads
        .selectFrom('journal')
        .select(['position', 'at', 'hash'])
        .where('stream', '=', stream)
        .where('position', '>', after)
        .where('position', '<=', confirmed)
        .orderBy('position')
        .limit(ENTRIES_PER_COMMIT)
        .execute();
      const young = page.findIndex(({ at }) => at >= end);
      isMore = young < 0 && page.length === ENTRIES_PER_COMMIT;
      after = page.at(-1)?.position ?? after;
      // An entry from a clock that was not set is only known to be older than those after it.
      const last = (young < 0 ? page : page.slice(0, young)).findLast(
        ({ at }) => at >= EARLIEST_CREDIBLE,
      );
      if (!last) continue;
      removed += await writes.run(async (tx) => {
        const { position, hash } = last;
        await amendCheckpoint(needs, tx, ({ streams }) => {
          streams[stream] = [position, hash];
        });
        const base = { basePosition: position, baseHash: hash };
        await tx.db.updateTable('journal_streams').set(base).where('id', '=', stream).execute();
        const old = tx.db
          .deleteFrom('journal')
          .where('stream', '=', stream)
          .where('position', '<=', position);
        return Number((await old.executeTakeFirstOrThrow()).numDeletedRows);
      });
    }
  }
  return removed;
}
