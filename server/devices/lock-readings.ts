import type { LockEvent, Status } from '../../drivers/lock/messages.ts';
import { bulkWriter } from '../db/bulk-write.ts';
import { bit, type Tables } from '../db/tables.ts';
import { WriteCache } from '../db/write-cache.ts';
import type { Tx } from '../db/write-queue.ts';
import { CLOCK_TOLERANCE_MS } from './lock-clock.ts';

type StoredReadings = Tables['lock_readings'];

const UNKNOWN = {
  readingsAt: null,
  battery: null,
  temperature: null,
  temperatureStatus: null,
  humidity: null,
  flood: null,
  smoke: null,
  box: null,
  power: null,
  builtInPower: null,
  dualPower: null,
  fan: null,
  meter: null,
  switch: null,
  di: null,
  do: null,
  runningS: null,
  heartbeatS: null,
  firmware: null,
  clockSkewS: null,
  clockWrong: null,
} as const;

/** The reading that each alarm sets, when raised and when cleared. */
const ALARM_READINGS = new Map<string, (active: boolean) => Partial<StoredReadings>>([
  ['flood', (active) => ({ flood: bit(active) })],
  ['smoke', (active) => ({ smoke: bit(active) })],
  ['box-open', (active) => ({ box: active ? 'open' : 'closed' })],
  ['power-lost', (active) => ({ power: active ? 'off' : 'on' })],
  ['high-temperature', (active) => ({ temperatureStatus: active ? 'high' : 'normal' })],
  ['low-temperature', (active) => ({ temperatureStatus: active ? 'low' : 'normal' })],
]);

const flag = (value: boolean | null | undefined) =>
  typeof value === 'boolean' ? bit(value) : null;
const channels = (values: boolean[] | null | undefined) => values?.map(bit).join('') || null;

/**
 * A measurement that the status leaves out becomes unknown. A condition stays as it was, because a
 * lock may report those by alarm alone, and its next heartbeat must not clear a flood.
 */
export function takeReadings(
  stored: StoredReadings,
  status: Status,
  receivedAt: number,
  skewMs: number,
) {
  const taken: Omit<StoredReadings, 'lockId'> = {
    readingsAt: receivedAt,
    battery: status.battery ?? null,
    temperature: status.temperature ?? null,
    humidity: status.humidity ?? null,
    builtInPower: status.builtInPower ?? null,
    dualPower: status.dualPower ?? null,
    fan: status.fan ?? null,
    meter: status.meter ?? null,
    switch: status.switch ?? null,
    di: channels(status.di),
    do: channels(status.do),
    runningS: status.runningS ?? null,
    heartbeatS: status.heartbeatS ?? null,
    firmware: status.firmware ?? null,
    clockSkewS: Math.round(skewMs / 1000),
    clockWrong: bit(Math.abs(skewMs) > CLOCK_TOLERANCE_MS),

    temperatureStatus: status.temperatureStatus ?? stored.temperatureStatus,
    flood: flag(status.flood) ?? stored.flood,
    smoke: flag(status.smoke) ?? stored.smoke,
    box: status.box ?? stored.box,
    power: status.power ?? stored.power,
  };
  Object.assign(stored, taken);
}

export function takeAlarm(stored: StoredReadings, event: Extract<LockEvent, { type: 'alarm' }>) {
  Object.assign(stored, ALARM_READINGS.get(event.alarm)?.(event.active));
}

/** The stored sensor readings of every lock. */
export class LockReadings {
  private readonly write = bulkWriter('lock_readings', {
    key: 'lockId',
    update: Object.keys(UNKNOWN) as (keyof typeof UNKNOWN)[],
  });

  private readonly cache = new WriteCache<StoredReadings>(async (db, ids) => {
    const all = new Map<string, StoredReadings>(
      ids.map((lockId) => [lockId, { lockId, ...UNKNOWN }]),
    );
    const stored = await db
      .selectFrom('lock_readings')
      .selectAll()
      .where('lockId', 'in', ids)
      .execute();
    for (const readings of stored) all.set(readings.lockId, readings);
    return all;
  });

  checkOut(tx: Tx, lockIds: Iterable<string>) {
    return this.cache.checkOut(tx, lockIds);
  }

  save(tx: Tx, readings: StoredReadings[]) {
    return this.write(tx.db, readings);
  }
}
