import { sql } from 'kysely';
import { energyDays } from '../contract/resources/energy.ts';
import type { Core } from '../core.ts';
import { bulkWriter } from '../db/bulk-write.ts';
import { bit } from '../db/column-types.ts';
import { anyOf, isOneOf, jsonNumber } from '../db/expressions.ts';
import type { Tables } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { siteInScope } from '../identity/scope.ts';
import { namesOneOf } from '../resources/matching.ts';
import type { ResourceStore } from '../resources/store.ts';
import { PLACE_FILTERS, placeFilters } from '../sites/district-tree.ts';
import { inParts } from '../system/pacing.ts';
import { zoneNamed } from '../system/zone.ts';
import { dateAt, daysBetween, HOUR_MS } from './days.ts';
import type { RollupKeeper } from './rollups/keeper.ts';

/** No site draws this much, so a larger step is another meter or a misreading. */
const MAX_WATTS = 2_000_000;
/** Sharing a longer silence between days is a guess. */
const LONGEST_EXACT_MS = 2 * HOUR_MS;
/** More than this, or less than nothing, means that the appliance's clock was wrong. */
const LONGEST_SILENCE_MS = 400 * 24 * HOUR_MS;
const METERS_PER_COMMIT = 200;
const IDS_PER_QUERY = 2000;

export interface MeterReading {
  deviceId: string;
  siteId: string;
  at: number;
  /** The meter's running total. */
  kWh: number;
}

type Mark = Tables['meter_marks'];
type EnergyRow = Tables['energy_days'];

const writeMarks = bulkWriter('meter_marks', { key: 'deviceId', update: ['at', 'wh'] });
const writeDays = bulkWriter('energy_days', { key: 'id', update: ['wh', 'estimated'] });

/** Turns the running totals of meters into each day's use. */
export class Energy {
  constructor(
    private readonly core: Core,
    private readonly keeper: RollupKeeper,
  ) {}

  /** Counts what each meter last showed, so that polls and heartbeats pay nothing for it. */
  async sample() {
    const { reads, slowReads, writes } = this.core;
    const energy = jsonNumber('readings', 'energy');
    const meters = reads
      .selectFrom('controllers')
      .innerJoin('controller_states', 'controllerId', 'id')
      .select(['id as deviceId', 'siteId', 'lastSeenAt as at', energy.as('kWh')])
      .where('deletedAt', 'is', null)
      .unionAll(
        reads
          .selectFrom('locks')
          .innerJoin('lock_readings', 'lockId', 'id')
          .select([
            'id as deviceId',
            sql<string>`"siteId"`.as('siteId'),
            'readingsAt as at',
            'meter as kWh',
          ])
          .where('deletedAt', 'is', null),
      );
    const readings = await slowReads.all(
      reads
        .selectFrom(meters.as('meters'))
        .leftJoin('meter_marks as mark', 'mark.deviceId', 'meters.deviceId')
        .selectAll('meters')
        .$castTo<MeterReading>()
        .where('kWh', 'is not', null)
        .where('meters.at', '!=', sql<number>`coalesce(mark.at, 0)`),
    );
    for (const part of inParts(readings, METERS_PER_COMMIT))
      await writes.run((tx) => this.note(tx, part));
  }

  /** Each meter's readings come oldest first. */
  async note(tx: Tx, readings: MeterReading[]) {
    const { db } = tx;
    const now = this.core.clock.now();
    const stored = await db
      .selectFrom('meter_marks')
      .selectAll()
      .where(isOneOf('deviceId', [...new Set(readings.map(({ deviceId }) => deviceId))]))
      .execute();
    const marks = new Map(stored.map((mark) => [mark.deviceId, mark]));
    const days = new Map<string, EnergyRow>();
    const merge = (row: EnergyRow) => {
      const { wh = 0, estimated = 0 } = days.get(row.id) ?? {};
      days.set(row.id, { ...row, wh: wh + row.wh, estimated: estimated || row.estimated });
    };
    for (const { deviceId, siteId, at, kWh } of readings) {
      const [last, mark] = [marks.get(deviceId), { deviceId, at, wh: Math.round(kWh * 1000) }];
      // A meter that is starting up shows zero.
      if (last && (kWh <= 0 || (at <= last.at && last.at <= now))) continue;
      marks.set(deviceId, mark);
      if (last) for (const row of this.shareOut(siteId, last, mark)) merge(row);
    }
    for (const ids of inParts([...days.keys()], IDS_PER_QUERY))
      for (const row of await db
        .selectFrom('energy_days')
        .selectAll()
        .where('id', 'in', ids)
        .execute())
        merge(row);
    await writeMarks(db, [...marks.values()]);
    await writeDays(db, [...days.values()]);
    await this.keeper.forget(
      tx,
      'energy',
      [...days.values()].map(({ day }) => zoneNamed(this.core.config.timeZone).startOf(day)),
    );
    this.core.changes.changed(tx, energyDays.name, days.keys());
  }

  /** Evenly over the time between two readings, and in whole watt-hours that add up to their difference. */
  private shareOut(siteId: string, last: Mark, { deviceId, at, wh }: Mark): EnergyRow[] {
    const [usedWh, spanMs] = [wh - last.wh, at - last.at];
    if (spanMs <= 0 || spanMs > LONGEST_SILENCE_MS) return [];
    if (usedWh < 0 || usedWh > (MAX_WATTS * Math.max(spanMs, 60_000)) / HOUR_MS) return [];
    const zone = zoneNamed(this.core.config.timeZone);
    const days = daysBetween(zone, dateAt(zone, last.at), dateAt(zone, at - 1));
    const usedBy = (time: number) =>
      Math.round(usedWh * Math.min(1, Math.max(0, (time - last.at) / spanMs)));
    return days.map(({ day, from, to }) => ({
      ...{ id: `${deviceId}.${siteId}.${day}`, deviceId, siteId, day },
      wh: usedBy(to) - usedBy(from),
      estimated: bit(days.length > 1 && spanMs > LONGEST_EXACT_MS),
    }));
  }
}

export function energyStore({ config }: Core): ResourceStore {
  return {
    resource: energyDays,
    table: 'energy_days',
    local: true,
    history: 'day',
    joins: [
      ['sites', 'sites.id', 'energy_days.siteId'],
      ['districts', 'districts.id', 'sites.districtId'],
      ['controllers', 'controllers.id', 'energy_days.deviceId'],
      ['locks', 'locks.id', 'energy_days.deviceId'],
    ],
    columns: {
      ...PLACE_FILTERS,
      device: sql`coalesce(controllers."deviceNo", locks."deviceNo")`,
      controllerNo: 'controllers.deviceNo',
      lockNo: 'locks.deviceNo',
      siteName: 'sites.name',
      districtId: 'sites.districtId',
      districtName: 'districts.name',
      at: 'energy_days.day',
      kWh: sql`energy_days.wh / 1000.0`,
    },
    filters: {
      ...placeFilters('energy_days'),
      // The nearest midnight, since a browser in another zone gives its own.
      at: (time, operator) =>
        sql`energy_days.day ${sql.raw(operator)} ${dateAt(zoneNamed(config.timeZone), Date.parse(time) + 12 * HOUR_MS)}`,
    },
    search: (matches) =>
      anyOf([
        namesOneOf('energy_days.siteId', 'sites', matches('siteName')),
        namesOneOf('energy_days.deviceId', 'controllers', matches('controllerNo')),
        namesOneOf('energy_days.deviceId', 'locks', matches('lockNo')),
      ]),
    inScope: (scope) => siteInScope(scope, 'energy_days.siteId'),
  };
}
