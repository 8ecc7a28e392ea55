import type { Kysely } from 'kysely';
import type { AccessTables } from './access-tables.ts';
import type { AdministrationTables } from './administration-tables.ts';
import type { AlarmTables } from './alarm-tables.ts';
import type { Bit, Time } from './column-types.ts';
import type { DialectTables } from './dialect-tables.ts';
import type { EquipmentTables } from './equipment-tables.ts';
import type { EstateTables } from './estate-tables.ts';
import type { IdentityTables } from './identity-tables.ts';
import type { InsightTables } from './insight-tables.ts';
import type { LinkTables } from './link-tables.ts';
import type { NotificationTables } from './notification-tables.ts';
import type { HeldParameters, ParameterTables } from './parameter-tables.ts';
import type { SyncTables } from './sync-tables.ts';
import type { UpdateTables } from './update-tables.ts';
import type { VideoTables } from './video-tables.ts';
import type { WorkTables } from './work-tables.ts';

export interface Tables
  extends EstateTables,
    LinkTables,
    ParameterTables,
    DialectTables,
    AccessTables,
    EquipmentTables,
    AlarmTables,
    WorkTables,
    VideoTables,
    UpdateTables,
    InsightTables,
    SyncTables,
    IdentityTables,
    NotificationTables,
    AdministrationTables {
  settings: { key: string; value: string };

  journal_streams: {
    id: string;
    headPosition: number;
    headHash: string;
    /** At a centre, the edge that sent it. */
    edgeId: string | null;
    /** The entry before its first, where it does not begin at 1. */
    basePosition: number | null;
    baseHash: string | null;
  };
  journal: {
    stream: string;
    position: number;
    at: Time;
    type: string;
    version: number;
    actorId: string | null;
    body: string;
    personal: string | null;
    personalHash: string | null;
    hash: string;
  };

  /** Kept apart from the readings because every event writes it, and a narrow row is cheaper. */
  lock_states: {
    lockId: string;
    online: Bit;
    lockState: string;
    doorState: string;
    stateAt: Time | null;
    /** When the appliance learnt that the door is open. */
    doorOpenSince: Time | null;
    /** The newest event that bolt and door reflect. */
    stateEpoch: number;
    stateSeq: number;
    lastSeenAt: Time | null;
    /** While it sleeps: when it will count as offline if it has not called. */
    sleepsUntil: Time | null;
    missingEvents: number;
    setAsideCount: number;
    /** Its latest event came under a number that was already used. */
    numbersReused: Bit;
  };
  lock_readings: HeldParameters & {
    lockId: string;
    readingsAt: Time | null;
    battery: number | null;
    temperature: number | null;
    temperatureStatus: string | null;
    humidity: number | null;
    flood: Bit | null;
    smoke: Bit | null;
    box: string | null;
    power: string | null;
    builtInPower: string | null;
    dualPower: string | null;
    fan: string | null;
    airConditioner: string | null;
    meter: number | null;
    switch: string | null;
    /** One character, 0 or 1, for each channel. */
    di: string | null;
    do: string | null;
    runningS: number | null;
    heartbeatS: number | null;
    firmware: string | null;
    clockSkewS: number | null;
    clockWrong: Bit | null;
    timeTrusted: Bit | null;
    listVersion: number | null;
    /** The appliance's key that it trusts. */
    kid: string | null;
    lockedDown: Bit | null;
    lockdownOrder: number | null;
    ioVersion: number | null;
    /** JSON: for each condition that alarms set, the [epoch, seq] that its value reflects. */
    asOf: string;
  };
  event_ledgers: EpochDocument;
  event_gaps: {
    id: string;
    lockId: string;
    epoch: number;
    fromSeq: number;
    toSeq: number;
    lost: Bit;
    noticedAt: Time;
  };
  set_aside_messages: {
    id: string;
    /** A lock's or a gateway's. */
    deviceId: string;
    siteId: string;
    /** Its place among all the messages ever set aside from this device, from 1. */
    number: number;
    receivedAt: Time;
    cause: string;
    fields: string | null;
    topic: string;
    payload: string;
  };

  commands: {
    id: string;
    nodeId: string;
    revision: number;
    lockId: string;
    siteId: string;
    userId: string;
    reason: string;
    admitted: string | null;
    method: 'remote' | 'scan';
    taskId: string | null;
    override: Bit;
    /** Of the face photo, which is among the images. */
    photoHash: string | null;
    approverId: string | null;
    status:
      | 'awaiting-approval'
      | 'declined'
      | 'lapsed'
      | 'sent'
      | 'confirmed'
      | 'refused'
      | 'unconfirmed';
    refusal: string | null;
    sentAt: Time;
    answeredAt: Time | null;
    deletedAt: Time | null;
  };
  opening_trails: EpochDocument;
  open_records: {
    id: string;
    nodeId: string;
    revision: number;
    lockId: string;
    siteId: string;
    epoch: number;
    openSeq: number;
    closeSeq: number | null;
    type: string;
    method: string | null;
    keyNo: string | null;
    commandId: string | null;
    userId: string | null;
    keyId: string | null;
    taskId: string | null;
    override: Bit;
    /** Why its opener had no right. */
    cause: string | null;
    status: string;
    illegal: Bit;
    incomplete: Bit;
    clockWrong: Bit;
    openedAt: Time;
    closedAt: Time | null;
    deviceOpenedAt: Time;
    deviceClosedAt: Time | null;
    doorOpenedAt: Time | null;
    doorClosedAt: Time | null;
    receivedAt: Time;
    deletedAt: Time | null;
  };
}

/** A JSON document about one numbering epoch of one lock. `key` is `<lock id>/<epoch>`. */
interface EpochDocument {
  key: string;
  document: string;
}

export type Db = Kysely<Tables>;

/** For code that takes its table and column names from a declaration. */
export type AnyTables = Record<string, Record<string, unknown>>;
export const untyped = (db: Db) => db as unknown as Kysely<AnyTables>;
