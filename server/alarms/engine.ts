import { type Core, isOwnRow } from '../core.ts';
import { isOneOf, type Condition as Where } from '../db/expressions.ts';
import { untyped } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { inParts } from '../system/pacing.ts';
import { Waker } from '../system/waker.ts';
import { Book } from './book.ts';
import { Intake } from './intake.ts';
import type { Policy } from './policy.ts';
import { type Presence, Quiet } from './quiet.ts';
import { Review } from './review.ts';
import type { Signal, StoredAlarm } from './signal.ts';
import { isActive, isUnlifted } from './store.ts';

const DUE_PER_COMMIT = 200;
/** After a start, devices have this long to connect again before they count as offline. */
const RECONNECT_MS = 3 * 60_000;

/** What a change of alarms works with. */
export interface Desk {
  book: Book;
  intake: Intake;
}

/** An alarm that has just been raised, or has happened again. */
export interface Occurrence extends Pick<StoredAlarm, 'id' | 'deviceId' | 'type' | 'recordId'> {
  /** When it happened, with its type's delay added. */
  dueAt: number;
}

/** Keeps alarms true to what devices report, what people do and the passing of time. */
export class AlarmEngine {
  /** Other features add how they know that somebody is at a site by right. */
  readonly presences: Presence[] = [];
  /** Told after the commit, so that they can neither delay nor undo it. */
  readonly watchers: ((occurrences: Occurrence[]) => void)[] = [];
  /** Told in the transaction when each alarm that it changes was first raised. */
  readonly counters: ((tx: Tx, times: number[]) => Promise<void>)[] = [];
  readonly waker: Waker;
  /** The devices that have, or lately had, something active or waiting. That all is well with any other is no news. */
  private readonly troubled = new Set<string>();

  constructor(
    private readonly core: Core,
    private readonly policy: Policy,
  ) {
    this.waker = new Waker(core, () => core.writes.run((tx) => this.wake(tx)));
  }

  /** Before any device can report. */
  async load(tx: Tx) {
    const { db } = tx;
    await this.policy.start(tx);
    const soonest = this.core.clock.now() + RECONNECT_MS;
    await db
      .updateTable('alarm_conditions')
      .set({ dueAt: soonest })
      .where('dueAt', '<', soonest)
      .where('key', 'like', '% offline %')
      .execute();
    const rows = await db
      .selectFrom('alarms')
      .select('deviceId')
      .where(isUnlifted)
      .where(isActive)
      .union(db.selectFrom('alarm_conditions').select('deviceId').where('dueAt', 'is not', null))
      .execute();
    for (const { deviceId } of rows) this.troubled.add(deviceId);
  }

  /** With other processes, any device may be: they raise alarms too. */
  isTroubled(deviceId: string): boolean {
    return this.core.peers !== undefined || this.troubled.has(deviceId);
  }

  async take(tx: Tx, all: Signal[]) {
    for (const { active, source } of all) if (active) this.troubled.add(source.deviceId);
    const signals = all.filter(
      ({ source, occurrences }) => occurrences || this.isTroubled(source.deviceId),
    );
    if (signals.length === 0) return;
    await this.work(tx, async ({ book, intake }) => {
      await book.prepare(signals);
      for (const signal of signals) intake.take(signal);
      return [];
    });
    const calmed = signals.flatMap(({ active, source }) => (active ? [] : source.deviceId));
    await this.forgetCalm(tx, [...new Set(calmed)]);
  }

  /** Lets `change` alter the alarms that meet a condition, and returns them as they then stand. */
  async change(tx: Tx, which: Where, change: (alarms: StoredAlarm[], desk: Desk) => unknown) {
    const rows = await tx.db
      .selectFrom('alarms')
      .selectAll()
      .where(which)
      .where(isOwnRow(this.core))
      .execute();
    if (rows.length === 0) return rows;
    await this.work(tx, async (desk) => {
      for (const row of rows) desk.book.hold(row);
      await change(rows, desk);
      return rows;
    });
    return rows;
  }

