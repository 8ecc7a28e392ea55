import { ApiError } from '../../http/api-error.ts';
import type { Push } from '../protocol.ts';
import { rebuild, storeChain } from './chains.ts';
import { noteContact, type Presented, requireRun } from './contact.ts';
import type { Copies } from './copies.ts';
import type { Parts } from './parts.ts';
import { askForWhatIsLost } from './restores.ts';

/** All of a push is one transaction, and the edge is answered only after its commit. */
export function takePush(parts: Parts, copies: Copies, presented: Presented, push: Push) {
  const { core, requests } = parts;
  const { run, attempt, number, backlog } = push;
  const rebuilt = push.chain && rebuild(push.chain);
  return core.writes.run(async (tx) => {
    const edge = await requireRun(tx.db, presented, run);
    // Its rows may be older than what has been stored since.
    if (attempt < edge.state.attempt) throw new ApiError('say-hello');
    await noteContact(parts, tx, edge, { attempt, backlog, applied: number });
    await askForWhatIsLost(parts, tx, edge, number - 1);

    const chain = rebuilt
      ? await storeChain(parts, tx, edge, rebuilt)
      : push.chain
        ? 'send-proofs'
        : 'stored';
    // The chain may have shown that the edge was restored.
    const current = await requireRun(tx.db, presented, run);
    for (const rows of push.tables) await copies.store(tx, current, rows);
    await requests.takeAnswers(tx, edge.id, push.answers);
    return { chain };
  });
}
