import type { Status } from '../../drivers/lock/messages.ts';
import { bit } from '../db/column-types.ts';
import type { Tables } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import type { Entry } from '../journal/entries.ts';
import { EARLIEST_CREDIBLE } from '../system/time-trust.ts';
import type { Arrival } from './arrivals.ts';
import { admit, gapsOf } from './ledger.ts';
import type { LedgerBatch } from './ledger-store.ts';
import { takeAlarm, takeReadings } from './lock-readings.ts';
import { applyEvent, applyStatus, isAfter, sleepLimitMs, type TrackedLock } from './lock-states.ts';
import { takeObservation } from './observations.ts';
import { type SetAsideMessage, setAside } from './set-aside.ts';
import type { Sleepers } from './sleepers.ts';

type Of<Kind extends Arrival['kind']> = Extract<Arrival, { kind: Kind }>;

/** What a carrier brings is not the lock being heard from. */
const isHeard = ({ online }: TrackedLock['state'], arrival: Arrival) =>
  arrival.kind === 'link' ? arrival.online : online === 1 && arrival.kind !== 'overslept';

/** Applies arrivals to checked-out state, and gathers what must be stored beside it. */
export class Batch {
  readonly entries: Entry[] = [];
  readonly setAside: SetAsideMessage[] = [];

  constructor(
    private readonly tx: Tx,
    private readonly ledgers: LedgerBatch,
    private readonly readingsOf: (lockId: string) => Tables['lock_readings'],
    private readonly sleepers: Sleepers,
  ) {}

  take(tracked: TrackedLock, arrival: Arrival) {
    const { state } = tracked;
    const { sleepsUntil } = state;
    if (isHeard(state, arrival)) state.lastSeenAt = arrival.at;
    if (arrival.kind === 'event') this.takeEvent(tracked, arrival);
    else if (arrival.kind === 'status') this.takeStatus(tracked, arrival);
    else if (arrival.kind === 'carried-status') this.takeCarriedStatus(tracked, arrival);
    else if (arrival.kind === 'observed') this.takeObserved(tracked, arrival);
    else if (arrival.kind === 'link') this.takeLink(tracked, arrival);
    else if (arrival.kind === 'overslept') this.takeOversleeping(tracked, arrival);
    else this.setAside.push(setAside(state.lockId, tracked, arrival.message, arrival.at));
    const until = state.sleepsUntil;
    if (until !== sleepsUntil) this.tx.afterCommit(() => this.sleepers.note(arrival.lock, until));
  }

  private takeObserved(tracked: TrackedLock, { lock, at, seen }: Of<'observed'>) {
    this.entries.push(...takeObservation(tracked, lock, at, seen));
    if (seen.battery !== undefined)
      Object.assign(this.readingsOf(lock.id), { battery: seen.battery, readingsAt: at });
  }

  /** Falling asleep is not going offline, and waking is not coming back. */
  private takeLink(tracked: TrackedLock, { lock, at, online, cause = 'link' }: Of<'link'>) {
    const { state, siteId } = tracked;
    if (state.online === bit(online)) return;
    state.online = bit(online);
    const sleeps = state.sleepsUntil !== null;
    if (online) state.sleepsUntil = null;
    if (sleeps) return;
    const body = { lockId: lock.id, deviceNo: lock.deviceNo, siteId };
    this.entries.push(
      online
        ? { type: 'lock.online', at, body }
        : { type: 'lock.offline', at, body: { ...body, cause, lastHeardAt: state.lastSeenAt } },
    );
  }

  private takeOversleeping({ state, siteId }: TrackedLock, { lock, at }: Of<'overslept'>) {
    if (state.sleepsUntil === null || state.sleepsUntil > at) return;
    state.sleepsUntil = null;
    if (state.online) return;
    const about = { lockId: lock.id, deviceNo: lock.deviceNo, siteId };
    const body = { ...about, cause: 'overslept', lastHeardAt: state.lastSeenAt } as const;
    this.entries.push({ type: 'lock.offline', at, body });
  }

  private takeStatus({ state }: TrackedLock, { lock, at, status, skewMs, onGaps }: Of<'status'>) {
    applyStatus(state, status, at);
    state.sleepsUntil = status.sleepS && state.online ? at + sleepLimitMs(status.sleepS) : null;
    takeReadings(this.readingsOf(lock.id), status, at, skewMs);
    const ledger = this.noteHeld(lock.id, status);
    if (ledger) this.tx.afterCommit(() => onGaps(status.epoch ?? 0, gapsOf(ledger)));
  }

  /** It counts only if it is newer than all that is known, so an old one cannot be replayed. */
  private takeCarriedStatus({ state }: TrackedLock, { lock, at, status }: Of<'carried-status'>) {
    const readings = this.readingsOf(lock.id);
    const madeAt = status.ts < EARLIEST_CREDIBLE ? at : Math.min(status.ts, at);
    const lead =
      (status.epoch ?? 0) - state.stateEpoch ||
      (status.lastSeq ?? 0) - state.stateSeq ||
      (status.blocklist ?? 0) - (readings.listVersion ?? 0) ||
      (status.lockdownOrder ?? 0) - (readings.lockdownOrder ?? 0) ||
      madeAt - (readings.readingsAt ?? 0);
    if (state.online || lead < 0) return;
    applyStatus(state, status, madeAt);
    state.lastSeenAt = Math.max(state.lastSeenAt ?? 0, madeAt);
    takeReadings(readings, status, madeAt, null);
    this.noteHeld(lock.id, status);
  }

  private noteHeld(lockId: string, { epoch, firstSeq, lastSeq }: Status) {
    if (!epoch || typeof lastSeq !== 'number') return undefined;
    const ledger = this.ledgers.of(lockId, epoch);
    ledger.firstHeld = firstSeq ?? 0;
    ledger.lastHeld = lastSeq;
    return ledger;
  }

  private takeEvent(
    tracked: TrackedLock,
    { lock, at, event, correctedTs, topic, payload, via }: Of<'event'>,
  ) {
    const { state, siteId } = tracked;
    const admission = admit(this.ledgers.of(lock.id, event.epoch), event);
    if (admission === 'repeat') return;
    const { id: lockId, deviceNo } = lock;
    state.numbersReused = bit(admission === 'number-reused');
    if (admission !== 'new') {
      this.setAside.push(setAside(lockId, tracked, { cause: admission, topic, payload }, at));
      const body = { lockId, deviceNo, siteId, event, cause: admission };
      this.entries.push({ type: 'lock.event-set-aside', at, body });
      return;
    }
    const isCurrent = isAfter(event, [state.stateEpoch, state.stateSeq]);
    const boltDrawn =
      (event.type === 'door-opened' && isCurrent && state.lockState === 'unlocked') || undefined;
    applyEvent(state, event, state.online ? at : Math.min(at, correctedTs ?? event.ts));
    if (event.type === 'alarm') takeAlarm(this.readingsOf(lockId), event);
    const epochEnded = event.epoch < state.stateEpoch || undefined;
    this.entries.push({
      type: 'lock.event',
      at,
      body: { lockId, deviceNo, siteId, event, correctedTs, epochEnded, boltDrawn, via },
    });
  }
}
