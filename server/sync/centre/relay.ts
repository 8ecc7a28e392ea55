import { Code } from '../../contract/envelope.ts';
import type { Pending } from '../../contract/sync.ts';
import { type Language, type Text, text } from '../../contract/text.ts';
import { flagOf, isOneOf } from '../../db/expressions.ts';
import type { Tx } from '../../db/write-queue.ts';
import { ApiError } from '../../http/api-error.ts';
import { packBody } from '../bodies.ts';
import type { Answer, Call, EdgeRequest } from '../protocol.ts';
import { upsertRows } from '../upserts.ts';
import { isListening } from './edges.ts';
import type { Parts } from './parts.ts';
import { isPending } from './request-stores.ts';
import type { Draft } from './requests.ts';

/** A live request that has not been begun by then never is. */
const LIFE_MS = 5000;
/** An import or a camera's test takes a while, and the console waits 50 s. */
const LIVE_ANSWER_MS = 45_000;
const BRIEF_ANSWER_MS = 8000;
const QUEUED_ANSWER_MS = 5000;
const MAX_PENDING = 5000;
const ID = /\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/g;

export interface Errand
  extends Pick<Draft, 'deed' | 'resource' | 'targetId' | 'targetName' | 'revokes' | 'tokenHash'> {
  edgeId: string;
  call: Call;
  /** It is done now or never. */
  isLive: boolean;
  /** Its caller can do without the answer, and does not wait long for it. */
  isBrief?: boolean;
}

export interface Outcome {
  edge: { id: string; name: string };
  requestId: string;
  /** Undefined while it is pending. */
  answer: Answer | undefined;
}

const about = (reason: 'edge-offline' | 'edge-silent' | 'busy', message: Text) =>
  new ApiError(reason, { message });

const offline = (name: string) =>
  about(
    'edge-offline',
    text(`“${name}” is not connected, so nothing was done`, `节点“${name}”未连接，本次未执行`),
  );

const revoked = (name: string) =>
  about(
    'edge-offline',
    text(`“${name}” is revoked, so nothing was done`, `节点“${name}”已吊销，本次未执行`),
  );

const STRANGER = text(
  'A person or key that was made at one edge cannot be used at another. Choose one of this edge’s, or of the centre’s',
  '在某个节点创建的人员或钥匙不能用于其他节点，请选择本节点或中心平台的人员或钥匙',
);
const CARRIED = text('Hand over carried records', '移交代传记录');

/** Has edges carry out calls that were made at the centre. */
export class Relay {
  constructor(
    private readonly parts: Parts,
    private readonly stopping: AbortSignal,
  ) {}

  async edge(id: string) {
    const { core } = this.parts;
    return core.reads
      .selectFrom('edges')
      .innerJoin('edge_states', 'edgeId', 'id')
      .select(['id', 'name', 'tokenHash', flagOf(isListening(core)).as('isListening')])
      .where('id', '=', id)
      .executeTakeFirstOrThrow();
  }

  /** Their carrier forgets them on the centre's answer, so they wait on its disk whatever becomes of the carrier. */
  keepCarried(edgeId: string, carried: NonNullable<EdgeRequest['carried']>) {
    const { core, requests } = this.parts;
    return core.writes.run(async (tx) => {
      await checkRoom(tx, edgeId);
      await requests.add(tx, { edgeId, kind: 'carried', deed: CARRIED, content: { carried } });
    });
  }

  async addIn(tx: Tx, { call, isLive, isBrief, ...errand }: Errand): Promise<string> {
    const { core, requests } = this.parts;
    const at = core.clock.now();
    if (!isLive && !errand.revokes) await checkRoom(tx, errand.edgeId);
    await this.inviteNamed(tx, errand.edgeId, call);
    return requests.add(tx, {
      ...errand,
      kind: isLive ? 'live' : 'call',
      accountId: call.accountId,
      expiresAt: isLive ? at + LIFE_MS : null,
      content: { call: { ...call, at, body: packBody(call.body) } },
    });
  }

  /** A live one throws unless the edge answers. */
  async send(errand: Errand): Promise<Outcome> {
    const { core, requests } = this.parts;
    const { isLive, isBrief } = errand;
    const edge = await this.edge(errand.edgeId);
    // It may be given a new token, and must then hear of every revocation.
    if (!edge.tokenHash && !errand.revokes) throw revoked(edge.name);
    if (isLive && !edge.isListening) throw offline(edge.name);
    const requestId = await core.writes.run((tx) => this.addIn(tx, errand));
    if (!isLive) {
      const answer = edge.isListening
        ? await requests.answerTo(requestId, QUEUED_ANSWER_MS, this.stopping)
        : undefined;
      return { edge, requestId, answer };
    }
    const answer = await this.liveAnswer(
      requestId,
      edge.name,
      isBrief ? BRIEF_ANSWER_MS : LIVE_ANSWER_MS,
    );
    if (answer.status === 410) throw offline(edge.name);
    return { edge, requestId, answer };
  }

