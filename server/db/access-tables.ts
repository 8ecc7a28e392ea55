import type { Generated } from 'kysely';
import type { Bit, Owned, Synced, Time } from './column-types.ts';

interface Terms {
  byScan: Bit;
  byKey: Bit;
  byBluetooth: Bit;
  startsAt: Time;
  endsAt: Time;
  hours: string | null;
  passHours: number;
  approverId: string | null;
}

/** `until` is when the grant ends or was superseded, so that an index can pass over old ones. */
type Member<Column extends string> = Record<Column | 'grantId', string> & { until: Time };

export interface AccessTables {
  keys: Owned & {
    deviceNo: string;
    coreNo: string | null;
    model: string | null;
    districtId: string | null;
    holderId: string | null;
    status: 'activated' | 'disabled' | 'lost';
    publicKey: string;
    remark: string | null;
    issuedAt: Time | null;
    syncedAt: Time | null;
    battery: number | null;
  };

  tasks: Owned &
    Terms & { name: string; endedAt: Time | null; remark: string | null; orderId: string | null };
  task_people: { taskId: string; userId: string };
  task_keys: { taskId: string; keyId: string };
  task_sites: { taskId: string; siteId: string };
  task_locks: { taskId: string; lockId: string };

  /** A task from one change to the next. Decisions read these, and never the task itself. */
  grants: Synced &
    Terms & {
      taskId: string;
      change: 'created' | 'edited' | 'followed' | 'completed' | 'ended';
      validFrom: Time;
      validTo: Time | null;
      peopleCount: number;
      keyCount: number;
    };
  grant_people: Member<'userId'>;
  grant_keys: Member<'keyId'>;
  grant_sites: Member<'siteId'>;
  grant_locks: Member<'lockId'>;

  /** What a field that bears on decisions was, up to the edit that made `revision`. */
  past_values: {
    subjectId: string;
    field: string;
    until: Time;
    revision: number;
    value: string | null;
  };

  /** A JSON list. The same locks are in pass after pass, so they are stored once. */
  lock_sets: { digest: string; lockIds: string };
  passes: {
    id: string;
    /** At a centre, the edge that issued it. */
    nodeId?: string | null;
    taskId: string;
    userId: string;
    /** Null for a phone's. */
    keyId: string | null;
    holder: string;
    lockSet: string;
    overrides: number | null;
    issuedAt: Time;
    notAfter: Time;
    revokedAt: Time | null;
    /** The version of the blocklist that first blocked it. */
    revokedIn: number | null;
    revokedFor: string | null;
  };
  revocations: Owned & {
    version: number;
    cause: string;
    keyId: string | null;
    userId: string | null;
    taskId: string | null;
    lockId: string | null;
    until: Time;
    /** JSON: the blocklist's entry, as locks get it. */
    entry: string;
  };
  exposures: { id: string; revocationId: string; lockId: string; exposedUntil: Time };

  lockdowns: Owned & {
    siteId: string | null;
    districtId: string | null;
    reason: string;
    overrideRoleId: string | null;
    liftedAt: Time | null;
    lifterId: string | null;
    liftNote: string | null;
  };
  /** Sites only join a lockdown, so that moving one to another district does not free it. */
  lockdown_sites: { lockdownId: string; siteId: string; since: Time };

  refusals: Synced & {
    at: Time;
    lockId: string;
    siteId: string;
    cause: string;
    method: string | null;
    userId: string | null;
    keyId: string | null;
    keyNo: string | null;
    taskId: string | null;
    decidedBy: 'lock' | 'appliance';
    receivedAt: Time;
  };
  explanations: Owned & { recordId: string; siteId: string; note: string };

  /** What the applicant typed is null once it has been erased. */
  applications: Owned & {
    number: string;
    name: string | null;
    phone: string | null;
    company: string | null;
    companyPhone: string | null;
    reason: string | null;
    siteId: string;
    lockId: string | null;
    roleId: string;
    startsAt: Time | null;
    expiresAt: Time;
    tokenHash: string | null;
    status: 'pending' | 'approved' | 'rejected';
    note: string | null;
    reviewerId: string | null;
    reviewedAt: Time | null;
    accountId: string | null;
    taskId: string | null;
    maySetPassword: Generated<Bit>;
  };
  attachments: {
    id: string;
    ownerId: string;
    name: string;
    type: string;
    size: number;
    content: Uint8Array;
  };
}
