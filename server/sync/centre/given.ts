import type { Core } from '../../core.ts';
import { isOneOf } from '../../db/expressions.ts';
import { inParts } from '../../system/pacing.ts';
import { keyOf } from '../digests.ts';
import { kindOf } from '../documents.ts';
import type { Document } from '../protocol.ts';
import { holdsRights } from '../revoking.ts';
import { upsertRows } from '../upserts.ts';

/** Before they are sent. A row may leave an edge's share while a revocation of it, by either side, is on its way. */
export async function noteGiven({ reads, writes }: Core, edgeId: string, documents: Document[]) {
  const keys = documents
    .filter(({ table }) => holdsRights(kindOf(table)?.resource ?? ''))
    .map(keyOf);
  for (const part of inParts(keys, 2000)) {
    const noted = await reads
      .selectFrom('given_documents')
      .select('key')
      .where('edgeId', '=', edgeId)
      .where(isOneOf('key', part))
      .execute();
    const known = new Set(noted.map(({ key }) => key));
    const rows = part.flatMap((key) => (known.has(key) ? [] : { key, edgeId }));
    if (rows.length > 0)
      await writes.run(({ db }) => upsertRows(db, 'given_documents', ['key', 'edgeId'], rows));
  }
}

export async function edgesGiven({ reads }: Core, key: string): Promise<string[]> {
  const rows = await reads
    .selectFrom('given_documents')
    .select('edgeId')
    .where('key', '=', key)
    .execute();
  return rows.map(({ edgeId }) => edgeId);
}
