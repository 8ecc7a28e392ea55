import type { Carried } from '../../drivers/lock/carrying.ts';
import { decodeCarried } from '../../drivers/lock/decode.ts';
import type { Status } from '../../drivers/lock/messages.ts';
import type { Core } from '../core.ts';
import { epochKey } from '../db/epoch-documents.ts';
import { isOneOf } from '../db/expressions.ts';
import type { Carrier } from '../journal/entries.ts';
import { breather, inParts } from '../system/pacing.ts';
import { type Arrival, type DeviceIdentity, unusable } from './arrivals.ts';
import type { EventKeys } from './event-keys.ts';
import { gapsOf, type Ledger, rangesToResend } from './ledger.ts';
import { LockClock, type Moment, momentOf } from './lock-clock.ts';
import { dialectCan } from './lock-conditions.ts';
import type { LockLinks } from './lock-links.ts';
import type { Orders } from './orders.ts';

const RANGES_PER_RECEIPT = 100;
/** A carrier's mail is bounded: beyond these, a lock gets its receipt from a key that has visited it. */
const MAX_UNVISITED_RECEIPTS = 500;

/** What was learnt of one lock from a carrier. */
interface Visit extends DeviceIdentity {
  epochs: Set<number>;
  status?: Status;
}

/** A carried status is of unknown age, but still shows how the lock's uptime stands to its clock as last set. */
function clockShownBy(status: Status | undefined, { now, elapsed }: Moment): LockClock {
  const clock = new LockClock();
  const ageMs = Math.max(0, now - (status?.ts ?? 0));
  if (status?.timeTrusted) clock.observe(status, { now: now - ageMs, elapsed: elapsed - ageMs });
  return clock;
}

/** What keys and phones bring from locks, and take to them. */
export class CarriedMail {
  constructor(
    private readonly core: Core,
    private readonly links: LockLinks,
    private readonly orders: Orders,
    private readonly eventKeys: EventKeys,
  ) {}

  /** Resolves once all is on disk. Even a retired lock's events are taken, since they happened. */
  async take(parcels: Carried[], via: Carrier) {
    const { reads } = this.core;
    const numbers = parcels.map(({ deviceNo }) => deviceNo);
    const locks = await reads
      .selectFrom('locks')
      .select(['id', 'deviceNo', 'eventKey', 'status', 'deletedAt'])
      .where(isOneOf('deviceNo', numbers))
      .where('siteId', 'is not', null)
      .where(dialectCan('passes'))
      .execute();
    const known = new Map(
      locks.map((lock) => [lock.deviceNo, { ...lock, key: this.eventKeys.open(lock.eventKey) }]),
    );
    const moment = momentOf(this.core);
    const at = moment.now;
    const topic = [via.kind, via.deviceNo].filter(Boolean).join(' ');
    const arrivals: Arrival[] = [];
    const visits = new Map<string, Visit>();
    const rejected: number[] = [];
    for (const [place, parcel] of parcels.entries()) {
      const lock = known.get(parcel.deviceNo);
      const decoded = decodeCarried(lock?.key, parcel);
      const payload = Buffer.from(parcel.bytes, 'base64url');
      if (!lock || 'fault' in decoded) {
        rejected.push(place);
        if (lock && 'fault' in decoded) arrivals.push(unusable(lock, at, decoded, topic, payload));
        continue;
      }
      const { message } = decoded;
      const visit = visits.get(lock.id) ?? {
        id: lock.id,
        deviceNo: lock.deviceNo,
        epochs: new Set(),
      };
      visits.set(lock.id, visit);
      if (message.epoch) visit.epochs.add(message.epoch);
      if (message.type !== 'status') {
        const correctedTs = clockShownBy(visit.status, moment).correct(message, moment);
        arrivals.push({
          kind: 'event',
          lock,
          at,
          event: message,
          correctedTs,
          topic,
          payload,
          via,
        });
      } else if (lock.status !== 'retired' && !lock.deletedAt) {
        visit.status = message;
        arrivals.push({ kind: 'carried-status', lock, at, status: message });
      }
    }
    await Promise.all(arrivals.map((arrival) => this.store(arrival)));
    return { visits: [...visits.values()], rejected };
  }

  /** For the locks that a carrier has been to. One that asked for the time gets it if the carrier is `atDoor`. */
  async answers(visits: Visit[], atDoor: boolean): Promise<string[]> {
    const moment = momentOf(this.core);
    const mail = await this.receipts(visits);
    if (visits.length > 0) mail.unshift(...this.orders.announcements());
    for (const { id, deviceNo, status } of visits) {
      if (!status) continue;
      const clock = new LockClock();
      clock.observe(status, moment);
      if (atDoor && status.nonce && clock.claimTimeSet(status, moment))
        mail.push(
          this.links.seal({ type: 'time', deviceNo, nonce: status.nonce, now: moment.now }),
        );
      mail.push(...this.orders.due({ id, deviceNo }, { ...status, blocklist: null, kid: null }));
    }
    return mail;
  }

  /** For every lock, and for those that a carrier may go to: whatever they have not confirmed. */
  async round(lockIds: string[]): Promise<string[]> {
    const { reads, clock, time } = this.core;
    const mail = [
      ...this.orders.announcements(),
      ...(time.doubt() ? [] : [this.links.seal({ type: 'clock', now: clock.now() })]),
      ...this.orders.blocklist.after(0),
    ];
    const passive: Visit[] = [];
    const breathe = breather();
    for (const part of inParts(lockIds, 500)) {
      const locks = await reads
        .selectFrom('locks')
        .leftJoin('lock_readings', 'lock_readings.lockId', 'locks.id')
        .leftJoin('lock_states', 'lock_states.lockId', 'locks.id')
        .select(['id', 'deviceNo', 'passive', 'lockedDown', 'lockdownOrder', 'stateEpoch'])
        .select(['parametersVersion', 'parametersRefused'])
        .where(isOneOf('id', part))
        .execute();
      for (const lock of locks) {
        mail.push(
          ...this.orders.due(lock, {
            lockdown: lock.lockedDown === 1,
            lockdownOrder: lock.lockdownOrder ?? 0,
            parameters: lock.parametersVersion ?? 0,
            parametersRefused: lock.parametersRefused,
          }),
        );
        if (lock.passive && lock.stateEpoch)
          passive.push({ ...lock, epochs: new Set([lock.stateEpoch]) });
        await breathe();
      }
    }
    return [...mail, ...(await this.receipts(passive.slice(0, MAX_UNVISITED_RECEIPTS)))];
  }

  private async receipts(visits: Visit[]): Promise<string[]> {
    const mail: string[] = [];
    const breathe = breather();
    for (const { id, deviceNo, epochs } of visits) {
      const epoch = Math.max(0, ...epochs);
      const stored = await this.core.reads
        .selectFrom('event_ledgers')
        .select('document')
        .where('key', '=', epochKey(id, epoch))
        .executeTakeFirst();
      if (!stored) continue;
      const ledger: Ledger = JSON.parse(stored.document);
      const received = ledger.received.slice(-RANGES_PER_RECEIPT);
      const missing = rangesToResend(gapsOf(ledger));
      mail.push(this.links.seal({ type: 'receipt', deviceNo, epoch, ranges: received }));
      if (missing.length > 0)
        mail.push(this.links.seal({ type: 'resend', deviceNo, epoch, ranges: missing }));
      await breathe();
    }
    return mail;
  }

  private store(arrival: Arrival): Promise<void> {
    return new Promise((resolve, reject) =>
      this.links.store(arrival, (error) => (error ? reject(error) : resolve())),
    );
  }
}
