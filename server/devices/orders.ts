import type { BlocklistEntry } from '../../drivers/lock/instructions.ts';
import type { Status } from '../../drivers/lock/messages.ts';
import type { Channels } from '../contract/io.ts';
import { locks } from '../contract/resources/locks.ts';
import type { Core } from '../core.ts';
import { bulkWriter } from '../db/bulk-write.ts';
import { bit } from '../db/column-types.ts';
import type { Db, Tables } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { ParameterOrders } from '../parameters/orders.ts';
import type { SigningKey } from '../system/signing-key.ts';
import type { DeviceIdentity } from './arrivals.ts';
import { Blocklist } from './blocklist.ts';

/** What a device's status says that it has. It is sent nothing of a kind that it does not mention. */
export type Confirmed = Pick<
  Status,
  'kid' | 'blocklist' | 'lockdown' | 'lockdownOrder' | 'io' | 'parameters' | 'parametersRefused'
>;

const writeLockdowns = bulkWriter('lockdown_orders', {
  key: 'lockId',
  update: ['active', 'number'],
});

/**
 * Each number is the time, unless that is not above the last. An appliance that was
 * restored from a backup then still goes on from beyond what its locks have.
 */
export const numberAfter = (last: number, now: number) => Math.max(last + 1, Math.floor(now));

/** What locks and gateways are meant to have until they confirm it: the blocklist, lockdowns, DI/DO, parameters. */
export class Orders {
  readonly blocklist: Blocklist;
  readonly parameters: ParameterOrders;
  private readonly lockdowns = new Map<string, Tables['lockdown_orders']>();
  private readonly io = new Map<string, Tables['io_configurations']>();
  private lastLockdownOrder = 0;
  private listener = () => {};
  private announcing = false;

  constructor(
    private readonly core: Core,
    private readonly signer: SigningKey,
  ) {
    this.blocklist = new Blocklist(core.clock, signer);
    signer.listeners.push(() => {
      this.blocklist.signAgain();
      this.listener();
    });
    this.parameters = new ParameterOrders(
      (last) => numberAfter(last, core.clock.now()),
      (tx, change) => this.afterCommit(tx, change),
    );
  }

  async load(db: Db) {
    await this.blocklist.load(db);
    await this.parameters.load(db);
    for (const order of await db.selectFrom('lockdown_orders').selectAll().execute()) {
      this.lockdowns.set(order.lockId, order);
      this.lastLockdownOrder = Math.max(this.lastLockdownOrder, order.number);
    }
    const configurations = db.selectFrom('io_configurations').selectAll().orderBy('version');
    for (const row of await configurations.execute()) this.io.set(row.deviceId, row);
  }

  onChange(listener: () => void) {
    this.listener = listener;
  }

  lockdownOf(lockId: string) {
    return this.lockdowns.get(lockId);
  }

  /** For a carrier, who cannot know which key a lock trusts. */
  announcements(): string[] {
    return this.signer.announcementsAfter();
  }

  /** The signed messages that a device with this status lacks. */
  due({ id, deviceNo }: DeviceIdentity, confirmed: Confirmed): string[] {
    const { kid, blocklist, lockdownOrder, io } = confirmed;
    const texts = kid ? this.signer.announcementsAfter(kid) : [];
    const wanted = this.lockdowns.get(id);
    if (wanted && typeof lockdownOrder === 'number') {
      const active = wanted.active === 1;
      // After a restore, a lock may hold a lifting that came later than all that the appliance knows.
      const isOverruled = active && confirmed.lockdown === false;
      const order = isOverruled ? Math.max(wanted.number, lockdownOrder + 1) : wanted.number;
      if (order > lockdownOrder)
        texts.push(this.signer.seal({ type: 'lockdown', deviceNo, order, active }));
    }
    const configuration = this.io.get(id);
    if (configuration && configuration.version > (io ?? Infinity)) {
      const { inputs, outputs }: Channels = JSON.parse(configuration.channels);
      texts.push(
        this.signer.seal({
          type: 'io',
          deviceNo,
          version: configuration.version,
          inputs: inputs.map(({ mode }) => mode),
          outputs: outputs.map(({ mode }) => mode),
        }),
      );
    }
    if (typeof blocklist === 'number') texts.push(...this.blocklist.after(blocklist));
    // Last, since a new centre address ends the connection.
    const parameters = this.parameters.due({ id, deviceNo }, confirmed);
    return parameters ? [...texts, this.signer.seal(parameters)] : texts;
  }

  /** Call once the entries are stored in `tx`. */
  block(tx: Tx, entries: BlocklistEntry[]) {
    this.afterCommit(tx, () => this.blocklist.add(entries));
  }

  async orderLockdown(tx: Tx, wanted: { lockId: string; active: boolean }[]) {
    if (wanted.length === 0) return;
    const number = numberAfter(this.lastLockdownOrder, this.core.clock.now());
    this.lastLockdownOrder = number;
    const rows = wanted.map(({ lockId, active }) => ({ lockId, active: bit(active), number }));
    await writeLockdowns(tx.db, rows);
    this.core.changes.changed(
      tx,
      locks.name,
      rows.map(({ lockId }) => lockId),
    );
    this.afterCommit(tx, () => {
      for (const row of rows) this.lockdowns.set(row.lockId, row);
    });
  }

  async configureIo(tx: Tx, deviceId: string, channels: Channels): Promise<number> {
    const version = numberAfter(this.io.get(deviceId)?.version ?? 0, this.core.clock.now());
    const row = { deviceId, version, channels: JSON.stringify(channels) };
    await tx.db.insertInto('io_configurations').values(row).execute();
    this.afterCommit(tx, () => this.io.set(deviceId, row));
    return version;
  }

  /** The listener is told once, after all that one commit changed. */
  private afterCommit(tx: Tx, change: () => void) {
    tx.afterCommit(() => {
      change();
      if (this.announcing) return;
      this.announcing = true;
      queueMicrotask(() => {
        this.announcing = false;
        this.listener();
      });
    });
  }
}
