import { sql } from 'kysely';
import { methodField } from '../../contract/access.ts';
import { alarmTypeOptions, LEVELS } from '../../contract/alarms.ts';
import { outages } from '../../contract/resources/offline.ts';
import { ORDER_STATUSES, planFields } from '../../contract/resources/work-orders.ts';
import type { SectionName } from '../../contract/statistics.ts';
import { text } from '../../contract/text.ts';
import { clockTime } from '../../contract/weekly-hours.ts';
import type { Core } from '../../core.ts';
import { isWholeEstate } from '../../identity/scope.ts';
import { zoneNamed } from '../../system/zone.ts';
import { isCrew } from '../../work/stores.ts';
import { dateAt, HOUR_MS } from '../days.ts';
import { Grid, membersOf, type Series } from '../rollups/series.ts';

const earliestOf =
  <Value = number>(table: string, column: string) =>
  async ({ reads }: Core) => {
    const least = sql<{
      least: Value | null;
    }>`select min(${sql.ref(column)}) as least from ${sql.table(table)}`;
    return (await least.execute(reads)).rows[0]?.least ?? null;
  };

const HOURS = Array.from({ length: 24 }, (_, hour) => ({
  key: String(hour),
  label: text(clockTime(hour * 60), clockTime(hour * 60)),
  filter: { hour: String(hour) },
}));

const openings: Series<'openings'> = {
  grid: new Grid('openings', {
    method: [
      ...membersOf('method', methodField.options),
      { key: 'other', label: text('Other', '其他'), filter: { methodless: 'true' } },
    ],
    hour: HOURS,
  }),
  hourly: 1,
  earliest: earliestOf('open_records', 'openedAt'),
  beyond: ({ kind, accountId }) => (kind === 'self' ? sql`"userId" = ${accountId}` : undefined),
  async read({ reads, slowReads, config }, { from, to, only }, add) {
    const zone = zoneNamed(config.timeZone);
    const rows = await slowReads.all(
      reads
        .selectFrom('open_records')
        .innerJoin('site_slots', 'site_slots.siteId', 'open_records.siteId')
        .select(['slot', 'method', 'illegal', 'openedAt'])
        .where('openedAt', '>=', from)
        .where('openedAt', '<', to)
        .where('deletedAt', 'is', null)
        .where(only),
    );
    for (const { slot, method, illegal, openedAt } of rows) {
      const hour = String(Math.floor((openedAt + zone.offsetAt(openedAt)) / HOUR_MS) % 24);
      add(slot, this.grid.cell('openings', method ?? '', hour), 1, openedAt);
      if (illegal) add(slot, this.grid.cell('illegal', method ?? '', hour), 1, openedAt);
    }
  },
};

const alarms: Series<'alarms'> = {
  grid: new Grid('alarms', {
    type: membersOf('type', alarmTypeOptions),
    level: membersOf('level', LEVELS),
  }),
  earliest: earliestOf('alarms', 'firstRaisedAt'),
  async read({ reads, slowReads }, { from, to }, add) {
    const rows = await slowReads.all(
      reads
        .selectFrom('alarms')
        .innerJoin('site_slots', 'site_slots.siteId', 'alarms.siteId')
        .select(['slot', 'type', 'level', 'status', 'active'])
        .select(['firstRaisedAt as at', 'acknowledgedAt', 'clearedAt'])
        .where('firstRaisedAt', '>=', from)
        .where('firstRaisedAt', '<', to)
        .where('deletedAt', 'is', null),
    );
    for (const { slot, type, level, status, active, at, acknowledgedAt, clearedAt } of rows) {
      const count = (measure: Parameters<typeof this.grid.cell>[0], amount = 1) =>
        add(slot, this.grid.cell(measure, type, level), Math.max(0, Math.round(amount)), at);
      count('alarms');
      if (status === 'lifted') count('lifted');
      if (acknowledgedAt !== null) {
        count('acknowledged');
        count('acknowledgeMs', acknowledgedAt - at);
      }
      if (!active) {
        count('repaired');
        count('repairMs', (clearedAt ?? at) - at);
      }
    }
  },
};

