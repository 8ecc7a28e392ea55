import { Code } from '../../contract/envelope.ts';
import { text } from '../../contract/text.ts';
import { isOneOf } from '../../db/expressions.ts';
import type { Db } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { ApiError } from '../../http/api-error.ts';
import type { Route } from '../../http/route.ts';
import { keyOf } from '../digests.ts';
import type { Needs as Given } from '../needs.ts';
import type { Answer, Call, Document, EdgeRequest } from '../protocol.ts';
import { upsertRows } from '../upserts.ts';
import type { Adopter } from './adopting.ts';
import { handleCall } from './calls.ts';
import { oweAgain } from './capture.ts';
import { LinkError } from './client.ts';
import { takeOver } from './recovery.ts';
import type { Session } from './session.ts';
import type { Share } from './share.ts';

const ANSWERS_PER_PUSH = 50;
/** Far longer than a centre could send a request again. */
const REMEMBERED_MS = { queued: 400 * 86_400_000, live: 3_600_000 };

const NO_ROUTE = text(
  'This edge is too old to do this. Upgrade the edge',
  '该节点版本过低，无法执行此操作，请升级节点',
);

const done = (id: string, data: unknown = null, status = 200): Answer => ({
  id,
  status,
  body: { code: Code.success, message: 'OK', data },
});

export interface Needs extends Given {
  share: Share;
  adopter: Adopter;
  routes(): Route[];
}

/** Carries out the centre's requests, each once. */
export class Requests {
  private readonly inHand = new Map<string, Promise<void>>();
  private queue = Promise.resolve();

  constructor(private readonly needs: Needs) {
    // In the deed's own transaction, so that no crash can come between it and the knowledge of it.
    needs.core.journal.onActor(async (tx, { requestId }) => {
      if (requestId) await this.record(tx, done(requestId), 0);
    });
  }

  /** What a crash cut short was done, though what it would have answered is lost. */
  async recover({ db }: Tx) {
    await db
      .updateTable('answered_requests')
      .set({ final: 1 })
      .where('answer', 'is not', null)
      .execute();
  }

  async known(): Promise<string[]> {
    const inHand = [...this.inHand.keys()];
    const answered = await this.answered(this.needs.core.reads).select('id').limit(500).execute();
    return [...new Set([...inHand, ...answered.map(({ id }) => id)])].slice(0, 1000);
  }

  async unconfirmed(db: Db): Promise<Answer[]> {
    const rows = await this.answered(db).select(['id', 'answer']).limit(ANSWERS_PER_PUSH).execute();
    return rows.map(
      ({ id, answer }) => JSON.parse(this.needs.vault.open(answer ?? '') ?? 'null') ?? done(id),
    );
  }

  async confirm({ db }: Tx, answers: Answer[]) {
    const ids = answers.map(({ id }) => id);
    if (ids.length === 0) return;
    await db
      .updateTable('answered_requests')
      .set({ answer: null })
      .where(isOneOf('id', ids))
      .execute();
    await db
      .deleteFrom('answered_requests')
      .where('forgetAt', '<', this.needs.core.clock.now())
      .execute();
  }

  /** `sentAt` is on the clock's monotonic side. Those without a life are carried out in order, but for rollouts. */
  take(session: Session, requests: EdgeRequest[], sentAt: number) {
    for (const request of requests.filter(({ id }) => !this.inHand.has(id))) {
      const { id, lifeMs, call } = request;
      const imageId = call?.body.imageId;
      const carryOut = () =>
        fetchFirmware(session, imageId)
          .then(() => this.carryOut(request, sentAt + (lifeMs ?? Infinity)))
          .catch((err) =>
            this.needs.core.log.error({ err, id }, 'could not answer the centre’s request'),
          )
          .finally(() => this.inHand.delete(id));
      const isInTurn = lifeMs === undefined && !imageId;
      if (isInTurn) this.queue = this.queue.then(carryOut);
      this.inHand.set(id, isInTurn ? this.queue : carryOut());
    }
  }

