import { POLL_HOLD_MS, pollReply } from '../protocol.ts';
import { entriesIn, readCursor, streamsBehind } from './cursor.ts';
import type { Session } from './session.ts';

/** Keeps one call waiting at the centre, which answers it when it has something for this edge. */
export async function pollCentre(session: Session, onAnswer: () => void) {
  const { core, signal, share, requests, run } = session;
  const { clock, reads } = core;
  let echo: string | undefined;
  for (let hold = false; !signal.aborted; hold = true) {
    const held = await share.held();
    const message = {
      ...{ run, hold, echo, share: held.digest, unapplied: held.failed },
      has: await requests.known(),
      backlog: entriesIn(await streamsBehind(reads, await readCursor(reads))),
      now: clock.now(),
    };
    const askedAt = clock.elapsed();
    const reply = await session.post('/poll', message, pollReply, hold ? POLL_HOLD_MS : 0);
    echo = reply.challenge;
    // The earliest that the centre can have answered, by this edge's own clock.
    const answeredAt = Math.min(askedAt + reply.heldMs, clock.elapsed());
    // First, because a request is judged by the rights that its author has now.
    if (reply.share !== held.digest) await share.exchange(session);
    else await share.retry();
    requests.take(session, reply.requests, answeredAt);
    onAnswer();
  }
}