const availability: Series<'availability'> = {
  grid: new Grid('availability', {
    cause: [...membersOf('cause', outages.fields.cause.options), { key: '', label: text('', '') }],
  }),
  earliest: earliestOf('service_spans', 'startedAt'),
  async read({ reads, slowReads }, { from, to, now }, add) {
    const end = Math.min(to, now);
    const overlapMs = sql<number>`case when "startedAt" >= ${end} or "endedAt" <= "startedAt" then 0 else
      case when "endedAt" < ${end} then "endedAt" else ${end} end
      - case when "startedAt" > ${from} then "startedAt" else ${from} end end`;
    const down = reads
      .selectFrom('outages')
      .innerJoin('site_slots', 'site_slots.siteId', 'outages.siteId')
      .select(['slot', 'cause', 'startedAt', overlapMs.as('downMs')])
      .where(sql`"startedAt" + 0`, '<', to)
      .where('deletedAt', 'is', null);
    const [watched, lost] = await Promise.all([
      slowReads.all(
        reads
          .selectFrom('service_spans')
          .select([
            sql<number>`(select slot from site_slots where "siteId" = service_spans."siteId")`.as(
              'slot',
            ),
            sql<number>`sum(${overlapMs})`.as('watchedMs'),
          ])
          .where(sql`coalesce("endedAt", ${end})`, '>', from)
          .groupBy('service_spans.siteId'),
      ),
      // In two parts, so that the index on the end serves each.
      slowReads.all(down.where('endedAt', '>=', from).unionAll(down.where('endedAt', 'is', null))),
    ]);
    for (const { slot, watchedMs } of watched)
      add(slot, this.grid.cell('watchedMs'), watchedMs, from);
    for (const { slot, cause, startedAt, downMs } of lost) {
      add(slot, this.grid.cell('downMs', cause), Math.max(0, downMs), from);
      if (startedAt >= from) add(slot, this.grid.cell('outages', cause), 1, from);
    }
  },
};

const orders: Series<'orders'> = {
  grid: new Grid('orders', {
    type: membersOf('type', planFields.type.options),
    status: membersOf('status', ORDER_STATUSES),
  }),
  earliest: earliestOf('work_orders', 'createdAt'),
  beyond: (scope) => (isWholeEstate(scope) ? undefined : isCrew(scope.accountId)),
  async read({ reads, slowReads }, { from, to, only }, add) {
    const rows = await slowReads.all(
      reads
        .selectFrom('work_orders')
        .innerJoin('site_slots', 'site_slots.siteId', 'work_orders.siteId')
        .select(['slot', 'type', 'status', 'createdAt as at', 'completedAt', 'endsAt'])
        .where('createdAt', '>=', from)
        .where('createdAt', '<', to)
        .where('deletedAt', 'is', null)
        .where(only),
    );
    for (const { slot, type, status, at, completedAt, endsAt } of rows) {
      const count = (measure: Parameters<typeof this.grid.cell>[0], amount = 1) =>
        add(slot, this.grid.cell(measure, type, status), Math.max(0, amount), at);
      count('orders');
      if (status === 'cancelled') count('cancelled');
      if (completedAt === null) continue;
      count('completed');
      count('completionMs', completedAt - at);
      if (completedAt > endsAt) count('late');
    }
  },
};

const energy: Series<'energy'> = {
  grid: new Grid('energy'),
  async earliest(core) {
    const day = await earliestOf<string>('energy_days', 'day')(core);
    return day === null ? null : zoneNamed(core.config.timeZone).startOf(day);
  },
  wholeDays: true,
  async read({ reads, slowReads, config }, { from }, add) {
    const rows = await slowReads.all(
      reads
        .selectFrom('energy_days')
        .innerJoin('site_slots', 'site_slots.siteId', 'energy_days.siteId')
        .select(['slot', 'wh'])
        .where('day', '=', dateAt(zoneNamed(config.timeZone), from)),
    );
    for (const { slot, wh } of rows) add(slot, this.grid.cell('wh'), wh, from);
  },
};

export const SERIES = { openings, availability, alarms, orders, energy } as Record<
  SectionName,
  Series
>;
