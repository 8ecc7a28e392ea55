import { randomBytes } from 'node:crypto';
import { type BrokerState, SiteBroker } from '../../drivers/dialects/site-broker.ts';
import { Switchboard } from '../../drivers/dialects/switchboard.ts';
import { brokers } from '../contract/resources/brokers.ts';
import type { Core } from '../core.ts';
import { bulkWriter } from '../db/bulk-write.ts';
import { bit } from '../db/column-types.ts';
import type { Tables } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { printable } from '../devices/set-aside.ts';
import type { Vault } from '../system/vault.ts';

const MAX_DETAIL = 300;

type State = BrokerState | { connected: false; cause: 'password-unreadable'; detail?: undefined };

const writeStates = bulkWriter('broker_states', {
  key: 'brokerId',
  update: ['connected', 'cause', 'detail', 'since'],
});

/** Keeps a connection to each site's own broker, and its state where people can see it. */
export class SiteBrokers {
  private readonly boards = new Map<string, Switchboard>();
  private readonly clients = new Map<string, SiteBroker>();

  constructor(
    private readonly core: Core,
    private readonly vault: Vault,
  ) {}

  boardOf(brokerId: string): Switchboard {
    const board = this.boards.get(brokerId) ?? new Switchboard();
    this.boards.set(brokerId, board);
    return board;
  }

  async start() {
    const { reads, writes } = this.core;
    const live = reads.selectFrom('brokers').selectAll().where('deletedAt', 'is', null);
    const rows = await live.execute();
    if (rows.length > 0) await writes.run((tx) => tx.db.deleteFrom('broker_states').execute());
    for (const row of rows) this.connect(row);
  }

  stop() {
    for (const client of this.clients.values()) client.stop();
    this.clients.clear();
  }

  /** Connects afresh, or no more, once `tx` is committed. */
  async follow(tx: Tx, id: string) {
    const stored = tx.db.selectFrom('brokers').selectAll().where('id', '=', id);
    const row = await stored.executeTakeFirstOrThrow();
    await tx.db.deleteFrom('broker_states').where('brokerId', '=', id).execute();
    tx.afterCommit(() => {
      this.clients.get(id)?.stop();
      this.clients.delete(id);
      if (row.deletedAt === null) this.connect(row);
      else this.boards.delete(id);
    });
  }

  private connect({ id, host, port, username, sealedPassword, ...row }: Tables['brokers']) {
    const password = sealedPassword === null ? undefined : this.vault.open(sealedPassword);
    if (sealedPassword !== null && password === undefined)
      return this.store(id, { connected: false, cause: 'password-unreadable' });
    const address = {
      ...this.core.destinations.to(host, port),
      ...{ tls: row.tls === 1, anyCertificate: row.anyCertificate === 1 },
      ...(username !== null && { username, password }),
      // Within the 23 letters and digits that every broker must take, and no other appliance's.
      clientId: `sitewarden${randomBytes(6).toString('hex')}`,
    };
    let last = '';
    const client = new SiteBroker(address, this.core.clock, this.boardOf(id), (state) => {
      const told = JSON.stringify(state);
      if (told !== last) this.store(id, state);
      last = told;
    });
    this.clients.set(id, client);
    client.start().catch((err) => this.core.log.error({ err, id }, 'could not call a broker'));
  }

  private store(brokerId: string, { connected, cause, detail }: State) {
    const { writes, changes, clock, log } = this.core;
    const state = {
      ...{ brokerId, connected: bit(connected), cause: cause ?? null, since: clock.now() },
      detail: detail ? printable(detail.slice(0, MAX_DETAIL)) : null,
    };
    writes
      .run(async (tx) => {
        await writeStates(tx.db, [state]);
        changes.changed(tx, brokers.name, [brokerId]);
      })
      .catch((err) => log.error({ err, brokerId }, 'could not store a broker’s state'));
  }
}
