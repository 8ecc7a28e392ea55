import type { Db, Tables } from '../db/tables.ts';
import { CHAIN_START, entryHash, type StoredEntry } from './chain.ts';
import { personalHashOf } from './personal.ts';

const PAGE_ROWS = 5000;

export interface BadEntry {
  stream: string;
  position: number;
  problem: string;
}

export type Verdict = { heads: Tables['journal_streams'][] } | { firstBad: BadEntry };

/** Walks every chain from its start. Give it one snapshot of the database. */
export async function verifyJournal(db: Db): Promise<Verdict> {
  const heads = await db.selectFrom('journal_streams').selectAll().orderBy('id').execute();
  for (const head of heads) {
    const firstBad = await verifyStream(db, head);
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

async function verifyStream(
  db: Db,
  head: Tables['journal_streams'],
): Promise<BadEntry | undefined> {
  const bad = (position: number, problem: string) => ({ stream: head.id, position, problem });
  let position = 0;
  let hash = CHAIN_START;
  for (;;) {
    const entries = await db
      .selectFrom('journal')
      .selectAll()
      .where('stream', '=', head.id)
      .where('position', '>', position)
      .orderBy('position')
      .limit(PAGE_ROWS)
      .execute();
    if (entries.length === 0) break;
    for (const entry of entries) {
      position++;
      if (entry.position !== position) return bad(position, 'is missing');
      if (position > head.headPosition) return bad(position, 'lies past the end of the chain');
      if (!isIntact(entry, hash)) return bad(position, `(${entry.type}) has been altered`);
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
