import { sql } from 'kysely';
import { isOpeningSource } from '../../drivers/lock/messages.ts';
import { prepared } from '../db/prepared.ts';
import type { Db } from '../db/tables.ts';
import type { Entry } from '../journal/entries.ts';
import type { BadEntry } from '../journal/verify.ts';

const PAGE_ROWS = 5000;

type Checked = Extract<Entry, { type: 'lock.event' | 'opening.flagged' | 'access.refused' }>;
type Opening = { lockId: string; at: number; epoch: number; seq: number };

const opening = prepared<Opening, { type: string; keyNo: string | null }>(
  ({
    lockId,
    at,
    epoch,
    seq,
  }) => sql`select type, "keyNo" from open_records where "lockId" = ${lockId}
    and "openedAt" = ${at} and epoch = ${epoch} and "openSeq" = ${seq} and "deletedAt" is null`,
);
const flagged = prepared<{ id: string; type: string }, unknown>(
  ({ id, type }) => sql`select 1 from open_records
    where id = ${id} and type = ${type} and illegal = 1 and "deletedAt" is null`,
);
const refusal = prepared<{ lockId: string; at: number }, unknown>(
  ({ lockId, at }) => sql`select 1 from refusals
    where "lockId" = ${lockId} and at = ${at} and "deletedAt" is null limit 1`,
);

async function isRecorded(db: Db, { type, at = 0, body }: Checked): Promise<boolean> {
  if (type === 'opening.flagged')
    return (await flagged(db, { id: body.recordId, type: body.type })).length > 0;
  if (type === 'access.refused') return (await refusal(db, { lockId: body.lockId, at })).length > 0;
  const { lockId, event, correctedTs = event.ts } = body;
  if (event.type === 'refused') return (await refusal(db, { lockId, at: correctedTs })).length > 0;
  if (event.type !== 'unlocked') return true;
  const { epoch, seq, method, keyNo = null } = event;
  const [record] = await opening(db, { lockId, at: correctedTs, epoch, seq });
  const isByHand = (kind: string) =>
    kind === 'exit' || kind === 'mechanical' || isOpeningSource(kind);
  const sameKind = isByHand(method) ? record?.type === method : !isByHand(record?.type ?? '');
  return record?.keyNo === keyNo && sameKind;
}

/**
 * The first unlock, flag or refusal of the journal that the lists of records no longer show as it was.
 * An edge's streams at a centre are left out, because their records may still be on their way,
 * and so are the entries from before `removedBefore`, whose records retention may have taken.
 */
export async function firstUnrecorded(
  db: Db,
  removedBefore: number,
): Promise<BadEntry | undefined> {
  const streams = await db.selectFrom('journal_streams').selectAll().execute();
  for (const { id: stream } of streams.filter(({ edgeId }) => !edgeId)) {
    for (let after: number | undefined = 0; after !== undefined; ) {
      const page: { position: number; type: string; at: number; body: string }[] = await db
        .selectFrom('journal')
        .select(['position', 'type', 'at', 'body'])
        .where('stream', '=', stream)
        .where('position', '>', after)
        .where('at', '>=', removedBefore)
        .where('type', 'in', ['lock.event', 'opening.flagged', 'access.refused'])
        .orderBy('position')
        .limit(PAGE_ROWS)
        .execute();
      for (const { position, body, ...entry } of page) {
        if (await isRecorded(db, { ...entry, body: JSON.parse(body) } as Checked)) continue;
        return {
          stream,
          position,
          problem: `(${entry.type}) has a record that is missing or altered`,
        };
      }
      after = page.at(-1)?.position;
    }
  }
  return undefined;
}
