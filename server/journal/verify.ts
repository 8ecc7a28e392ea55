import type { TrustedKey } from '../../drivers/lock/signing.ts';
import type { Db, Tables } from '../db/tables.ts';
import { CHAIN_START, entryHash, type StoredEntry, streamNameOf } from './chain.ts';
import { readCheckpoint } from './checkpoint.ts';
import { personalHashOf } from './personal.ts';

const PAGE_ROWS = 5000;
const STEP_ROWS = 200;

export interface BadEntry {
  stream: string;
  position: number;
  problem: string;
}

export type Verdict = { heads: Tables['journal_streams'][] } | { firstBad: BadEntry };

/** Walks every chain from its start, or from where a checkpoint signed with `publicKey` cuts it. Give it one snapshot of the database. */
export async function verifyJournal(db: Db, publicKey: string): Promise<Verdict> {
  const heads = await db.selectFrom('journal_streams').selectAll().orderBy('id').execute();
  for (const head of heads) {
    const firstBad = await verifyStream(db, head, publicKey);
    if (firstBad) return { firstBad };
  }
  const stray = await db
    .selectFrom('journal')
    .select(['stream', 'position'])
    .where((eb) =>
      eb.or([
        eb('position', '<', 1),
        eb('stream', 'not in', eb.selectFrom('journal_streams').select('id')),
      ]),
    )
    .limit(1)
    .executeTakeFirst();
  return stray ? { firstBad: { ...stray, problem: 'belongs to no chain' } } : { heads };
}

/** The same walk on a database that is being written to, in small steps with `pause` between them. */
export async function verifyWhileRunning(
  db: Db,
  key: Pick<TrustedKey, 'publicKey'>,
  pause: () => Promise<void>,
) {
  const heads = await db.selectFrom('journal_streams').selectAll().orderBy('id').execute();
  const entries = heads.reduce(
    (sum, head) => sum + head.headPosition - (head.basePosition ?? 0),
    0,
  );
  for (const head of heads) {
    let firstBad = await verifyStream(db, head, key.publicKey, pause);
    // Retention may have overtaken the walk.
    for (let from = head; firstBad; ) {
      const now = await db
        .selectFrom('journal_streams')
        .selectAll()
        .where('id', '=', head.id)
        .executeTakeFirstOrThrow();
      if (now.basePosition === from.basePosition) break;
      from = now;
      firstBad = await verifyStream(db, from, key.publicKey, pause);
    }
    if (firstBad) return { entries, firstBad };
  }
  return { entries };
}

async function verifyStream(
  db: Db,
  head: Tables['journal_streams'],
  publicKey: string,
  pause?: () => Promise<void>,
): Promise<BadEntry | undefined> {
  const bad = (position: number, problem: string) => ({ stream: head.id, position, problem });
  const stream = streamNameOf(head.id);
  let position = head.basePosition ?? 0;
  let hash = head.baseHash ?? CHAIN_START;
  // At a centre, an edge's chain may begin where the edge's own retention had cut it.
  const cut = (await readCheckpoint(db, publicKey))?.streams[head.id];
  if ((cut || (position > 0 && !head.edgeId)) && (cut?.[0] !== position || cut[1] !== hash))
    return bad(position, 'is missing, and no signed checkpoint accounts for it');
  const before = db
    .selectFrom('journal')
    .select('position')
    .where('stream', '=', head.id)
    .where('position', '<=', position);
  const stray = position > 0 && (await before.limit(1).executeTakeFirst());
  if (stray) return bad(stray.position, 'lies before the start of the chain');
  for (;;) {
    await pause?.();
    const entries = await db
      .selectFrom('journal')
      .selectAll()
      // What has been appended since the walk began is the next one's.
      .$if(!!pause, (query) => query.where('position', '<=', head.headPosition))
      .where('stream', '=', head.id)
      .where('position', '>', position)
      .orderBy('position')
      .limit(pause ? STEP_ROWS : PAGE_ROWS)
      .execute();
    if (entries.length === 0) break;
    for (const entry of entries) {
      position++;
      if (entry.position !== position) return bad(position, 'is missing');
      if (position > head.headPosition) return bad(position, 'lies past the end of the chain');
      if (!isIntact({ ...entry, stream }, hash))
        return bad(position, `(${entry.type}) has been altered`);
      hash = entry.hash;
    }
  }
  if (position < head.headPosition) return bad(position + 1, 'is missing');
  return hash === head.headHash ? undefined : bad(position, 'has been altered');
}

/** Personal data may have been erased, but not changed. */
function isIntact(entry: StoredEntry, previousHash: string): boolean {
  if (entry.personal !== null && personalHashOf(entry.personal) !== entry.personalHash)
    return false;
  return entryHash(previousHash, entry) === entry.hash;
}
