import { bulkWriter } from './bulk-write.ts';
import { WriteCache } from './write-cache.ts';
import type { Tx } from './write-queue.ts';

export const epochKey = (lockId: string, epoch: number) => `${lockId}/${epoch}`;

/**
 * One small JSON document for each numbering epoch of each lock. It stands in for an index on
 * (lock, epoch, seq), whose scattered writes would halve the ingest rate of a large fleet.
 */
export class EpochDocuments<Document extends object> {
  private readonly cache: WriteCache<Document>;
  private readonly write;

  constructor(table: 'event_ledgers' | 'opening_trails', blank: () => Document) {
    this.write = bulkWriter(table, { key: 'key', update: ['document'] });
    this.cache = new WriteCache(async (db, keys) => {
      const documents = new Map(keys.map((key) => [key, blank()]));
      const rows = await db.selectFrom(table).selectAll().where('key', 'in', keys).execute();
      for (const { key, document } of rows) documents.set(key, JSON.parse(document));
      return documents;
    });
  }

  checkOut(tx: Tx, keys: Iterable<string>) {
    return this.cache.checkOut(tx, keys);
  }

  save(tx: Tx, documents: [key: string, document: Document][]) {
    const rows = documents.map(([key, document]) => ({ key, document: JSON.stringify(document) }));
    return this.write(tx.db, rows);
  }
}
