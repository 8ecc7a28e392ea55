import type { LockEvent, Status } from '../../drivers/lock/messages.ts';
import { setAsideMessages } from '../contract/resources/diagnostics.ts';
import { locks } from '../contract/resources/locks.ts';
import type { Core } from '../core.ts';
import { bit } from '../db/column-types.ts';
import { epochKey } from '../db/epoch-documents.ts';
import type { Tables } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import type { Entry } from '../journal/entries.ts';
import { admit, type Gap, gapsOf } from './ledger.ts';
import { type LedgerBatch, Ledgers } from './ledger-store.ts';
import { type LockReadings, takeAlarm, takeReadings } from './lock-readings.ts';
import {
  applyEvent,
  applyStatus,
  isAfter,
  type LockStates,
  type TrackedLock,
} from './lock-states.ts';
import { type SetAsideMessage, setAside, storeSetAside, type Unusable } from './set-aside.ts';

export interface LockIdentity {
  id: string;
  deviceNo: string;
}

/** One thing that happened on a lock's connection. `at` is when the appliance learnt of it. */
export type Arrival = { lock: LockIdentity; at: number } & (
  | { kind: 'link'; online: boolean }
  | { kind: 'unusable'; message: Unusable }
  /** `onGaps` is told, once the status is stored, what is missing from the lock's present epoch. */
  | { kind: 'status'; status: Status; skewMs: number; onGaps(epoch: number, gaps: Gap[]): void }
  | {
      kind: 'event';
      event: LockEvent;
      correctedTs: number | undefined;
      topic: string;
      payload: Buffer;
    }
);

const LOCKS_PER_STATEMENT = 1000;

type Of<Kind extends Arrival['kind']> = Extract<Arrival, { kind: Kind }>;

/** Turns batches of arrivals into state, journal entries and their effects, in one transaction. */
export class Ingest {
  private readonly ledgers = new Ledgers();

  constructor(
    private readonly core: Core,
    private readonly states: LockStates,
    private readonly readings: LockReadings,
  ) {}

  /** No connection outlives the process. Bolt and door keep their last known state and its age. */
  async endAllLinks(tx: Tx) {
    const at = this.core.clock.now();
    const online = await tx.db
      .selectFrom('locks')
      .innerJoin('lock_states', 'lock_states.lockId', 'locks.id')
      .select(['id', 'deviceNo'])
      .where('online', '=', 1)
      .execute();
    while (online.length > 0) {
      const some = online.splice(0, LOCKS_PER_STATEMENT);
      await this.apply(
        tx,
        some.map((lock) => ({ kind: 'link', lock, at, online: false })),
      );
    }
  }

  async apply(tx: Tx, arrivals: Arrival[]) {
    const lockIds = new Set<string>();
    const withReadings = new Set<string>();
    const epochKeys: string[] = [];
    for (const arrival of arrivals) {
      const { id } = arrival.lock;
      const message =
        arrival.kind === 'status'
          ? arrival.status
          : arrival.kind === 'event'
            ? arrival.event
            : undefined;
      lockIds.add(id);
      if (message?.epoch) epochKeys.push(epochKey(id, message.epoch));
      if (message?.type === 'status' || message?.type === 'alarm') withReadings.add(id);
    }
    const lockOf = await this.states.checkOut(tx, lockIds);
    const readingsOf = await this.readings.checkOut(tx, withReadings);
    const ledgers = await this.ledgers.open(tx, epochKeys);

    const batch = new Batch(tx, ledgers, readingsOf);
    for (const arrival of arrivals) batch.take(lockOf(arrival.lock.id), arrival);

    const { clock, journal, changes } = this.core;
    for (const [lockId, change] of await ledgers.save(clock.now()))
      lockOf(lockId).state.missingEvents += change;
    await this.states.save(
      tx,
      [...lockIds].map((id) => lockOf(id).state),
    );
    await this.readings.save(tx, [...withReadings].map(readingsOf));
    await storeSetAside(tx, batch.setAside);
    await journal.append(tx, batch.entries);
    changes.changed(tx, locks.name, lockIds);
    changes.changed(
      tx,
      setAsideMessages.name,
      batch.setAside.map(({ id }) => id),
    );
  }
}

/** Applies arrivals to checked-out state, and gathers what must be stored beside it. */
class Batch {
  readonly entries: Entry[] = [];
  readonly setAside: SetAsideMessage[] = [];

  constructor(
    private readonly tx: Tx,
    private readonly ledgers: LedgerBatch,
    private readonly readingsOf: (lockId: string) => Tables['lock_readings'],
  ) {}

  take(tracked: TrackedLock, arrival: Arrival) {
    if (arrival.kind !== 'link' || arrival.online) tracked.state.lastSeenAt = arrival.at;
    switch (arrival.kind) {
      case 'link':
        return this.takeLink(tracked, arrival);
      case 'status':
        return this.takeStatus(tracked, arrival);
      case 'event':
        return this.takeEvent(tracked, arrival);
      case 'unusable':
        this.setAside.push(setAside(tracked, arrival.message, arrival.at));
    }
  }

  private takeLink({ state, siteId }: TrackedLock, { lock, at, online }: Of<'link'>) {
    if (state.online === bit(online)) return;
    state.online = bit(online);
    const body = { lockId: lock.id, deviceNo: lock.deviceNo, siteId };
    this.entries.push({ type: online ? 'lock.online' : 'lock.offline', at, body });
  }

  private takeStatus({ state }: TrackedLock, { lock, at, status, skewMs, onGaps }: Of<'status'>) {
    applyStatus(state, status, at);
    takeReadings(this.readingsOf(lock.id), status, at, skewMs);
    const { epoch, firstSeq, lastSeq } = status;
    if (!epoch || typeof lastSeq !== 'number') return;
    const ledger = this.ledgers.of(lock.id, epoch);
    ledger.firstHeld = firstSeq ?? 0;
    ledger.lastHeld = lastSeq;
    this.tx.afterCommit(() => onGaps(epoch, gapsOf(ledger)));
  }

  private takeEvent(
    tracked: TrackedLock,
    { lock, at, event, correctedTs, topic, payload }: Of<'event'>,
  ) {
    const { state, siteId } = tracked;
    const admission = admit(this.ledgers.of(lock.id, event.epoch), event);
    if (admission === 'repeat') return;
    const { id: lockId, deviceNo } = lock;
    state.numbersReused = bit(admission === 'number-reused');
    if (admission !== 'new') {
      this.setAside.push(setAside(tracked, { cause: admission, topic, payload }, at));
      const body = { lockId, deviceNo, siteId, event, cause: admission };
      this.entries.push({ type: 'lock.event-set-aside', at, body });
      return;
    }
    const isCurrent = isAfter(event, [state.stateEpoch, state.stateSeq]);
    const boltDrawn =
      (event.type === 'door-opened' && isCurrent && state.lockState === 'unlocked') || undefined;
    applyEvent(state, event, at);
    if (event.type === 'alarm') takeAlarm(this.readingsOf(lockId), event);
    const epochEnded = event.epoch < state.stateEpoch || undefined;
    this.entries.push({
      type: 'lock.event',
      at,
      body: { lockId, deviceNo, siteId, event, correctedTs, epochEnded, boltDrawn },
    });
  }
}