  async settled() {
    await Promise.all(this.inHand.values());
  }

  private answered(db: Db) {
    return db
      .selectFrom('answered_requests')
      .where('answer', 'is not', null)
      .where('final', '=', 1)
      .orderBy('at');
  }

  private record({ db }: Tx, answer: Answer, final: number, isLive = false) {
    const { core, vault } = this.needs;
    const at = core.clock.now();
    const forgetAt = at + REMEMBERED_MS[isLive ? 'live' : 'queued'];
    const row = { id: answer.id, final, at, forgetAt, answer: vault.seal(JSON.stringify(answer)) };
    return upsertRows(db, 'answered_requests', ['id'], [row]);
  }

  private async carryOut({ id, call, carried, rows, resend }: EdgeRequest, deadline: number) {
    const { core, vault, carriedMail } = this.needs;
    const earlier = await core.reads
      .selectFrom('answered_requests')
      .select('answer')
      .where('id', '=', id)
      .executeTakeFirst();
    let answer = done(id);
    if (earlier) answer = JSON.parse(vault.open(earlier.answer ?? '') ?? 'null') ?? answer;
    else if (core.clock.elapsed() > deadline) answer = { id, status: 410 };
    else if (call) answer = await this.answer(id, call);
    else if (carried) await carriedMail.take(carried.parcels, carried.via);
    else if (rows) answer = await this.takeRows(id, rows);
    else if (resend) await core.writes.run((tx) => this.resend(tx, resend));
    else answer = { id, status: 422, body: { message: NO_ROUTE['en-US'] } };
    await core.writes.run((tx) => this.record(tx, answer, 1, deadline !== Infinity));
  }

  private async takeRows(id: string, rows: Document[]): Promise<Answer> {
    const lost: string[] = [];
    const failures = await this.needs.share.takeOver(rows, async (tx, document) => {
      const deviceNo = await takeOver(this.needs, tx, document);
      if (deviceNo) lost.push(deviceNo);
    });
    return failures.length > 0
      ? { id, status: 422, body: { message: failures.slice(0, 3).join('; ') } }
      : done(id, { lost });
  }

  /** The entry makes a push, in which the centre can say that it lacks the journal too. */
  private async resend(tx: Tx, what: 'present' | 'everything') {
    await oweAgain(tx, what);
    await this.needs.core.journal.append(tx, [{ type: 'sync.resending', body: { what } }]);
  }

  private async answer(id: string, call: Call): Promise<Answer> {
    const { core, routes } = this.needs;
    const route = routes().find(({ method, path }) => method === call.method && path === call.path);
    try {
      if (!route) throw new ApiError('wrong-state', { message: NO_ROUTE });
      const data = await handleCall(this.needs, id, route, call);
      if (!(data instanceof Response)) return done(id, data, route.status);
      const base64 = Buffer.from(await data.arrayBuffer()).toString('base64');
      return {
        id,
        status: data.status,
        file: { headers: Object.fromEntries(data.headers), base64 },
      };
    } catch (err) {
      if (!(err instanceof ApiError))
        core.log.error({ err, path: call.path }, 'the centre’s request failed');
      const failure = err instanceof ApiError ? err : new ApiError('server-error');
      return { id, status: failure.status, body: { ...failure.toEnvelope(call.language) } };
    }
  }
}

/** A rollout waits for its image. If the link breaks meanwhile it comes again, and if the image is refused so is the rollout. */
async function fetchFirmware(session: Session, imageId: unknown) {
  if (typeof imageId !== 'string') return;
  await session.share
    .fetchFile(session, keyOf({ table: 'firmware_images', id: imageId }))
    .catch((error) => {
      if (session.signal.aborted || (error instanceof LinkError && error.fault !== 'failed'))
        throw error;
    });
}
