import { edgeRequests, edges, ownRequests } from '../../contract/resources/edges.ts';
import type { Text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { bit } from '../../db/column-types.ts';
import { isOneOf } from '../../db/expressions.ts';
import { newId } from '../../db/ids.ts';
import type { RequestStatus } from '../../db/sync-tables.ts';
import type { Db, Tables } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import type { Vault } from '../../system/vault.ts';
import { Bell } from '../bell.ts';
import { keyOf } from '../digests.ts';
import { tableOf } from '../documents.ts';
import type { Answer, EdgeRequest } from '../protocol.ts';
import { FOR_EDGE } from './edges.ts';
import { isPending } from './request-stores.ts';

export type StoredRequest = Tables['edge_requests'];

export interface Draft
  extends Pick<StoredRequest, 'edgeId' | 'kind'>,
    Partial<
      Pick<
        StoredRequest,
        | 'id'
        | 'resource'
        | 'targetId'
        | 'targetName'
        | 'accountId'
        | 'tokenHash'
        | 'shareVersion'
        | 'expiresAt'
        | 'status'
      >
    > {
  deed: Text;
  content?: Pick<EdgeRequest, 'call' | 'carried' | 'rows' | 'resend'>;
  revokes?: boolean;
}

const ANSWERED = 'answer';
const REQUESTS_PER_POLL = 20;
const CHARACTERS_PER_POLL = 8 * 2 ** 20;
/** What an edge answers when something done there has come first. */
const OVERTAKEN = ['changed-meanwhile', 'wrong-state', 'not-found'];

/** What the centre has asked of its edges. Each stays pending until its edge answers. */
export class Requests {
  constructor(
    private readonly core: Core,
    private readonly vault: Vault,
  ) {}

  async add(tx: Tx, { deed, content, revokes, ...given }: Draft): Promise<string> {
    const { clock, signals } = this.core;
    const row = {
      ...{ id: newId(), status: 'pending' as const, createdAt: clock.now(), revokes: bit(revokes) },
      ...{ deed: deed['zh-CN'], deedEn: deed['en-US'], ...given },
      content: content ? this.vault.seal(JSON.stringify(content)) : null,
    };
    await tx.db.insertInto('edge_requests').values(row).execute();
    if (row.edgeId) signals.send(tx, FOR_EDGE, row.edgeId);
    if (row.kind !== 'live') this.announce(tx, [row.id]);
    return row.id;
  }

  /** The ids of those that the edge lacks: the live ones, and then the others in order. */
  async dueFor(edgeId: string, known: string[]): Promise<string[]> {
    const { reads, clock } = this.core;
    const rows = await pendingFor(reads, edgeId)
      .select('id')
      .where('kind', '!=', 'share')
      .where((eb) => eb('expiresAt', 'is', null).or('expiresAt', '>', clock.now()))
      .where((eb) => eb.not(isOneOf('id', known)))
      .orderBy((eb) => eb('expiresAt', 'is', null))
      .orderBy('createdAt')
      .orderBy('id')
      .limit(REQUESTS_PER_POLL)
      .execute();
    return rows.map(({ id }) => id);
  }

  /** From here on they cannot be withdrawn. */
  handOut(ids: string[]): Promise<EdgeRequest[]> | [] {
    if (ids.length === 0) return [];
    const { writes, clock } = this.core;
    return writes.run(async (tx) => {
      const handed: EdgeRequest[] = [];
      let room = CHARACTERS_PER_POLL;
      for (const id of ids) {
        const row = await tx.db
          .updateTable('edge_requests')
          .set({ sentAt: clock.now() })
          .where('id', '=', id)
          .where(isPending)
          .returning(['content', 'expiresAt', 'kind'])
          .executeTakeFirst();
        if (!row) continue;
        const content = this.vault.open(row.content ?? '');
        if (content === undefined) await this.end(tx, [id], 'expired');
        else
          handed.push({
            id,
            lifeMs: row.expiresAt === null ? undefined : row.expiresAt - clock.now(),
            ...JSON.parse(content),
          });
        if (row.kind !== 'live') this.announce(tx, [id]);
        room -= content?.length ?? 0;
        if (room < 0) break;
      }
      return handed;
    });
  }

  async takeAnswers(tx: Tx, edgeId: string, answers: Answer[]) {
    const { vault, core } = this;
    for (const answer of answers) {
      const row = await pendingFor(tx.db, edgeId)
        .select('content')
        .where('id', '=', answer.id)
        .executeTakeFirst();
      if (!row) continue;
      const { status, words } = outcomeOf(
        answer,
        JSON.parse(vault.open(row.content ?? '') ?? '{}'),
      );
      await this.end(tx, [answer.id], status, {
        answer: words,
        reply: vault.seal(JSON.stringify(answer)),
      });
      core.signals.send(tx, ANSWERED, answer.id);
    }
  }

  /** The edge holds its share as it was at `version`, but for the documents in `unapplied`. */
  async confirmShare(edgeId: string, version: number, unapplied: string[]) {
    const { reads, writes } = this.core;
    const waiting = await pendingFor(reads, edgeId)
      .select(['id', 'resource', 'targetId'])
      .where('shareVersion', '<=', version)
      .limit(5000)
      .execute();
    const ids = waiting.flatMap(({ id, resource, targetId }) =>
      unapplied.includes(keyOf({ table: tableOf(resource ?? '') ?? '', id: targetId ?? '' }))
        ? []
        : id,
    );
    if (ids.length > 0) await writes.run((tx) => this.end(tx, ids, 'done'));
  }

  /** Undefined if none comes in time. An answer is given once. */
  async answerTo(id: string, withinMs: number, signal: AbortSignal): Promise<Answer | undefined> {
    const { reads, writes, clock, signals } = this.core;
    const [bell, endsAt] = [new Bell(clock), clock.elapsed() + withinMs];
    const stopListening = signals.on(
      ANSWERED,
      (answered) => (answered === '' || answered === id) && bell.ring(),
    );
    try {
      const stored = reads
        .selectFrom('edge_requests')
        .select(['status', 'reply'])
        .where('id', '=', id);
      let row = await stored.executeTakeFirst();
      while (row?.status === 'pending' && (await bell.wait(endsAt - clock.elapsed(), signal)))
        row = await stored.executeTakeFirst();
      if (!row?.reply) return undefined;
      await writes.run(({ db }) =>
        db.updateTable('edge_requests').set({ reply: null }).where('id', '=', id).execute(),
      );
      return JSON.parse(this.vault.open(row.reply) ?? 'null') ?? undefined;
    } finally {
      stopListening();
    }
  }

  async end(tx: Tx, ids: string[], status: RequestStatus, more: Partial<StoredRequest> = {}) {
    const ended = await tx.db
      .updateTable('edge_requests')
      .set({ status, content: null, tokenHash: null, answeredAt: this.core.clock.now(), ...more })
      .where(isOneOf('id', ids))
      .where(isPending)
      .returning(['id', 'kind'])
      .execute();
    this.announce(
      tx,
      ended.flatMap(({ id, kind }) => (kind === 'live' ? [] : id)),
    );
  }

  private announce(tx: Tx, ids: string[]) {
    if (ids.length === 0) return;
    for (const { name } of [edgeRequests, ownRequests]) this.core.changes.changed(tx, name, ids);
    this.core.changes.changed(tx, edges.name, null);
  }
}

const pendingFor = (db: Db, edgeId: string) =>
  db.selectFrom('edge_requests').where('edgeId', '=', edgeId).where(isPending);

function outcomeOf(
  { status, body = {} }: Answer,
  { call }: Pick<EdgeRequest, 'call'>,
): { status: RequestStatus; words: string | null } {
  const { reason, updated, lost } = (body.data ?? {}) as Record<string, unknown>;
  if (status === 410) return { status: 'expired', words: null };
  if (status >= 400)
    return {
      status: OVERTAKEN.includes(String(reason)) ? 'overtaken' : 'refused',
      words: String(body.message).slice(0, 500),
    };
  if (Array.isArray(lost))
    return { status: 'done', words: lost.join(', ').slice(0, 20_000) || null };
  const asked = Array.isArray(call?.body.ids) ? call.body.ids.length : 0;
  if (typeof updated !== 'number' || updated >= asked) return { status: 'done', words: null };
  const words =
    call?.language === 'zh-CN'
      ? `${asked} 条中有 ${updated} 条已执行，其余已不适用`
      : `Done to ${updated} of ${asked}. It no longer applied to the others`;
  return { status: 'done', words };
}
