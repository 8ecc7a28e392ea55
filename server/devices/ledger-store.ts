import { bulkWriter } from '../db/bulk-write.ts';
import { bit } from '../db/column-types.ts';
import { EpochDocuments, epochKey } from '../db/epoch-documents.ts';
import type { Tables } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { blankLedger, type Gap, gapsOf, giveUpOldGaps, type Ledger } from './ledger.ts';

interface Opened {
  lockId: string;
  epoch: number;
  ledger: Ledger;
  gapsBefore: Gap[];
}

export interface LedgerBatch {
  /** The ledger, to be changed in place. */
  of(lockId: string, epoch: number): Ledger;
  /** Stores the ledgers and their gaps. Returns by how much each lock's missing events changed. */
  save(now: number): Promise<Map<string, number>>;
}

const IDS_PER_DELETE = 500;
const size = (gaps: Gap[]) => gaps.reduce((sum, { from, to }) => sum + to - from + 1, 0);

/** Keeps the ledgers, and beside them the table of gaps that people see. */
export class Ledgers {
  private readonly documents = new EpochDocuments('event_ledgers', blankLedger);
  private readonly writeGaps = bulkWriter('event_gaps', { key: 'id', update: ['fromSeq', 'lost'] });

  async open(tx: Tx, keys: string[]): Promise<LedgerBatch> {
    const checkedOut = await this.documents.checkOut(tx, keys);
    const opened = new Map<string, Opened>();
    return {
      of(lockId, epoch) {
        const key = epochKey(lockId, epoch);
        const ledger = checkedOut(key);
        if (!opened.has(key))
          opened.set(key, { lockId, epoch, ledger, gapsBefore: gapsOf(ledger) });
        return ledger;
      },
      save: (now) => this.save(tx, opened, now),
    };
  }

  private async save(tx: Tx, opened: Map<string, Opened>, noticedAt: number) {
    const missingChange = new Map<string, number>();
    const changedGaps: Tables['event_gaps'][] = [];
    const filledIds: string[] = [];
    for (const [key, { lockId, epoch, ledger, gapsBefore }] of opened) {
      const gaps = gapsOf(ledger);
      giveUpOldGaps(ledger);
      // Their rows stay as they are written now, since no later batch will see these gaps.
      for (const gap of gaps) gap.lost ||= gap.to <= (ledger.givenUpTo ?? 0);
      if (gaps.length === 0 && gapsBefore.length === 0) continue;
      missingChange.set(lockId, (missingChange.get(lockId) ?? 0) + size(gaps) - size(gapsBefore));

      // A gap is known by its end, because it usually fills from its start.
      const idOf = (to: number) => `${key.replace('/', '.')}.${to}`;
      const earlier = new Map(gapsBefore.map((gap) => [gap.to, gap]));
      for (const { from, to, lost } of gaps) {
        const was = earlier.get(to);
        earlier.delete(to);
        if (was?.from === from && was.lost === lost) continue;
        changedGaps.push({
          id: idOf(to),
          lockId,
          epoch,
          fromSeq: from,
          toSeq: to,
          lost: bit(lost),
          noticedAt,
        });
      }
      for (const to of earlier.keys()) filledIds.push(idOf(to));
    }

    await this.documents.save(
      tx,
      [...opened].map(([key, { ledger }]) => [key, ledger]),
    );
    await this.writeGaps(tx.db, changedGaps);
    while (filledIds.length > 0) {
      await tx.db
        .deleteFrom('event_gaps')
        .where('id', 'in', filledIds.splice(0, IDS_PER_DELETE))
        .execute();
    }
    return missingChange;
  }
}
