import type { Db } from '../../db/tables.ts';
import { CHAIN_START } from '../../journal/chain.ts';
import { readSetting } from '../../system/settings.ts';
import type { Chain, WireEntry } from '../protocol.ts';

/** How far the centre has confirmed. */
export interface Cursor {
  /** The number of the last push. */
  confirmed: number;
  /** By stream, the position of the last entry. */
  streams: Record<string, number>;
}

/** An import's entries are large. */
const MOST_CHARACTERS = 2 * 2 ** 20;

export const readCursor = async (db: Db): Promise<Cursor> =>
  JSON.parse((await readSetting(db, 'linkCursor')) ?? '{"confirmed":0,"streams":{}}');

/** The streams that are not wholly confirmed. */
export async function streamsBehind(db: Db, { streams }: Cursor) {
  const heads = await db.selectFrom('journal_streams').selectAll().execute();
  return heads
    .map(({ id, headPosition: head, basePosition, baseHash }) => {
      const base = { position: basePosition ?? 0, hash: baseHash ?? CHAIN_START };
      return { id, head, base, cursor: Math.max(streams[id] ?? 0, base.position) };
    })
    .filter(({ head, cursor }) => head !== cursor);
}

export const entriesIn = (behind: Awaited<ReturnType<typeof streamsBehind>>) =>
  behind.reduce((sum, { head, cursor }) => sum + Math.max(0, head - cursor), 0);

/** The next entries of a stream, and the position of the last. */
export async function nextChain(
  db: Db,
  { id: stream, head, base, cursor }: Awaited<ReturnType<typeof streamsBehind>>[number],
  { limit, withProofs }: { limit: number; withProofs: boolean },
): Promise<{ chain: Chain; last: number }> {
  const ofStream = db.selectFrom('journal').where('stream', '=', stream);
  // Not always the cursor's own: entries may have been taken out behind our back.
  const before = await ofStream
    .select(['position', 'hash'])
    .where('position', '<=', Math.min(cursor, head))
    .orderBy('position', 'desc')
    .limit(1)
    .executeTakeFirst();
  const { position: after, hash: afterHash } = before ?? base;
  const read = await ofStream
    .select([
      'position',
      'at',
      'type',
      'version',
      'actorId',
      'personal',
      'personalHash',
      'body',
      'hash',
    ])
    .where('position', '>', after)
    .orderBy('position')
    .limit(limit)
    .execute();
  let room = MOST_CHARACTERS;
  const rows = read.filter(({ body }) => {
    room -= body.length;
    return room + body.length > 0;
  });
  const chain: Chain = {
    ...{ stream, after, afterHash, cursor: cursor > after ? cursor : undefined },
    begins: (!before && after > 0) || undefined,
    entries: rows.map(
      (row): WireEntry => [row.at, row.type, row.version, row.actorId, row.personal, row.body],
    ),
    lastHash: rows.at(-1)?.hash ?? afterHash,
    proofs: withProofs ? rows.map((row) => [row.position, row.hash, row.personalHash]) : undefined,
  };
  return { chain, last: rows.at(-1)?.position ?? head };
}
