import type { BlocklistEntry } from '../../drivers/lock/instructions.ts';
import type { LockEvent, RecordedEvent } from '../../drivers/lock/messages.ts';
import type { AlarmType, Level, Notice } from '../contract/alarms.ts';
import type { RolloutState, UpgradeCause, UpgradeState } from '../contract/firmware.ts';
import type { Channels } from '../contract/io.ts';
import type { Outline } from '../contract/map.ts';
import type { Action, Cause, SETTINGS_NOUNS } from '../contract/resources/operations.ts';
import type { Text } from '../contract/text.ts';
import type { VideoCause } from '../contract/video.ts';

interface AboutLock {
  lockId: string;
  deviceNo: string;
  siteId: string;
}

interface AboutGateway {
  gatewayId: string;
  deviceNo: string;
  siteId: string;
}

export interface AboutController {
  controllerId: string;
  deviceNo: string;
  siteId: string;
}

interface AboutCamera {
  cameraId: string;
  deviceNo: string;
  siteId: string;
}

export type OfflineCause = 'link' | 'broker' | 'gateway' | 'overslept' | 'appliance';

interface Lost {
  cause: OfflineCause;
  lastHeardAt: number | null;
}

/** What brought an event that its lock did not send itself. */
export interface Carrier {
  kind: 'gateway' | 'key' | 'phone';
  deviceNo?: string;
}

interface Unlock extends AboutLock {
  id: string;
  reason: string;
  method: 'remote' | 'scan';
  taskId?: string;
  override?: true;
  photoHash?: string;
}

interface AlarmChange {
  id: string;
  deviceId: string;
  deviceNo: string;
  siteId: string;
  type: AlarmType;
  level: Level;
  count: number;
  happenedAt: number;
}

interface RolloutChange {
  id: string;
  revision: number;
  status: RolloutState;
  stage: number;
}

export interface BeforeAndAfter {
  before?: Record<string, unknown>;
  after?: Record<string, unknown>;
}

interface RowChange extends BeforeAndAfter {
  resource: string;
  id: string;
  revision: number;
  /** One of more rows than the operation log spells out. */
  ofMany?: true;
  /** The step of a workflow that made this edit. */
  step?: Action;
  /** It was done at another node, and only takes effect here. */
  synced?: true;
  /** At a centre: an edge did it first. */
  pleaded?: true;
}

/** What can happen to an account without an edit of its fields. Each is `account.<name>`. */
export const ACCOUNT_EVENTS = [
  'signed-in',
  'signed-out',
  'password-changed',
  'password-reset',
  'reset-requested',
  'email-activated',
  'totp-enabled',
  'totp-disabled',
  'recovery-codes-issued',
  'recovery-code-used',
  'photo-changed',
  'erased',
] as const satisfies Action[];

export type AccountEvent = (typeof ACCOUNT_EVENTS)[number];

/** `call` names the route or the command, where there is more than one way to do the thing. */
type AccountEntries = Record<
  `account.${AccountEvent}`,
  { accountId: string; call?: string; synced?: true }
>;

/** Each type of entry and its body. A body carries what changed, and never a secret. */
export interface EntryBodies extends AccountEntries {
  'appliance.started': { version: string };
  'appliance.key-adopted': { kid: string; publicKey: string };
  /** The first entry of a new stream. `follows` is the end of the journal in the backup. */
  'appliance.restored': {
    backupAt: number;
    lostUntil: number;
    follows?: { stream: string; position: number; hash: string };
  };
  'retention.applied': Partial<
    Record<'records' | 'entries' | 'alarms' | 'orders' | 'media', number>
  >;
  'upkeep.handled': {
    deed:
      | 'backed-up'
      | 'backup-downloaded'
      | 'clock-confirmed'
      | 'restore-reviewed'
      | 'support-bundle';
    file?: string;
  };

  'row.created': RowChange;
  'row.updated': RowChange;
  'row.deleted': RowChange;

  /** These only sum up. Each row that an import writes has its own entry. */
  'rows.imported': { resource: string; created: number; updated: number };
  'rows.exported': { resource: string; rows: number };
  'district.boundary-changed': { id: string; revision: number; outline: Outline | null };

  'settings.changed': BeforeAndAfter & { section: keyof typeof SETTINGS_NOUNS };
  'mail.tested': Record<string, never>;
  /** Something that was asked for and not done. */
  refused: { action: Action; cause: Cause; call?: string; resource?: string; id?: string };

  'lock.online': AboutLock;
  'lock.offline': AboutLock & Lost;
  'gateway.online': AboutGateway;
  'gateway.offline': AboutGateway & Lost;
  'device.secret-issued': { resource: string; id: string };
  'io.configured': { resource: string; id: string; version: number; channels: Channels };
  /** What a version holds. Each device that is given it has an entry of its own. */
  'parameters.issued': { version: number; configurationId: string | null; settings: object | null };
  'parameters.ordered': {
    resource: string;
    id: string;
    version: number;
    /** Null is none. */
    configurationId: string | null;
    formerId: string | null;
  };
  'lock.secret-issued': Omit<AboutLock, 'siteId'> & { siteId: string | null };
  /** Whatever grants the old lock's door is to grant the new one's. */
  'lock.replaced': AboutLock & { byLockId: string };
  'lock.event': AboutLock & {
    event: RecordedEvent;
    /** Present when the lock's clock was wrong: when the event really happened. */
    correctedTs?: number;
    /** Present when the lock has since restarted its numbering. */
    epochEnded?: true;
    /** Present when the door opened while the lock was last known to be unlocked. */
    boltDrawn?: true;
    via?: Carrier;
  };
  /** A lock that keeps no log was found in another state than it was left in. Its events go on in `epoch`. */
  'lock.changed-unseen': AboutLock & { epoch: number; bolt?: string; door?: string };
  'broker.password-changed': { id: string };
  /** A well-formed event whose number could not be accepted. */
  'lock.event-set-aside': AboutLock & { event: LockEvent; cause: string };

