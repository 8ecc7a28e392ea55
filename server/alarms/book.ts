import { sql } from 'kysely';
import { alarms } from '../contract/resources/alarms.ts';
import type { Core } from '../core.ts';
import { bulkWriter } from '../db/bulk-write.ts';
import type { Tables } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import type { Entry } from '../journal/entries.ts';
import { inParts } from '../system/pacing.ts';
import { newAlarm } from './life.ts';
import { keyOf, type Signal, type StoredAlarm } from './signal.ts';

export type Condition = Tables['alarm_conditions'];

const IDS_PER_QUERY = 1000;

const anyAlarm = newAlarm(
  {
    source: { deviceId: '', deviceKind: 'lock', deviceNo: '', siteId: '' },
    type: 'other',
    active: false,
    at: 0,
  },
  '',
  'minor',
  0,
);
const COLUMNS = Object.keys(anyAlarm) as (keyof StoredAlarm)[];
const writeAlarms = bulkWriter('alarms', { key: 'id', update: COLUMNS.slice(1) }, COLUMNS);
const writeConditions = bulkWriter('alarm_conditions', {
  key: 'key',
  update: ['epoch', 'seq', 'pending', 'dueAt'],
});

/** The alarms and conditions that one transaction works on. They are changed in place, and saved together. */
export class Book {
  readonly now: number;
  readonly entries: Entry[] = [];
  private readonly byId = new Map<string, StoredAlarm>();
  private readonly byKey = new Map<string, StoredAlarm | undefined>();
  private readonly conditions = new Map<string, Condition>();
  /** Each row as it was read. */
  private readonly stored = new Map<StoredAlarm | Condition, string>();

  constructor(
    private readonly core: Core,
    readonly tx: Tx,
  ) {
    this.now = core.clock.now();
  }

  get alarms(): StoredAlarm[] {
    return [...this.byId.values()];
  }

  /** Reads what these signals may bear on. */
  async prepare(signals: Signal[]) {
    const { db } = this.tx;
    const keys = [...new Set(signals.map(keyOf))].filter((key) => !this.byKey.has(key));
    for (const part of inParts(keys, IDS_PER_QUERY)) {
      for (const key of part) this.byKey.set(key, undefined);
      const latest = db
        .selectFrom('alarms')
        .selectAll()
        .where('key', 'in', part)
        .where('latest', '=', sql.lit(1));
      for (const row of await latest.execute()) this.byKey.set(row.key, this.hold(row));
      for (const row of await db
        .selectFrom('alarm_conditions')
        .selectAll()
        .where('key', 'in', part)
        .execute()) {
        this.conditions.set(row.key, row);
        this.stored.set(row, JSON.stringify(row));
      }
    }
  }

  /** The book's own copy of a row that has just been read. */
  hold(row: StoredAlarm): StoredAlarm {
    const held = this.byId.get(row.id);
    if (held) return held;
    this.byId.set(row.id, row);
    this.stored.set(row, JSON.stringify(row));
    return row;
  }

  async find(id: string): Promise<StoredAlarm | undefined> {
    const row =
      this.byId.get(id) ??
      (await this.tx.db.selectFrom('alarms').selectAll().where('id', '=', id).executeTakeFirst());
    return row && this.hold(row);
  }

  /** These two are for a signal that has been prepared. */
  alarmOf(signal: Signal): StoredAlarm | undefined {
    return this.byKey.get(keyOf(signal));
  }

  conditionOf(signal: Signal): Condition {
    const key = keyOf(signal);
    const known = this.conditions.get(key);
    if (known) return known;
    const blank = {
      key,
      deviceId: signal.source.deviceId,
      epoch: 0,
      seq: 0,
      pending: null,
      dueAt: null,
    };
    this.conditions.set(key, blank);
    this.stored.set(blank, JSON.stringify(blank));
    return blank;
  }

  /** It takes the place of its key's last alarm. */
  add(alarm: StoredAlarm) {
    const last = this.byKey.get(alarm.key);
    if (last) last.latest = 0;
    this.byKey.set(alarm.key, alarm);
    this.byId.set(alarm.id, alarm);
  }

  /** When each alarm that has changed was first raised, as it was stored and as it is now. */
  get recountedAt(): number[] {
    return this.alarms.flatMap((alarm) => {
      const stored = this.stored.get(alarm);
      if (stored === JSON.stringify(alarm)) return [];
      return [alarm.firstRaisedAt, stored ? JSON.parse(stored).firstRaisedAt : alarm.firstRaisedAt];
    });
  }

  /** Returns the earliest deadline among what it has written. */
  async save(): Promise<number> {
    const { tx, core } = this;
    const isChanged = (row: StoredAlarm | Condition) =>
      this.stored.get(row) !== JSON.stringify(row);
    const [changed, conditions] = [
      this.alarms.filter(isChanged),
      [...this.conditions.values()].filter(isChanged),
    ];
    for (const alarm of changed) alarm.revision++;
    await writeAlarms(tx.db, changed);
    await writeConditions(tx.db, conditions);
    await core.journal.append(tx, this.entries);
    const ids = changed.flatMap(({ id, rootId }) => (rootId ? [id, rootId] : id));
    if (ids.length > 0) core.changes.changed(tx, alarms.name, ids);
    return [...changed, ...conditions].reduce(
      (soonest, { dueAt }) => Math.min(soonest, dueAt ?? Infinity),
      Infinity,
    );
  }
}
