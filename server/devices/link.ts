import type { Delivery, Peer } from '../../drivers/lock/broker.ts';
import type { Instruction } from '../../drivers/lock/instructions.ts';
import type { Status } from '../../drivers/lock/messages.ts';
import type { ChunkRequest } from '../../drivers/lock/updating.ts';
import type { Core } from '../core.ts';
import type { DeviceIdentity, Done } from './arrivals.ts';
import type { Confirmed } from './orders.ts';

/** Without parameters, a connection that stays silent this long, or for three heartbeats if longer, is dead. */
const HEARTBEAT_TIMEOUT_MS = 3 * 60_000;
const MISSED_HEARTBEATS = 3;
/** A device answers each order with a status, so one that cannot obey would start a loop. */
const REPEAT_ORDER_AFTER_MS = 10_000;
const LAST_WORD_MS = 5000;

/** Shared, since an empty map for each of thousands of links is megabytes. */
const NONE_SENT: ReadonlyMap<string, number> = new Map();

/** Is told what devices say of their firmware, which a link does not store. */
export interface FirmwareDesk {
  hear(device: DeviceIdentity, status: Pick<Status, 'firmware' | 'update'>): void;
  fetch(device: DeviceIdentity, request: ChunkRequest): void;
}

/** What a link needs of the whole of them. */
export interface Exchange {
  core: Core;
  firmware: FirmwareDesk | undefined;
  canReach(deviceNo: string): boolean;
  send(deviceNo: string, text: string): void;
  seal(instruction: Instruction): string;
  ordersFor(device: DeviceIdentity, confirmed: Confirmed): string[];
  /** The heartbeat timeout of the parameters that a device confirms, if it has any. */
  timeoutMsOf(confirmed: Confirmed): number | undefined;
  setOnline(link: Link, online: boolean): void;
}

/** One connection of one lock or gateway. */
export abstract class Link implements Peer, DeviceIdentity {
  readonly id: string;
  readonly deviceNo: string;
  online = false;
  protected heardAt = 0;
  protected timeoutMs = HEARTBEAT_TIMEOUT_MS;
  private confirmed: Confirmed | undefined;
  /** The orders that it has not confirmed, and when each was sent. */
  private sent = NONE_SENT;
  private onConfirmed: (() => void) | undefined;

  constructor(
    protected readonly exchange: Exchange,
    { id, deviceNo }: DeviceIdentity,
  ) {
    this.id = id;
    this.deviceNo = deviceNo;
  }

  get isSilent(): boolean {
    return this.exchange.core.clock.elapsed() - this.heardAt > this.timeoutMs;
  }

  connected() {
    this.heardAt = this.exchange.core.clock.elapsed();
    this.online = true;
    this.exchange.setOnline(this, true);
  }

  disconnected() {
    this.online = false;
    this.exchange.setOnline(this, false);
  }

  abstract receive(delivery: Delivery, done: Done): void;

  abstract storeOnline(online: boolean, done: Done): void;

  /** Sends whatever its latest status shows that it lacks. */
  sendOrders() {
    const { exchange, confirmed, deviceNo } = this;
    if (!confirmed || !exchange.canReach(deviceNo)) return;
    const due = exchange.ordersFor(this, confirmed);
    if (due.length === 0 && this.sent.size === 0) return;
    const now = exchange.core.clock.elapsed();
    const sent = new Map<string, number>();
    for (const text of due) {
      const sentAt = this.sent.get(text) ?? -Infinity;
      const isRecent = now - sentAt < REPEAT_ORDER_AFTER_MS;
      if (!isRecent) exchange.send(deviceNo, text);
      sent.set(text, isRecent ? sentAt : now);
    }
    this.sent = sent;
  }

  /** Calls `then` once it has confirmed all its orders, or has had its time to. */
  afterOrders(then: () => void) {
    this.sendOrders();
    if (this.sent.size === 0) return then();
    const finish = () => {
      cancel();
      this.onConfirmed = undefined;
      then();
    };
    const cancel = this.exchange.core.clock.after(LAST_WORD_MS, finish);
    // Not at once, so that the status which confirms them is stored first.
    this.onConfirmed = () => queueMicrotask(finish);
  }

  /** Nothing is stored, so it is acknowledged at once. */
  protected passOn(request: ChunkRequest, done: Done) {
    this.exchange.firmware?.fetch(this, request);
    done();
  }

  protected noteStatus(status: Confirmed & { heartbeatS?: number | null }) {
    const { heartbeatS, blocklist, lockdown, lockdownOrder, io, parameters, parametersRefused } =
      status;
    this.timeoutMs =
      this.exchange.timeoutMsOf(status) ??
      Math.max(HEARTBEAT_TIMEOUT_MS, (heartbeatS ?? 0) * 1000 * MISSED_HEARTBEATS);
    this.confirmed = {
      kid: status.kid,
      blocklist,
      lockdown,
      lockdownOrder,
      io,
      parameters,
      parametersRefused,
    };
    this.sendOrders();
    if (this.sent.size === 0) this.onConfirmed?.();
  }
}
