import { sql } from 'kysely';
import type { ShortLived, Slot } from '../peers.ts';
import type { Db } from '../tables.ts';

export const SHORT_LIVED_TABLE = 'short_lived';

const TABLE = sql.table(SHORT_LIVED_TABLE);
const SWEEP_EVERY_MS = 60_000;
const MAX_TIMES = 1000;

/**
 * It is no migration, because SQLite has no use for it and nothing in it need be kept. Unlogged, it
 * costs no sync, stays out of the server's archives, and is emptied by a crash as memory would be.
 */
export async function createShortLivedTable(db: Db) {
  await sql`create unlogged table if not exists ${TABLE} (kind text collate "C", key text collate "C",
    value text, times bigint[], ends bigint not null, primary key (kind, key))`.execute(db);
}

const isSlot = ({ kind, key }: Slot) => sql`kind = ${kind} and key = ${key}`;

const recent = ({ now, lifeMs }: Slot) => sql`(select at from unnest(${TABLE}.times) as at
  where at > ${now - lifeMs} order by at desc limit ${MAX_TIMES}) as recent`;

/** It has connections of its own, and so waits for no transaction. */
export class ShortLivedTable implements ShortLived {
  private readonly sweptAt = new Map<string, number>();

  constructor(private readonly db: Db) {}

  async set(slot: Slot, value: string) {
    const { kind, key, now, lifeMs } = slot;
    await this.sweep(slot);
    await sql`insert into ${TABLE} (kind, key, value, ends) values (${kind}, ${key}, ${value}, ${now + lifeMs})
      on conflict (kind, key) do update set value = excluded.value, ends = excluded.ends`.execute(
      this.db,
    );
  }

  async get(slot: Slot) {
    const { rows } = await sql<{ value: string }>`select value from ${TABLE}
      where ${isSlot(slot)} and ends > ${slot.now}`.execute(this.db);
    return rows[0]?.value;
  }

  async take(slot: Slot) {
    const { rows } = await sql<{ value: string; ends: number }>`delete from ${TABLE}
      where ${isSlot(slot)} returning value, ends`.execute(this.db);
    return rows.find(({ ends }) => ends > slot.now)?.value;
  }

  async times(slot: Slot) {
    const { rows } = await sql<{ at: number }>`select at from ${TABLE}, lateral ${recent(slot)}
      where ${isSlot(slot)} order by at`.execute(this.db);
    return rows.map(({ at }) => at);
  }

  async addTime(slot: Slot, limit: number) {
    const { kind, key, now, lifeMs } = slot;
    await this.sweep(slot);
    const { rows } = await sql`insert into ${TABLE} (kind, key, times, ends)
      values (${kind}, ${key}, array[${now}], ${now + lifeMs})
      on conflict (kind, key) do update
        set times = array(select at from ${recent(slot)}) || excluded.times, ends = excluded.ends
        where (select count(*) from ${recent(slot)}) < ${limit}
      returning key`.execute(this.db);
    return rows.length > 0;
  }

  /** It passes over rows that are in use, so that two sweeps cannot wait for each other. */
  private async sweep({ kind, now, max }: Slot) {
    if (Math.abs(now - (this.sweptAt.get(kind) ?? 0)) < SWEEP_EVERY_MS) return;
    this.sweptAt.set(kind, now);
    const beyond = sql`select key from ${TABLE} where kind = ${kind} order by ends desc offset ${max}`;
    await sql`delete from ${TABLE} where (kind, key) in (select kind, key from ${TABLE}
      where ends <= ${now} or (kind = ${kind} and key in (${beyond})) for update skip locked)`.execute(
      this.db,
    );
  }
}
