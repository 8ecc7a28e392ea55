import { randomUUID } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Client } from 'pg';
import { PEERS_CHANGED, type Peers, type ShortLived } from '../peers.ts';
import { Signals } from '../signals.ts';
import type { Db } from '../tables.ts';
import type { Tx } from '../write-queue.ts';
import { LOCKS, NAMED_LOCKS, type PostgresServer } from './server.ts';

const CHANNEL = 'sitewarden';
/** PostgreSQL refuses a notification of this size. */
const MAX_PAYLOAD_BYTES = 8000;
/** How often the connection is tried, and with it whether the jobs have been left. */
const BEAT_MS = 1000;

const holdersOf = (
  lock: string,
) => `select string_agg(cast(pid as text), ' ' order by pid) as answer
  from pg_locks where locktype = 'advisory' and (classid, objid) = (${lock})
    and database = (select oid from pg_database where datname = current_database())`;
const PROCESSES = holdersOf(LOCKS.present);
const NAMED = `${NAMED_LOCKS}, hashtext($1)`;

type OnChange = (isLeading: boolean) => Promise<void>;

/**
 * This process's standing connection. It hears the others' signals, and holds the locks that must
 * end with the process. When it is lost, it is made again.
 */
export class Presence implements Peers {
  readonly signals = new Signals(this);
  private readonly id = randomUUID();
  private readonly unsent = new WeakMap<Db, Set<string>>();
  private readonly closing = new AbortController();
  private client: Client | undefined;
  private lastQuery: Promise<unknown> = Promise.resolve();
  private beating: Promise<void> | undefined;
  private processes: string | undefined;
  private onChange: OnChange | undefined;
  private isLeading = false;
  private lastChange: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly server: PostgresServer,
    readonly shortLived: ShortLived,
  ) {}

  async open() {
    await this.connect();
    this.processes = await this.ask<string>(PROCESSES);
    this.beating = this.keepBeating();
  }

  async close() {
    this.closing.abort();
    await this.beating;
    await this.client?.end();
  }

  publish(tx: Tx, topic: string, detail: string) {
    const payloads = this.unsent.get(tx.db) ?? new Set();
    if (payloads.size === 0) {
      this.unsent.set(tx.db, payloads);
      tx.beforeCommit(() =>
        sql`select pg_notify(${CHANNEL}, payload)
          from json_array_elements_text(cast(${JSON.stringify([...payloads])} as json)) as payload`.execute(
          tx.db,
        ),
      );
    }
    payloads.add(this.payloadOf(topic, detail));
  }

  announce(topic: string, detail: string) {
    this.ask('select pg_notify($1, $2)', CHANNEL, this.payloadOf(topic, detail)).catch(() => {});
  }

  async lead(onChange: OnChange) {
    this.onChange = onChange;
    await this.tryToLead().catch(() => {});
    await this.lastChange;
    // The lock goes with the connection, once the database is closed.
    return async () => {
      this.setLeading(false);
      this.onChange = undefined;
      await this.lastChange;
    };
  }

  async tryLock(name: string) {
    const { client } = this;
    if (!(await this.ask<boolean>(`select pg_try_advisory_lock(${NAMED}) as answer`, name)))
      return undefined;
    // If this fails, the connection is dropped, and the lock with it.
    return async () => {
      if (client === this.client)
        await this.ask(`select pg_advisory_unlock(${NAMED})`, name).catch(() => {});
    };
  }

  async isLocked(name: string) {
    return !!(await this.ask<string>(holdersOf(NAMED), name));
  }

  async hasOthers() {
    return !!(await this.ask<string>(`${PROCESSES} and pid <> pg_backend_pid()`));
  }

  private payloadOf(topic: string, detail: string): string {
    const payload = JSON.stringify([this.id, topic, detail]);
    return Buffer.byteLength(payload) < MAX_PAYLOAD_BYTES ? payload : this.payloadOf(topic, '');
  }

  private hear(payload = '') {
    let signal: unknown;
    try {
      signal = JSON.parse(payload);
    } catch {
      // Anyone who can connect to the database can notify it.
      return;
    }
    const [sender, topic, detail] = Array.isArray(signal) ? signal.map(String) : [];
    if (topic && sender !== this.id) this.signals.deliver(topic, detail ?? '');
  }

  private async connect() {
    const client = this.server.client();
    client.on('error', () => this.drop(client));
    client.on('notification', ({ payload }) => queueMicrotask(() => this.hear(payload)));
    try {
      await client.connect();
      await client.query(`listen ${CHANNEL}; select pg_advisory_lock_shared(${LOCKS.present})`);
    } catch (error) {
      this.drop(client);
      throw error;
    }
    this.client = client;
  }

  private drop(client: Client) {
    client.end().catch(() => {});
    if (this.client !== client) return;
    this.client = undefined;
    this.setLeading(false);
  }

  /** One query at a time. After any failure it is not known which locks are held, so all are let go. */
  private ask<Answer>(text: string, ...values: string[]): Promise<Answer | undefined> {
    const answer = this.lastQuery.then(async () => {
      const { client } = this;
      if (!client) throw new Error(`the connection to ${this.server.name} is lost`);
      try {
        return (await client.query<{ answer: Answer }>(text, values)).rows[0]?.answer;
      } catch (error) {
        this.drop(client);
        throw error;
      }
    });
    this.lastQuery = answer.catch(() => {});
    return answer;
  }

  private async keepBeating() {
    const { signal } = this.closing;
    while (await pause(BEAT_MS, true, { signal }).catch(() => false))
      await this.beat().catch(() => {});
  }

  private async beat() {
    if (!this.client) {
      await this.connect();
      queueMicrotask(() => this.signals.deliverAll());
    }
    await this.tryToLead();
    const before = this.processes;
    this.processes = await this.ask<string>(PROCESSES);
    if (this.processes !== before) queueMicrotask(() => this.signals.deliver(PEERS_CHANGED, ''));
  }

  private async tryToLead() {
    if (!this.onChange || this.isLeading) return;
    const isOurs = await this.ask<boolean>(`select pg_try_advisory_lock(${LOCKS.jobs}) as answer`);
    if (isOurs && this.client) this.setLeading(true);
  }

  /** In order, so that jobs have stopped before they start again. If they cannot start, another process may try. */
  private setLeading(isLeading: boolean) {
    const { onChange, client } = this;
    if (!onChange || this.isLeading === isLeading) return;
    this.isLeading = isLeading;
    this.lastChange = this.lastChange
      .then(() => onChange(isLeading))
      .catch(() => client && this.drop(client));
  }
}