  'controller.online': AboutController;
  'controller.offline': AboutController & Lost & { fault?: string };
  'controller.restarted': AboutController;
  'controller.trap': AboutController & {
    oid: string;
    name?: Text;
    inform: boolean;
    varbinds: { oid: string; value: string }[];
  };
  /** These two are stored before anything is sent. A `refused` follows if the device does not confirm. */
  'controller.set': AboutController & {
    points: { point: string; label: Text; before: number | null; after: number }[];
  };
  'relay.switched': AboutController & {
    relayId: string;
    doNo: number;
    action: string;
    pulseS?: number;
  };
  'fingerprint.changed': {
    id: string;
    accountId: string;
    controllerId: string;
    slot: number;
    state: 'enrolling' | 'enrolled' | 'failed' | 'erasing' | 'erased';
  };

  'camera.online': AboutCamera;
  'camera.offline': AboutCamera & Lost;
  /** What keeps a camera that is online from giving video, or null once nothing does. */
  'camera.checked': AboutCamera & { fault: VideoCause | null };
  /** A camera that is tested before it is saved has no id. */
  'camera.used': { id: string | null; deed: 'previewed' | 'captured' | 'recorded' | 'tested' };
  'media.stored': {
    id: string;
    cameraId: string;
    siteId: string;
    kind: string;
    trigger: string;
    recordId: string | null;
    alarmId: string | null;
    /** SHA-256 of the file. */
    digest: string | null;
  };
  /** Their files are gone. */
  'media.removed': { ids: string[] };

  'upgrade.changed': {
    id: string;
    rolloutId: string;
    kind: 'lock' | 'gateway' | 'controller' | 'equipment';
    deviceId: string;
    deviceNo: string;
    siteId: string;
    status: UpgradeState;
    cause: UpgradeCause | null;
    /** The device has since told why it failed. */
    corrected?: true;
  };
  'rollout.advanced': RolloutChange;
  /** `rows` is how many of its devices the deed was about. */
  'rollout.steered': RolloutChange & {
    deed: 'paused' | 'resumed' | 'cancelled' | 'retried' | 'halted';
    rows?: number;
  };
  'package.recycled': { id: string; revision: number; deed: 'restored' | 'purged' };
  'configuration.generated': {
    resource: string;
    id: string;
    centre: string | null;
    replacedSecret: boolean;
  };

  'alarm.raised': AlarmChange;
  'alarm.cleared': AlarmChange;
  'alarm.notice': Notice;
  'alarm.handled': {
    id: string;
    siteId: string;
    deed: 'acknowledged' | 'processed' | 'lifted' | 'shelved' | 'unshelved';
    opinion?: string;
    minutes?: number;
    reason?: string;
  };

  'finding.checked': { id: string; note: string };
  'statistics.exported': Record<string, never>;

  'channel.tested': { id: string };
  'deliveries.retried': { rows: number };

  'command.requested': Unlock;
  'command.reviewed': { id: string; lockId: string; approved: boolean };
  'command.sent': Unlock & { expiresAt: number };
  'command.unanswered': { id: string };

  /** An attempt that the appliance refused. Those that a lock refuses are its events. */
  'access.refused': AboutLock & {
    id: string;
    userId: string;
    method: string;
    cause: string;
    taskId?: string;
  };
  'opening.flagged': AboutLock & { recordId: string; type: string; cause: string | null };
  /** A key or phone opened during a lockdown, as its holder's role may. */
  'opening.overrode': AboutLock & { recordId: string };
  'passes.issued': {
    userId: string;
    keyId: string | null;
    holder: string;
    passes: { id: string; taskId: string; notAfter: number; lockSet: string; overrides?: number }[];
  };
  'revocation.made': { id: string; cause: string; entry: BlocklistEntry };
  'audit.exported': { siteId: string; from: number; to: number; digest: string };
  'sync.handled': {
    deed:
      | 'token-issued'
      | 'token-revoked'
      | 'handed-over'
      | 'request-withdrawn'
      | 'rows-retried'
      | 'clashes-kept';
    edgeId?: string;
    rows?: number;
  };
  'sync.resending': { what: 'present' | 'everything' };
  'chain.checked': { entries: number; intact: boolean };
}

export type EntryType = keyof EntryBodies;

/** Raised when a body changes in a way that an older reader would get wrong. */
export const ENTRY_VERSION = 1;

/** The account behind an action, unless they were not signed in, and the address they acted from. */
export interface Actor {
  accountId?: string;
  address: string;
  /** At an edge: the centre's request that this carries out. It is not stored. */
  requestId?: string;
}

export type Entry<Type extends EntryType = EntryType> = {
  [T in Type]: {
    type: T;
    body: EntryBodies[T];
    /** Unix milliseconds; the time of appending unless given. */
    at?: number;
    /** Set when it is appended. */
    position?: number;
    actor?: Actor;
    /** Stored beside the chain, not in it, so that it can be erased. */
    personal?: Record<string, unknown>;
  };
}[Type];
