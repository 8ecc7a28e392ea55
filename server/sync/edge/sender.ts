import { setTimeout as pause } from 'node:timers/promises';
import { writeSetting } from '../../system/settings.ts';
import { Bell } from '../bell.ts';
import { Lane } from '../carried-tables.ts';
import { type Push, pushReply } from '../protocol.ts';
import { owedTables, oweNextSlice } from './capture.ts';
import { LinkError } from './client.ts';
import { entriesIn, nextChain, readCursor, streamsBehind } from './cursor.ts';
import { type Note, nextNotes, type Round, rowsNoted, strikeOut } from './outbox.ts';
import type { Session } from './session.ts';

/** A push is read in one go, and a door waits meanwhile. */
const MOST = { entries: 2000, rows: 2000 };
/** A link that times out gets smaller pushes, down to this share, until they go through. */
const LEAST_SHARE = 1 / 32;
/** Changes that follow each other this closely go together. */
const GATHER_MS = 40;
const SLOW_LANES = [
  { lane: Lane.levels, everyMs: 5 * 60_000 },
  { lane: Lane.hourly, everyMs: 30 * 60_000 },
];

/** Sends what the centre has not confirmed, one push at a time, and forgets it only once it has. */
export class Sender {
  readonly bell: Bell;
  /** Nothing more urgent than files is waiting. */
  isIdle = false;
  private attempt = 0;
  private share = 1;
  private withProofs = false;
  private readonly slowLanes = SLOW_LANES.map((slow) => ({
    ...slow,
    dueAt: -Infinity,
    round: undefined as Round | undefined,
  }));

  constructor(clock: Session['core']['clock']) {
    this.bell = new Bell(clock);
  }

  /** Has the slow lanes sent now. */
  hurry() {
    for (const slow of this.slowLanes) slow.dueAt = -Infinity;
    this.bell.ring();
  }

  /** Until the session ends or a push fails. `onIdle` is called whenever all is confirmed. */
  async run(session: Session, { onStep, onIdle }: Record<'onStep' | 'onIdle', () => void>) {
    const { core, signal } = session;
    while (!signal.aborted) {
      await core.rightOfWay.give();
      const hasMore = await this.step(session);
      onStep();
      if (hasMore) continue;
      this.isIdle = true;
      onIdle();
      const nextAt = Math.min(...this.slowLanes.map(({ dueAt }) => dueAt));
      if (await this.bell.wait(nextAt - core.clock.elapsed(), signal)) await pause(GATHER_MS);
    }
  }

  /** Whether there may be more to do at once. */
  private async step(session: Session): Promise<boolean> {
    const { core } = session;
    let isOwing = Object.keys(await owedTables(core.reads)).length > 0;
    if (isOwing) isOwing = await oweNextSlice(core);
    const now = core.clock.elapsed();
    for (const slow of this.slowLanes)
      if (slow.dueAt <= now && !isOwing)
        Object.assign(slow, { dueAt: now + slow.everyMs, round: new Map() });

    const gathered = await this.gather(session);
    const { message, notes, isCut } = gathered;
    const isEmpty = !message.chain && notes.length === 0 && message.answers.length === 0;
    const hasMore = isOwing || isCut || message.backlog > 0;
    this.isIdle = !hasMore;
    const isStored = isEmpty || (await this.deliver(session, gathered));
    for (const slow of this.slowLanes) {
      for (const { lane, tableName, rowKey } of notes)
        if (lane === slow.lane) slow.round?.set(tableName, rowKey);
      if (!isCut) slow.round = undefined;
    }
    if (!isEmpty && !hasMore) this.bell.ring();
    return hasMore || !isStored;
  }

  /** One snapshot, so that no row is sent without what it is part of, nor an answer without its rows. */
  private gather({ core, vault, run, requests }: Session) {
    return core.reads.transaction().execute(async (db) => {
      const cursor = await readCursor(db);
      const behind = await streamsBehind(db, cursor);
      const { withProofs, share } = this;
      const next =
        behind[0] &&
        (await nextChain(db, behind[0], { limit: Math.ceil(MOST.entries * share), withProofs }));
      const lanes = [
        { lane: Lane.present },
        { lane: Lane.history },
        ...this.slowLanes.filter(({ round }) => round),
      ];
      const { notes, isCut } = await nextNotes(db, lanes, Math.ceil(MOST.rows * share));
      const message: Push = {
        ...{ run, attempt: ++this.attempt, number: cursor.confirmed + 1 },
        backlog: Math.max(0, entriesIn(behind) - (next?.chain.entries.length ?? 0)),
        chain: next?.chain,
        tables: await rowsNoted(db, vault, notes),
        answers: await requests.unconfirmed(db),
      };
      return { message, notes, isCut, cursor, last: next?.last ?? 0 };
    });
  }

  /** False if the entries must be sent in another way. */
  private async deliver(
    session: Session,
    { message, notes, cursor, last }: Awaited<ReturnType<Sender['gather']>> & { notes: Note[] },
  ) {
    const { core, requests } = session;
    const reply = await session.post('/push', message, pushReply).catch((error) => {
      const isTooMuch =
        error instanceof LinkError && (error.fault === 'timeout' || error.detail?.includes('413'));
      if (isTooMuch) this.share = Math.max(LEAST_SHARE, this.share / 4);
      throw error;
    });
    this.share = Math.min(1, this.share * 1.1);
    this.withProofs = reply.chain === 'send-proofs';
    cursor.confirmed = message.number;
    if (message.chain && !this.withProofs)
      cursor.streams[message.chain.stream] = reply.chain === 'stored' ? last : 0;
    await core.writes.run(async (tx) => {
      await writeSetting(tx, 'linkCursor', JSON.stringify(cursor));
      await strikeOut(tx, notes);
      await requests.confirm(tx, message.answers);
    });
    return reply.chain === 'stored';
  }
}
