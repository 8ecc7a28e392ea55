import { type Cancel, every } from '../../drivers/clock.ts';
import { LockBroker } from '../../drivers/lock/broker.ts';
import type { Guest } from '../../drivers/lock/guests.ts';
import type { Instruction, InstructionOf } from '../../drivers/lock/instructions.ts';
import type { Signer } from '../../drivers/lock/signing.ts';
import type { Core } from '../core.ts';
import type { Tx } from '../db/write-queue.ts';
import { AdaptedLocks } from '../dialects/adapted-locks.ts';
import { breather } from '../system/pacing.ts';
import { admitDevice, isAdapted } from './admission.ts';
import type { Arrival, DeviceIdentity, Done } from './arrivals.ts';
import type { EventKeys } from './event-keys.ts';
import { GatewayLink } from './gateway-link.ts';
import {
  applyGatewayArrivals,
  type GatewayArrival,
  type GatewayWatcher,
} from './gateway-states.ts';
import type { Ingest } from './ingest.ts';
import type { Exchange, FirmwareDesk, Link } from './link.ts';
import { MqttListeners } from './listeners.ts';
import { LockClock, momentOf } from './lock-clock.ts';
import { LockLink } from './lock-link.ts';
import type { Confirmed, Orders } from './orders.ts';
import { Rejections } from './rejections.ts';

const SWEEP_MS = 5000;

/** All the connections of locks and gateways: who may connect, who is alive, what they are told. */
export class LockLinks implements Exchange {
  readonly broker: LockBroker;
  readonly listeners: MqttListeners;
  readonly gatewayWatchers: GatewayWatcher[] = [];
  firmware: FirmwareDesk | undefined;
  readonly adapted: AdaptedLocks;
  /** By device number, how to seat each lock of another dialect that may sign in here. */
  readonly guests = new Map<string, () => Guest>();
  /** Acknowledge nothing before `done`. */
  readonly store: (arrival: Arrival, done: Done) => void;
  private readonly storeOfGateway: (arrival: GatewayArrival, done: Done) => void;
  private readonly links = new Map<string, Link>();
  /** By lock id. It outlives a connection, since a command can come before the next one's status. */
  private readonly clocks = new Map<string, LockClock>();
  private readonly unstored = new Map<string, Link>();
  readonly rejections: Rejections;
  private stopSweeping: Cancel | undefined;

  constructor(
    readonly core: Core,
    private readonly signer: Signer,
    private readonly ingest: Ingest,
    private readonly orders: Orders,
    readonly eventKeys: EventKeys,
  ) {
    this.store = this.storing((tx, arrivals) => ingest.apply(tx, arrivals));
    this.storeOfGateway = this.storing((tx, arrivals) =>
      applyGatewayArrivals(core, tx, arrivals, this.gatewayWatchers),
    );
    this.adapted = new AdaptedLocks(core, this.store);
    this.rejections = new Rejections(core);
    this.broker = new LockBroker({
      authenticate: (deviceNo, secret, address) => this.authenticate(deviceNo, secret, address),
      isGuest: (deviceNo) => isAdapted(core.reads, deviceNo),
      refused: (clientId, refusal, address) => this.rejections.note(clientId, refusal, address),
    });
    this.listeners = new MqttListeners(this.broker);
    orders.onChange(() => void this.sendOrders());
  }

  async start() {
    await this.adapted.start();
    await this.broker.start();
    this.stopSweeping = every(this.core.clock, SWEEP_MS, () => this.sweep());
  }

  async stop() {
    this.stopSweeping?.();
    this.adapted.stop();
    await this.broker.close();
    this.rejections.stop();
  }

  canReach(deviceNo: string): boolean {
    return this.adapted.trackerOf(deviceNo)?.isOnline ?? this.broker.isListening(deviceNo);
  }

  /** Whether it takes one unlock at a time, and has one. */
  isBusy(deviceNo: string): boolean {
    return this.adapted.trackerOf(deviceNo)?.isBusy ?? false;
  }

