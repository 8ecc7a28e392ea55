import { sql, type Updateable } from 'kysely';
import { deliveries } from '../contract/resources/notifications.ts';
import type { Core } from '../core.ts';
import { type Condition, isOneOf } from '../db/expressions.ts';
import type { Tx } from '../db/write-queue.ts';
import type { StoredDelivery } from './routing.ts';

/** Rows to a transaction, so that a backlog delays no door. */
const SLICE = 500;

/**
 * A critical alarm needs a person even after it has cleared, and a flapping one makes no notice when it returns.
 * A shelved one is announced again by itself.
 */
const STILL_MATTERS: Condition = sql`exists (select 1 from alarms where alarms.id = deliveries."alarmId"
  and alarms.status <> 'lifted' and alarms."shelvedUntil" is null
  and (alarms.active = 1 or alarms."flapsUntil" is not null
    or (alarms.level = 'critical' and alarms.status = 'pending')))`;

const another = (condition: Condition): Condition => sql`exists (select 1 from deliveries as other
  where other."alarmId" = deliveries."alarmId" and other."channelId" = deliveries."channelId"
  and other.addressee = deliveries.addressee and ${condition})`;

const IS_REPEATED = another(
  sql`other.kind = deliveries.kind and other.urgency > deliveries.urgency`,
);
const WAS_ANNOUNCED = another(sql`other.kind <> 'cleared' and other.status <> 'dropped'`);
const IS_BACK: Condition = sql`exists (select 1 from alarms where alarms.id = deliveries."alarmId" and alarms.active = 1)`;

/** In this order, since whether a clearing is told depends on what became of its raising. */
const OUT_OF_DATE: Condition[] = [
  sql`(kind <> 'cleared' and (${IS_REPEATED} or not ${STILL_MATTERS}))`,
  sql`(kind = 'cleared' and (${IS_REPEATED} or ${IS_BACK} or not ${WAS_ANNOUNCED}))`,
];

type Changes = Updateable<StoredDelivery>;

export async function changeDeliveries(core: Core, tx: Tx, ids: string[], changes: Changes) {
  await tx.db.updateTable('deliveries').set(changes).where(isOneOf('id', ids)).execute();
  core.changes.changed(tx, deliveries.name, ids);
}

/** One channel's part of the stored queue. It is read on worker threads, as it may be very long. */
export class Queue {
  constructor(
    private readonly core: Core,
    private readonly channelId: string,
  ) {}

  private get queued() {
    return this.core.reads
      .selectFrom('deliveries')
      .where('channelId', '=', this.channelId)
      .where('dueAt', 'is not', null);
  }

  /** What each addressee is owed. While a message of theirs is to be tried again, the rest wait behind it. */
  backlogs() {
    const ofReady = (value: string) => sql`case when status <> 'held' then ${sql.ref(value)} end`;
    return this.core.slowReads.all(
      this.queued
        .select([
          'addressee',
          sql<number>`count(${ofReady('id')})`.as('count'),
          sql<number | null>`min(${ofReady('urgency')})`.as('urgency'),
          sql<number | null>`coalesce(min(case when "messageId" is not null then "dueAt" end),
            min(${ofReady('dueAt')}))`.as('dueAt'),
          sql<number | null>`min(case when status = 'held' then "dueAt" end)`.as('heldUntil'),
          sql<string | null>`min("messageId")`.as('messageId'),
        ])
        .groupBy('addressee'),
    );
  }

  /** The most serious first. */
  take(addressee: string, messageId: string | null, limit: number) {
    return this.core.slowReads.all(
      this.queued
        .leftJoin('sites', 'sites.id', 'deliveries.siteId')
        .leftJoin('edges', 'edges.id', 'deliveries.siteId')
        .select(['deliveries.id', 'notice', 'siteId', 'accountId', 'attempts'])
        .select(({ fn, val }) => [
          fn
            .coalesce(
              'sites.name',
              'edges.name',
              val(this.core.config.current.name ?? this.core.config.current.titleEn),
            )
            .as('name'),
          sql<string>`coalesce(sites.code, case when edges.id is null then 'appliance' else 'edge' end)`.as(
            'code',
          ),
          fn.coalesce('sites.timeZone', val(this.core.config.timeZone)).as('timeZone'),
          'sites.contactPhone',
        ])
        .where('addressee', '=', addressee)
        .where('deliveries.status', '<>', 'held')
        .where('messageId', messageId ? '=' : 'is', messageId)
        .orderBy('urgency')
        .limit(limit),
    );
  }

  /** Lets go what was held until its rule's hours, unless it is out of date by now. */
  async release(now: number) {
    const isDue = sql<boolean>`status = 'held' and "dueAt" <= ${now}`;
    for (const condition of OUT_OF_DATE) {
      const dropped = { status: 'dropped', cause: 'out-of-date', dueAt: null } as const;
      await this.changeAll(sql`${isDue} and ${condition}`, dropped);
    }
    await this.changeAll(isDue, { status: 'waiting', dueAt: 0 });
  }

  /** `changes` must make the condition false, or take the rows out of the queue. */
  async changeAll(condition: Condition, changes: Changes) {
    const { core } = this;
    for (;;) {
      const rows = await core.slowReads.all(this.queued.select('id').where(condition).limit(SLICE));
      const ids = rows.map(({ id }) => id);
      if (ids.length > 0) await core.writes.run((tx) => changeDeliveries(core, tx, ids, changes));
      if (ids.length < SLICE) return;
    }
  }
}

export type Queued = Awaited<ReturnType<Queue['take']>>[number];
