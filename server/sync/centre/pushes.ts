import { text } from '../../contract/text.ts';
import { ApiError } from '../../http/api-error.ts';
import type { Push } from '../protocol.ts';
import { rebuild, storeChain } from './chains.ts';
import { noteContact, type Presented, requireRun } from './contact.ts';
import type { Copies } from './copies.ts';
import type { Parts } from './parts.ts';

const RESEND = text(
  'Send everything again, for the centre lacks some',
  '中心平台数据不全，重新上传全部数据',
);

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
    // This centre has been restored, or is not the one that confirmed the earlier pushes.
    if (number > edge.state.applied + 1)
      await requests.add(tx, {
        edgeId: edge.id,
        kind: 'resend',
        deed: RESEND,
        content: { resend: 'everything' },
      });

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