  /** Sends an unlock that is good for `lifeMs` now or never, signed if the lock is one of ours. */
  sendUnlock(
    { id: lockId, deviceNo }: DeviceIdentity,
    command: Pick<InstructionOf<'unlock'>, 'id' | 'method' | 'override'>,
    lifeMs: number,
  ) {
    const tracker = this.adapted.trackerOf(deviceNo);
    if (tracker)
      return tracker.unlock({ commandId: command.id, method: command.method ?? 'remote' }, lifeMs);
    const deadline = this.clockOf(lockId).deadline(momentOf(this.core), lifeMs);
    this.send(deviceNo, this.seal({ type: 'unlock', deviceNo, ...command, ...deadline }));
  }

  /** For a device that was reassigned, given a new secret, or is no longer in use. */
  disconnect({ id, deviceNo }: DeviceIdentity) {
    this.broker.disconnect(deviceNo);
    this.clocks.delete(id);
  }

  /** For a lock that goes out of use. It is first told to refuse the passes that are out for it. */
  dismiss(lock: DeviceIdentity) {
    // That order is made by the same commit, and is ready only once all that follows the commit has run.
    queueMicrotask(() => {
      const link = this.links.get(lock.deviceNo);
      if (link) link.afterOrders(() => this.disconnect(lock));
      else this.disconnect(lock);
    });
  }

  send(deviceNo: string, text: string) {
    this.broker.send(deviceNo, text);
  }

  seal(instruction: Instruction): string {
    return this.signer.seal(instruction);
  }

  ordersFor(device: DeviceIdentity, confirmed: Confirmed): string[] {
    return this.orders.due(device, confirmed);
  }

  timeoutMsOf({ parameters }: Confirmed): number | undefined {
    return this.orders.parameters.timeoutMsOf(parameters);
  }

  setOnline(link: Link, online: boolean) {
    if (online) this.links.set(link.deviceNo, link);
    else this.links.delete(link.deviceNo);
    this.storeLink(link);
  }

  private async authenticate(deviceNo: string, secret: Buffer, address: string) {
    const admitted = await admitDevice(this.core.reads, deviceNo, secret);
    if (typeof admitted === 'string') return void this.rejections.note(deviceNo, admitted, address);
    if ('adapted' in admitted)
      return (
        this.guests.get(deviceNo)?.() ?? void this.rejections.note(deviceNo, 'other-route', address)
      );
    if ('lock' in admitted)
      return [new LockLink(this, admitted.lock, this.clockOf(admitted.lock.id), this.store)];
    const gateway = new GatewayLink(this, admitted.gateway, this.storeOfGateway);
    const locks = admitted.locks.map((lock) => {
      const relay = { gateway, eventKey: this.eventKeys.open(lock.eventKey) };
      return new LockLink(this, lock, this.clockOf(lock.id), this.store, relay);
    });
    return [gateway, ...locks];
  }

  private clockOf(lockId: string): LockClock {
    const clock = this.clocks.get(lockId) ?? new LockClock();
    this.clocks.set(lockId, clock);
    return clock;
  }

  /** No device will send this again, so a failed write is tried again at the next sweep. */
  private storeLink(link: Link) {
    link.storeOnline(this.links.get(link.deviceNo)?.id === link.id, (error) => {
      if (error) this.unstored.set(link.id, link);
      else this.unstored.delete(link.id);
    });
  }

  private storing<Item>(apply: (tx: Tx, items: Item[]) => Promise<void>) {
    const submit = this.core.writes.batched(apply);
    return (item: Item, done: Done) =>
      submit(item, (err) => {
        if (err) this.core.log.error({ err }, 'not stored, so not acknowledged');
        done(err);
      });
  }

  private async sendOrders() {
    const breathe = breather();
    for (const link of this.links.values()) {
      link.sendOrders();
      await breathe();
    }
  }

  private sweep() {
    for (const link of this.unstored.values()) this.storeLink(link);
    for (const link of this.links.values()) if (link.isSilent) this.broker.giveUp(link.deviceNo);
    const at = this.core.clock.now();
    for (const lock of this.ingest.sleepers.overdue(at))
      this.store({ kind: 'overslept', lock, at }, () => {});
  }
}
