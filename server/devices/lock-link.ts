import type { Delivery } from '../../drivers/lock/broker.ts';
import { type Decoded, decode, decodeRelayed } from '../../drivers/lock/decode.ts';
import type { Instruction } from '../../drivers/lock/instructions.ts';
import type { LiveMessage, LockEvent, Status } from '../../drivers/lock/messages.ts';
import { type Arrival, type DeviceIdentity, type Done, unusable } from './arrivals.ts';
import { type Gap, rangesToResend } from './ledger.ts';
import { type Exchange, Link } from './link.ts';
import { type LockClock, type Moment, momentOf } from './lock-clock.ts';
import { sleepLimitMs } from './lock-states.ts';
import { addNumber, type Range } from './ranges.ts';

/** Set when a gateway speaks for the lock. */
interface Relay {
  gateway: Link;
  eventKey: Uint8Array | undefined;
}

export class LockLink extends Link {
  /** Asking twice for the same events would loop on one that is set aside each time. */
  private lastAskedFor: string | undefined;
  /** By epoch, the events that have just been stored. */
  private unreceipted: Map<number, Range[]> | undefined;

  constructor(
    exchange: Exchange,
    lock: DeviceIdentity,
    private readonly clock: LockClock,
    private readonly store: (arrival: Arrival, done: Done) => void,
    private readonly relay?: Relay,
  ) {
    super(exchange, lock);
  }

  storeOnline(online: boolean, done: Done) {
    const cause = this.relay?.gateway.online === false ? 'gateway' : 'link';
    this.store(
      { kind: 'link', lock: this, at: this.exchange.core.clock.now(), online, cause },
      done,
    );
  }

  receive({ topic, payload, fault }: Delivery, done: Done) {
    const moment = momentOf(this.exchange.core);
    const at = moment.now;
    this.heardAt = moment.elapsed;
    const decoded = fault ? { fault } : this.decode(payload);
    if ('fault' in decoded) return this.store(unusable(this, at, decoded, topic, payload), done);

    const { message } = decoded;
    if (message.type === 'fetch') return this.passOn(message, done);
    if (message.type === 'status') {
      if (!('isHearsay' in decoded)) {
        this.noteClock(message, moment);
        this.exchange.firmware?.hear(this, message);
      }
      this.noteStatus(message);
      if (message.sleepS) this.timeoutMs = sleepLimitMs(message.sleepS);
      const onGaps = (epoch: number, gaps: Gap[]) => this.askAgain(epoch, gaps);
      const { skewMs } = this.clock;
      return this.store({ kind: 'status', lock: this, at, status: message, skewMs, onGaps }, done);
    }
    const correctedTs = this.clock.correct(message, moment);
    const arrival = {
      kind: 'event',
      lock: this,
      at,
      event: message,
      correctedTs,
      topic,
      payload,
    } as const;
    if (!this.relay) return this.store(arrival, done);
    const via = { kind: 'gateway', deviceNo: this.relay.gateway.deviceNo } as const;
    this.store({ ...arrival, via }, (error) => {
      if (!error) this.receipt(message);
      done(error);
    });
  }

  private decode(payload: Buffer): Decoded<LiveMessage> {
    return this.relay
      ? decodeRelayed(this.relay.eventKey, this.deviceNo, payload)
      : decode(payload);
  }

  private noteClock(status: Status, at: Moment) {
    const { deviceNo, clock } = this;
    clock.observe(status, at);
    if (status.nonce && this.exchange.canReach(deviceNo) && clock.claimTimeSet(status, at))
      this.instruct({ type: 'time', deviceNo, nonce: status.nonce, now: at.now });
  }

  /** A gateway's word that an event is stored is not enough for its lock. One receipt covers a commit. */
  private receipt({ epoch, seq }: LockEvent) {
    if (!this.unreceipted) {
      this.unreceipted = new Map();
      queueMicrotask(() => {
        for (const [ofEpoch, ranges] of this.unreceipted ?? [])
          this.instruct({ type: 'receipt', deviceNo: this.deviceNo, epoch: ofEpoch, ranges });
        this.unreceipted = undefined;
      });
    }
    const ranges = this.unreceipted.get(epoch) ?? [];
    addNumber(ranges, seq);
    this.unreceipted.set(epoch, ranges);
  }

  private askAgain(epoch: number, gaps: Gap[]) {
    const ranges = rangesToResend(gaps);
    const request = `${epoch}:${ranges}`;
    const { deviceNo } = this;
    if (ranges.length === 0 || request === this.lastAskedFor || !this.exchange.canReach(deviceNo))
      return;
    this.lastAskedFor = request;
    this.instruct({ type: 'resend', deviceNo, epoch, ranges });
  }

  private instruct(instruction: Instruction) {
    this.exchange.send(this.deviceNo, this.exchange.seal(instruction));
  }
}