  /** For conditions that nothing will report on any more. Both tables have `key` and `deviceId`. */
  async withdraw(tx: Tx, which: Where) {
    await tx.db.deleteFrom('alarm_conditions').where(which).execute();
    const active = await tx.db
      .selectFrom('alarms')
      .select('id')
      .where(which)
      .where(isActive)
      .execute();
    const now = this.core.clock.now();
    for (const part of inParts(active, 1000)) {
      await this.change(
        tx,
        isOneOf(
          'id',
          part.map(({ id }) => id),
        ),
        (alarms, { intake }) => {
          for (const alarm of alarms) {
            intake.clear(alarm, now);
            alarm.flapsUntil = null;
          }
        },
      );
    }
  }

  /** `step` returns the alarms that need a review though no signal has touched them. */
  private async work(tx: Tx, step: (desk: Desk) => Promise<StoredAlarm[]>) {
    const { core, policy } = this;
    const book = new Book(core, tx);
    const intake = new Intake(book, policy, core.nodeId);
    for (const alarm of await step({ book, intake }))
      if (!intake.touched.has(alarm)) intake.touched.set(alarm, { wasRaised: false });
    const review = new Review(book, intake, new Quiet(book, intake, this.presences), policy);
    // A review may raise a root, which this then comes to as well.
    for (const [alarm, { wasRaised }] of intake.touched) {
      await review.settle(alarm, wasRaised);
      if (alarm.active) this.troubled.add(alarm.deviceId);
    }
    const dueAt = await book.save();
    for (const counter of this.counters) await counter(tx, book.recountedAt);
    tx.afterCommit(() => this.waker.by(dueAt));
    const occurrences = [...intake.earliest.keys()].map(
      ({ id, deviceId, type, recordId, raisedAt }) => ({
        ...{ id, deviceId, type, recordId },
        dueAt: raisedAt + policy.of(type).delayS * 1000,
      }),
    );
    for (const watcher of this.watchers) tx.afterCommit(() => watcher(occurrences));
  }

  private async wake(tx: Tx): Promise<number | null> {
    const { db } = tx;
    const now = this.core.clock.now();
    const due = (table: 'alarms' | 'alarm_conditions') =>
      untyped(db).selectFrom<string>(table).where('dueAt', 'is not', null).orderBy('dueAt');
    await this.work(tx, async ({ book, intake }) => {
      const waited = await due('alarm_conditions')
        .select('pending')
        .where('dueAt', '<=', now)
        .limit(DUE_PER_COMMIT)
        .execute();
      const signals = waited.map(({ pending }): Signal => JSON.parse(String(pending)));
      await book.prepare(signals);
      for (const signal of signals) intake.raise(signal);
      const alarms = await due('alarms')
        .selectAll()
        .where('dueAt', '<=', now)
        .limit(DUE_PER_COMMIT)
        .$castTo<StoredAlarm>()
        .execute();
      return alarms.map((row) => book.hold(row));
    });
    const next = await Promise.all(
      (['alarms', 'alarm_conditions'] as const).map((table) =>
        due(table).select('dueAt').limit(1).executeTakeFirst(),
      ),
    );
    return Math.min(...next.map((row) => Number(row?.dueAt ?? Infinity)));
  }

  private async forgetCalm({ db, afterRollback }: Tx, deviceIds: string[]) {
    for (const part of inParts(deviceIds, 1000)) {
      const rows = await db
        .selectFrom('alarms')
        .select('deviceId')
        .where('deviceId', 'in', part)
        .where(isActive)
        .union(
          db
            .selectFrom('alarm_conditions')
            .select('deviceId')
            .where('deviceId', 'in', part)
            .where('pending', 'is not', null),
        )
        .execute();
      const still = new Set(rows.map(({ deviceId }) => deviceId));
      for (const id of part) if (!still.has(id)) this.troubled.delete(id);
    }
    afterRollback(() => {
      for (const id of deviceIds) this.troubled.add(id);
    });
  }
}
