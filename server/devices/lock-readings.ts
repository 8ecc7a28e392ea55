import type { LockEvent, Status } from '../../drivers/lock/messages.ts';
import { bulkWriter } from '../db/bulk-write.ts';
import { bit } from '../db/column-types.ts';
import type { Tables } from '../db/tables.ts';
import { WriteCache } from '../db/write-cache.ts';
import type { Tx } from '../db/write-queue.ts';
import { CLOCK_TOLERANCE_MS } from './lock-clock.ts';
import { isAfter, type Place } from './lock-states.ts';

type StoredReadings = Tables['lock_readings'];

export const parametersOf = (
  status: Pick<Status, 'parameters' | 'parametersRefused' | 'parametersCause'>,
) => ({
  parametersVersion: status.parameters ?? null,
  parametersRefused: status.parametersRefused ?? null,
  parametersCause: status.parametersCause ?? null,
});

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
  airConditioner: null,
  meter: null,
  switch: null,
  di: null,
  do: null,
  runningS: null,
  heartbeatS: null,
  firmware: null,
  clockSkewS: null,
  clockWrong: null,
  timeTrusted: null,
  listVersion: null,
  kid: null,
  lockedDown: null,
  lockdownOrder: null,
  ioVersion: null,
  ...parametersOf({}),
  asOf: '{}',
} as const;

const CONDITIONS = ['flood', 'smoke', 'box', 'power', 'temperatureStatus'] as const;
type Condition = (typeof CONDITIONS)[number];

/** The condition that each alarm sets, and its values when raised and when cleared. */
const ALARMS = new Map<string, [Condition, raised: string | 1, cleared: string | 0]>([
  ['flood', ['flood', 1, 0]],
  ['smoke', ['smoke', 1, 0]],
  ['box-open', ['box', 'open', 'closed']],
  ['power-lost', ['power', 'off', 'on']],
  ['high-temperature', ['temperatureStatus', 'high', 'normal']],
  ['low-temperature', ['temperatureStatus', 'low', 'normal']],
]);

const placesOf = (stored: StoredReadings): Partial<Record<Condition, Place>> =>
  JSON.parse(stored.asOf);

const flag = (value: boolean | null | undefined) =>
  typeof value === 'boolean' ? bit(value) : null;
export const channelsOf = (values: boolean[] | null | undefined) =>
  values?.map(bit).join('') || null;

/**
 * A measurement that the status leaves out becomes unknown. A condition stays as it was, because a
 * lock may report those by alarm alone, and its next heartbeat must not clear a flood.
 */
export function takeReadings(
  stored: StoredReadings,
  status: Status,
  receivedAt: number,
  /** Null for a status that was carried, and so is of unknown age. */
  skewMs: number | null,
) {
  const taken: Omit<StoredReadings, 'lockId' | 'asOf'> = {
    readingsAt: receivedAt,
    battery: status.battery ?? null,
    temperature: status.temperature ?? null,
    humidity: status.humidity ?? null,
    builtInPower: status.builtInPower ?? null,
    dualPower: status.dualPower ?? null,
    fan: status.fan ?? null,
    airConditioner: status.airConditioner ?? null,
    meter: status.meter ?? null,
    switch: status.switch ?? null,
    di: channelsOf(status.di),
    do: channelsOf(status.do),
    runningS: status.runningS ?? null,
    heartbeatS: status.heartbeatS ?? null,
    firmware: status.firmware ?? null,
    clockSkewS: skewMs === null ? null : Math.round(skewMs / 1000),
    clockWrong: skewMs === null ? null : bit(Math.abs(skewMs) > CLOCK_TOLERANCE_MS),
    timeTrusted: flag(status.timeTrusted),
    listVersion: status.blocklist ?? null,
    kid: status.kid ?? null,
    lockedDown: flag(status.lockdown),
    lockdownOrder: status.lockdownOrder ?? null,
    ioVersion: status.io ?? null,
    ...parametersOf(status),

    temperatureStatus: status.temperatureStatus ?? stored.temperatureStatus,
    flood: flag(status.flood) ?? stored.flood,
    smoke: flag(status.smoke) ?? stored.smoke,
    box: status.box ?? stored.box,
    power: status.power ?? stored.power,
  };
  Object.assign(stored, taken);

  // Only what the status reports is spared from the backlog of alarms that follows it.
  if (!status.epoch || typeof status.lastSeq !== 'number') return;
  const places = placesOf(stored);
  for (const condition of CONDITIONS) {
    if ((status[condition] ?? null) !== null) places[condition] = [status.epoch, status.lastSeq];
  }
  stored.asOf = JSON.stringify(places);
}

/** Changes nothing if something newer is known of the alarm's condition. */
export function takeAlarm(stored: StoredReadings, event: Extract<LockEvent, { type: 'alarm' }>) {
  const [condition, raised, cleared] = ALARMS.get(event.alarm) ?? [];
  const places = placesOf(stored);
  if (!condition || !isAfter(event, places[condition] ?? [0, 0])) return;
  places[condition] = [event.epoch, event.seq];
  Object.assign(stored, {
    [condition]: event.active ? raised : cleared,
    asOf: JSON.stringify(places),
  });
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

  async clear(tx: Tx, lockId: string) {
    await tx.db.deleteFrom('lock_readings').where('lockId', '=', lockId).execute();
    this.cache.forget(lockId);
  }
}