  private async liveAnswer(id: string, name: string, withinMs: number): Promise<Answer> {
    const { core, requests } = this.parts;
    const early = await requests.answerTo(id, LIFE_MS, this.stopping);
    if (early) return early;
    const { numDeletedRows } = await core.writes.run(({ db }) =>
      db
        .deleteFrom('edge_requests')
        .where('id', '=', id)
        .where('sentAt', 'is', null)
        .executeTakeFirstOrThrow(),
    );
    if (numDeletedRows > 0) throw offline(name);
    const late = await requests.answerTo(id, withinMs - LIFE_MS, this.stopping);
    if (late) return late;
    throw about(
      'edge-silent',
      text(
        `“${name}” has not answered. If the request arrived in time it was carried out; it will not be carried out later`,
        `节点“${name}”没有答复。若请求及时送达则已执行，此后不会再执行`,
      ),
    );
  }

  /** Its author, and any of the centre's people and keys that it names, must be known where it is carried out. */
  private async inviteNamed(tx: Tx, edgeId: string, { accountId, id, body }: Call) {
    const { core, shares } = this.parts;
    const words = Object.values(body).flatMap((value) =>
      value instanceof Uint8Array ? [] : JSON.stringify(value),
    );
    const ids = [...new Set([accountId, id, ...words].join().match(ID))].slice(0, 10_000);
    const guests = [];
    for (const table of ['accounts', 'keys'] as const) {
      const stranger = tx.db
        .selectFrom(table)
        .select('id')
        .where(isOneOf('id', ids))
        .where('nodeId', 'not in', [core.nodeId, edgeId]);
      if (await stranger.executeTakeFirst())
        throw new ApiError('kept-elsewhere', { message: STRANGER });
      const named = await tx.db
        .selectFrom(table)
        .select('id as rowId')
        .where(isOneOf('id', ids))
        .where('nodeId', '=', core.nodeId)
        .where(
          'id',
          'not in',
          tx.db.selectFrom('edge_guests').select('rowId').where('edgeId', '=', edgeId),
        )
        .execute();
      guests.push(...named.map(({ rowId }) => ({ edgeId, rowId })));
    }
    await upsertRows(tx.db, 'edge_guests', ['edgeId', 'rowId'], guests);
    if (guests.length > 0) await shares.changed(tx);
  }
}

async function checkRoom({ db }: Tx, id: string) {
  const beyond = db
    .selectFrom('edge_requests')
    .select('id')
    .where('edgeId', '=', id)
    .where(isPending);
  if (await beyond.limit(1).offset(MAX_PENDING).executeTakeFirst())
    throw about(
      'busy',
      text('Too many requests are waiting for this edge', '等待该节点确认的请求过多'),
    );
}

export const dataIn = ({ answer }: Outcome): unknown => answer?.body?.data;

export const hasFailed = ({ answer }: Outcome) => answer !== undefined && answer.status >= 400;

/** Counts add up and lists are joined. Of anything else, the first stands. */
function merged(a: unknown, b: unknown): unknown {
  if (typeof a === 'number' && typeof b === 'number') return a + b;
  if (Array.isArray(a) && Array.isArray(b)) return [...a, ...b];
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || 'id' in a) return a ?? b;
  return Object.fromEntries(
    Object.entries(a).map(([name, value]) => [
      name,
      merged(value, (b as Record<string, unknown>)[name]),
    ]),
  );
}

/** The reply to the call: the first refusal; or that it is pending; or the answers as one, with `local`. */
export function replyOf(outcomes: Outcome[], language: Language, local?: unknown): Response {
  const failed = outcomes.find(hasFailed)?.answer;
  // A 401 would sign its reader out of the centre.
  if (failed)
    return Response.json(
      { ...failed.body, code: failed.status === 403 ? Code.forbidden : failed.status },
      { status: failed.status === 401 ? 403 : failed.status },
    );
  const waiting = outcomes.filter(({ answer }) => !answer);
  if (waiting.length > 0) {
    const names = waiting.map(({ edge }) => `“${edge.name}”`);
    const message = text(
      `Pending until ${names.join(', ')} confirms`,
      `已提交，等待节点${names.join('、')}确认`,
    )[language];
    const data: Pending = { pending: true, requestIds: waiting.map(({ requestId }) => requestId) };
    return Response.json({ code: Code.pending, message, data }, { status: 202 });
  }
  const { status = 200, file } = outcomes[0]?.answer ?? {};
  if (file) {
    // Only ever a download, whatever the edge says that it is.
    const name = /filename\*?=[\w.%'"; =*-]+$/.exec(file.headers['content-disposition'] ?? '')?.[0];
    const headers = {
      'Content-Type': 'application/octet-stream',
      'Content-Disposition': `attachment; ${name ?? ''}`,
    };
    return new Response(new Uint8Array(Buffer.from(file.base64, 'base64')), { headers });
  }
  const data = outcomes.map(dataIn).reduce(merged, local) ?? null;
  // A file that waits at an edge is fetched through the centre.
  const json = JSON.stringify({
    code: Code.success,
    message: text('OK', '成功')[language],
    data,
  }).replace('"/downloads/', `"/downloads/${outcomes[0]?.edge.id}.`);
  return new Response(json, {
    status: status === 202 ? 202 : 200,
    headers: { 'Content-Type': 'application/json' },
  });
}
