import { randomBytes } from 'node:crypto';
import { Agent, type IncomingMessage, request } from 'node:http';
import { newId } from '../../../server/db/ids.ts';
import { MIGRATIONS } from '../../../server/db/migrations/index.ts';
import { CHAIN_START, entryHash } from '../../../server/journal/chain.ts';
import { bucketOf, digestsOf, keyOf } from '../../../server/sync/digests.ts';
import { encodeMessage, readMessage } from '../../../server/sync/messages.ts';
import {
  type Columns,
  type HelloReply,
  PROTOCOL,
  pollReply,
  shareReply,
  type WireEntry,
} from '../../../server/sync/protocol.ts';

/** One row of each table, and a visit's entries, from a real edge. */
export interface Samples {
  rows: Record<'sites' | 'locks' | 'lock_states' | 'open_records', Columns>;
  visit: string[];
}

/** Speaks the link's protocol as an edge does, with no appliance behind it, so that hundreds fit in one process. */
export class LoadEdge {
  readonly siteId = newId();
  records = 0;
  private readonly agent = new Agent({ keepAlive: true });
  private readonly run = newId();
  private readonly held = new Map<string, string>();
  private readonly chain = {
    stream: randomBytes(8).toString('hex'),
    after: 0,
    afterHash: CHAIN_START,
  };
  private readonly lockIds: string[] = [];
  private pushes = 0;

  constructor(
    private readonly port: number,
    private readonly token: string,
    private readonly samples: Samples,
  ) {}

  async join(number: number, lockCount: number) {
    const format = Object.keys(MIGRATIONS).length;
    const hello = { protocol: PROTOCOL, format, version: '0', node: newId(), confirmed: 0 };
    const first = (await this.post('/hello', hello)) as HelloReply;
    await this.post('/hello', {
      ...hello,
      claim: first.state === 'wait' ? first.claim : undefined,
    });
    const { siteId, lockIds } = this;
    lockIds.push(...Array.from({ length: lockCount }, newId));
    await this.push({
      sites: [{ id: siteId, code: `EDGE-${number}`, createdBy: null }],
      locks: lockIds.map((id, place) => ({
        id,
        siteId,
        deviceNo: `E${1000 + number}L${100 + place}`,
      })),
      lock_states: lockIds.map((lockId) => ({ lockId })),
    });
  }

  /** Until it is closed. */
  async poll() {
    for (let hold = false; ; hold = true) {
      const listed = [...this.held].map(([key, digest]) => ({ key, digest }));
      const { whole: share, buckets } = digestsOf(listed);
      const said = { share, hold, now: Date.now(), backlog: 0, unapplied: [], has: [] };
      if (pollReply.parse(await this.post('/poll', said)).share === share) continue;
      const reply = shareReply.parse(await this.post('/share', { buckets, pleas: [] }));
      for (const { key } of listed)
        if (reply.buckets.includes(bucketOf(key))) this.held.delete(key);
      for (const document of reply.documents) this.held.set(keyOf(document), document.digest);
    }
  }

  /** Four entries, their record and their lock's state. */
  visit() {
    const [lockId = '', at] = [this.lockIds[this.records++ % this.lockIds.length], Date.now()];
    const record = {
      id: newId(),
      lockId,
      siteId: this.siteId,
      openedAt: at,
      openSeq: this.records,
    };
    return this.push(
      { lock_states: [{ lockId, lastSeenAt: at }], open_records: [record] },
      this.samples.visit.map((body) => [at, 'lock.event', 1, null, null, body]),
    );
  }

  close() {
    this.agent.destroy();
  }

  private async push(
    changed: Partial<Record<keyof Samples['rows'], Columns[]>>,
    entries: WireEntry[] = [],
  ) {
    const tables = Object.entries(changed).map(([table, rows]) => {
      const sample = this.samples.rows[table as keyof Samples['rows']];
      const values = rows.map((row) => Object.values({ ...sample, ...row }));
      return { table, columns: Object.keys(sample), rows: values };
    });
    const before = { ...this.chain };
    for (const [at, type, version, actorId, , body] of entries) {
      const { stream, afterHash } = this.chain;
      const position = ++this.chain.after;
      const entry = { stream, position, at, type, version, actorId, body, personalHash: null };
      this.chain.afterHash = entryHash(afterHash, entry);
    }
    const chain = { ...before, entries, lastHash: this.chain.afterHash };
    const number = ++this.pushes;
    await this.post('/push', { attempt: number, number, backlog: 0, chain, tables, answers: [] });
  }

  private async post(path: string, message: object): Promise<unknown> {
    const { bytes, headers } = await encodeMessage({ run: this.run, ...message });
    const { port, agent, token } = this;
    const to = { host: '127.0.0.1', port, agent, method: 'POST', path: `/api/sync${path}` };
    const all = { ...headers, Authorization: `Bearer ${token}`, 'Accept-Encoding': 'br' };
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      request({ ...to, headers: all }, resolve)
        .on('error', reject)
        .end(bytes),
    );
    const reply = (await readMessage(response)) as { message: string; data: unknown };
    if (response.statusCode !== 200) throw new Error(`${path}: ${reply.message}`);
    return reply.data;
  }
}
