import type * as z from 'zod';
import { newId } from '../../db/ids.ts';
import { Bell } from '../bell.ts';
import { POLL_HOLD_MS, type poll, type pollReply } from '../protocol.ts';
import { noteContact, type Presented, requireRun } from './contact.ts';
import { FOR_EDGE, noteState } from './edges.ts';
import type { Parts } from './parts.ts';
import { SHARES_CHANGED } from './shares.ts';

/** Answers as soon as there is something for the edge, or its token is revoked. `ended` is its hanging up. */
export async function holdPoll(
  parts: Parts,
  presented: Presented,
  said: z.infer<typeof poll>,
  { ended, stopping }: Record<'ended' | 'stopping', AbortSignal>,
): Promise<z.infer<typeof pollReply>> {
  const { core, shares, requests } = parts;
  const { clock, signals, writes, reads } = core;
  const [began, poll, bell] = [clock.elapsed(), newId(), new Bell(clock)];
  const clockOffsetS = Math.round((said.now - clock.now()) / 1000);
  const edgeId = await writes.run(async (tx) => {
    const edge = await requireRun(tx.db, presented, said.run);
    const contested =
      said.echo !== undefined && said.echo === edge.state.claim ? 1 : edge.state.contested;
    const { backlog, unapplied } = said;
    await noteContact(parts, tx, edge, {
      poll,
      share: said.share,
      contested,
      clockOffsetS,
      backlog,
      unapplied: unapplied.length,
      address: presented.address,
    });
    // An earlier poll may still be held, on a connection that is dead or is a proxy's repeat.
    signals.send(tx, FOR_EDGE, edge.id);
    return edge.id;
  });

  const listeners = [
    signals.on(FOR_EDGE, (id) => (id === '' || id === edgeId) && bell.ring()),
    signals.on(SHARES_CHANGED, bell.ring),
  ];
  stopping.addEventListener('abort', bell.ring);
  try {
    for (;;) {
      const { state } = await requireRun(reads, presented, said.run);
      // Before the share, which must have whoever these name.
      const due = await requests.dueFor(edgeId, said.has);
      const { version, whole: share } = await shares.digestsFor(edgeId);
      if (share === said.share) await requests.confirmShare(edgeId, version, said.unapplied);
      const challenge = state.contested ? undefined : (state.claim ?? undefined);
      const leftMs = said.hold ? began + POLL_HOLD_MS - clock.elapsed() : 0;
      const isOver = leftMs <= 0 || state.poll !== poll || ended.aborted || stopping.aborted;
      if (isOver || due.length > 0 || share !== said.share || challenge) {
        const handed = ended.aborted ? [] : await requests.handOut(due);
        return { share, requests: handed, challenge, heldMs: Math.floor(clock.elapsed() - began) };
      }
      await bell.wait(leftMs, ended);
    }
  } finally {
    for (const stopListening of listeners) stopListening();
    stopping.removeEventListener('abort', bell.ring);
    if (ended.aborted && !stopping.aborted) {
      await writes.run(async (tx) => {
        const held = tx.db
          .selectFrom('edge_states')
          .select('edgeId')
          .where((eb) => eb.and({ edgeId, poll }));
        if (await held.executeTakeFirst()) await noteState(core, tx, edgeId, { poll: null });
      });
    }
  }
}
