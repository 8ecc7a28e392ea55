import type { Core } from '../core.ts';
import { eraseTraces } from '../identity/accounts/erasure.ts';
import { Waker } from '../system/waker.ts';

/** Erases what this node holds about the people whose accounts another node has erased. */
export function erasureJob(core: Core): Waker {
  return new Waker(core, async () => {
    const owed = await core.reads
      .selectFrom('accounts')
      .select('id')
      .where('erasedAt', 'is not', null)
      .where('erasedHere', '=', 0)
      .execute();
    for (const { id: accountId } of owed) {
      await eraseTraces(core, accountId, async (tx) => {
        await tx.db
          .updateTable('accounts')
          .set({ erasedHere: 1 })
          .where('id', '=', accountId)
          .execute();
        await core.journal.append(tx, [
          { type: 'account.erased', body: { accountId, synced: true } },
        ]);
      });
    }
    return undefined;
  });
}
