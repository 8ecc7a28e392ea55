import type { AlarmType, Level } from '../contract/alarms.ts';
import type { Bit, Owned, Synced, Time } from './column-types.ts';

export interface AlarmTables {
  alarms: Synced & {
    /** Its device, type and qualifier. Of the alarms of one key, only the newest is `latest`. */
    key: string;
    latest: Bit;
    deviceId: string;
    deviceKind:
      | 'lock'
      | 'gateway'
      | 'controller'
      | 'camera'
      | 'bus'
      | 'broker'
      | 'edge'
      | 'appliance';
    deviceNo: string;
    siteId: string;
    type: AlarmType;
    level: Level;
    detail: string | null;
    detailEn: string | null;
    value: number | null;
    unit: string | null;
    battery: number | null;
    recordId: string | null;

    active: Bit;
    count: number;
    /** It was raised by a status, and the event that says the same is still to come. */
    eventOwed: Bit;
    firstRaisedAt: Time;
    raisedAt: Time;
    clearedAt: Time | null;
    /** When the appliance last learnt that it was raised or cleared. The three above are the device's times. */
    changedAt: Time;
    /** How often it has been raised since `raisesSince`. */
    raises: number;
    raisesSince: Time;
    flapsUntil: Time | null;

    status: 'pending' | 'accessed' | 'transferred' | 'repairing' | 'lifted';
    acknowledgedAt: Time | null;
    acknowledgerId: string | null;
    processedAt: Time | null;
    processorId: string | null;
    opinion: string | null;
    liftedAt: Time | null;
    shelvedUntil: Time | null;
    shelveReason: string | null;
    orderId: string | null;
    /** Null once its order is over. */
    orderStage: 'transferred' | 'repairing' | null;

    quiet: 'shelved' | 'maintenance' | 'root' | 'visit' | null;
    rootId: string | null;
    /** What its last notice said. */
    told: 'raised' | 'cleared' | null;
    notifiedAt: Time | null;
    escalation: number;
    escalatesAt: Time | null;
    /** When it must next be looked at. */
    dueAt: Time | null;
  };

  /** What is known of a condition beside its alarm. */
  alarm_conditions: {
    key: string;
    deviceId: string;
    /** The newest of its lock's events that it reflects. */
    epoch: number;
    seq: number;
    /** While it waits out its delay: the signal, as JSON, and when that becomes an alarm. */
    pending: string | null;
    dueAt: Time | null;
  };

  alarm_types: Owned & {
    level: Level;
    delayS: number;
    escalateMin: number;
    liftsItself: Bit;
    enabled: Bit;
  };

  alarm_rules: Owned & {
    name: string;
    point: string;
    comparison: 'above' | 'below';
    limit: number;
    hysteresis: number;
    delayS: number;
    level: Level;
    profile: string | null;
    controllerId: string | null;
    siteId: string | null;
    districtId: string | null;
    enabled: Bit;
    remark: string | null;
  };

  maintenance_windows: Owned & {
    name: string;
    siteId: string | null;
    districtId: string | null;
    startsAt: Time;
    endsAt: Time;
    tellsIntrusions: Bit;
    remark: string | null;
  };
}
