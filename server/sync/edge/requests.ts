import { IncomingMessage } from 'node:http';
import { Socket } from 'node:net';
import { Code } from '../../contract/envelope.ts';
import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { isOneOf } from '../../db/expressions.ts';
import type { Db } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { ApiError } from '../../http/api-error.ts';
import { authorize, type OnFailure } from '../../http/app.ts';
import type { Route } from '../../http/route.ts';
import { validate } from '../../http/validate.ts';
import type { Sessions } from '../../identity/sessions.ts';
import type { Vault } from '../../system/vault.ts';
import { unpackBody } from '../bodies.ts';
import type { Answer, Call, EdgeRequest } from '../protocol.ts';
import { upsertRows } from '../upserts.ts';
import { oweAgain } from './capture.ts';
import type { Share } from './share.ts';

const ANSWERS_PER_PUSH = 50;
/** Far longer than a centre could send a request again. */
const REMEMBERED_MS = { queued: 400 * 86_400_000, live: 3_600_000 };

const NO_ACCOUNT = text(
  'The account is disabled or unknown at this edge',
  '该账号在此节点已停用或不存在',
);
const NO_ROUTE = text(
  'This edge is too old to do this. Upgrade the edge',
  '该节点版本过低，无法执行此操作，请升级节点',
);

const done = (id: string, data: unknown = null, status = 200): Answer => ({
  id,
  status,
  body: { code: Code.success, message: 'OK', data },
});

export interface Needs {
  core: Core;
  vault: Vault;
  sessions: Sessions;
  share: Share;
  routes(): Route[];
  onFailure: OnFailure;
}

/** Carries out the centre's requests, each once, as if their authors had called this edge. */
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

  /** `sentAt` is on the clock's monotonic side. Those without a life are carried out in order. */
  take(requests: EdgeRequest[], sentAt: number) {
    for (const request of requests.filter(({ id }) => !this.inHand.has(id))) {
      const { id, lifeMs } = request;
      const carryOut = () =>
        this.carryOut(request, sentAt + (lifeMs ?? Infinity))
          .catch((err) =>
            this.needs.core.log.error({ err, id }, 'could not answer the centre’s request'),
          )
          .finally(() => this.inHand.delete(id));
      if (lifeMs === undefined) this.queue = this.queue.then(carryOut);
      this.inHand.set(id, lifeMs === undefined ? this.queue : carryOut());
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

  private async carryOut({ id, call, rows, resend }: EdgeRequest, deadline: number) {
    const { core, share, vault } = this.needs;
    const earlier = await core.reads
      .selectFrom('answered_requests')
      .select('answer')
      .where('id', '=', id)
      .executeTakeFirst();
    let answer = done(id);
    if (earlier) answer = JSON.parse(vault.open(earlier.answer ?? '') ?? 'null') ?? answer;
    else if (core.clock.elapsed() > deadline) answer = { id, status: 410 };
    else if (call) answer = await this.answer(id, call);
    else if (rows) {
      const failures = await share.takeOver(rows);
      if (failures.length > 0)
        answer = { id, status: 422, body: { message: failures.slice(0, 3).join('; ') } };
    } else if (resend) await core.writes.run((tx) => this.resend(tx, resend));
    else answer = { id, status: 422, body: { message: NO_ROUTE['en-US'] } };
    await core.writes.run((tx) => this.record(tx, answer, 1, deadline !== Infinity));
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
      const data = await this.handle(id, route, call);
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

  private async handle(requestId: string, route: Route, call: Call) {
    const { core, sessions, onFailure } = this.needs;
    const { id, query, address, language, origin, accountId } = call;
    const request = () => {
      route.limit?.(address);
      const options = {
        partial: route.method === 'PATCH' || route.partial,
        country: core.config.current.country,
      };
      const body = validate(route.body ?? {}, unpackBody(call.body), options) as Record<
        string,
        never
      >;
      const incoming = new IncomingMessage(new Socket());
      return { id, query, body, address, language, origin, incoming, requestId };
    };
    if (route.access === 'public') return route.handle(request());
    const caller = await sessions.standIn(
      { accountId: accountId ?? '', address, requestId },
      language,
      call.revokes,
    );
    if (!caller) throw new ApiError('beyond-own-rights', { message: NO_ACCOUNT });
    try {
      return await route.handle({ ...request(), caller: authorize(caller, route) });
    } catch (error) {
      if (error instanceof ApiError) await onFailure(caller, route, id, error);
      throw error;
    }
  }
}
