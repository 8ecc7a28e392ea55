import { HOURLY_DAYS } from './equipment.ts';
import type { Fields, ValuesOf } from './fields.ts';
import { type Text, text } from './text.ts';

export const LEAST_PASSPHRASE = 12;

const whole = { kind: 'number', whole: true, input: 'optional' } as const;
const flag = (label: Text, initial?: boolean) =>
  ({ kind: 'flag', input: 'optional', initial, label }) as const;
const days = (label: Text, note: Text) =>
  ({ ...whole, range: [30, 36_500], label, note, hint: text('For ever', '永久保留') }) as const;
const secret = { kind: 'text', format: 'password', input: 'optional', secret: true } as const;

export const backupFields = {
  backupsOn: flag(text('Back up every day', '每天自动备份'), true),
  backupHour: {
    ...whole,
    range: [0, 23],
    initial: 2,
    label: text('At this hour', '备份时刻（点）'),
  },
  backupsKept: {
    ...whole,
    range: [1, 60],
    initial: 7,
    label: text('Daily backups to keep', '保留份数'),
  },
  backupFiles: flag(
    text('With pictures, clips, packages and the map', '包含图片、录像、安装包和地图'),
    true,
  ),
  passphrase: {
    ...secret,
    min: LEAST_PASSPHRASE,
    max: 200,
    label: text('Passphrase', '加密口令'),
  },
  removePassphrase: flag(text('Stop encrypting', '不再加密')),
} as const satisfies Fields;

export const retentionFields = {
  recordDays: days(
    text('Days to keep door records', '门禁记录（天）'),
    text('Openings, refusals, commands, passes and findings', '开关锁、拒绝、指令、凭证和异常发现'),
  ),
  journalDays: days(
    text('Days to keep the journal and operation log', '日志链和操作日志（天）'),
    text('What remains can still be verified', '保留的部分仍可校验'),
  ),
  alarmDays: days(
    text('Days to keep alarms', '告警（天）'),
    text('From when each was lifted', '自解除之日起算'),
  ),
  orderDays: days(
    text('Days to keep work orders', '工单（天）'),
    text(
      'Archived and cancelled ones, with their sign-ins and files',
      '已归档和已取消的工单，及其签到和附件',
    ),
  ),
  mediaDays: {
    ...days(
      text('Days to keep pictures and clips', '图片和录像（天）'),
      text('The quota applies as well', '存储配额同时生效'),
    ),
    range: [1, 36_500],
  },
  readingDays: {
    ...whole,
    range: [30, HOURLY_DAYS],
    initial: HOURLY_DAYS,
    label: text('Days to keep equipment history', '设备历史（天）'),
    note: text('Hourly readings and equipment events', '小时读数和设备事件'),
  },
} as const satisfies Fields;

export const heartbeatFields = {
  heartbeatUrl: {
    ...secret,
    max: 2000,
    label: text('Address (URL)', '心跳地址'),
    note: text(
      'It is called with GET. Have that service warn you when the calls stop',
      '以 GET 方式访问；请在该服务中设置“心跳中断即告警”',
    ),
  },
  heartbeatMin: {
    ...whole,
    range: [1, 1440],
    initial: 5,
    label: text('Every so many minutes', '间隔（分钟）'),
  },
  removeHeartbeat: flag(text('Stop the heartbeat', '停止心跳')),
} as const satisfies Fields;

export const upkeepFields = { ...backupFields, ...retentionFields, ...heartbeatFields };

export type UpkeepSettings = Omit<
  ValuesOf<typeof upkeepFields>,
  'passphrase' | 'removePassphrase' | 'heartbeatUrl' | 'removeHeartbeat'
>;

export interface UpkeepView extends UpkeepSettings {
  hasPassphrase: boolean;
  /** The rest of its address may be a secret. */
  heartbeatHost: string | null;
  /** In the reply that saves an address, if the call to it failed. */
  heartbeatFailure?: string;
}

export const rotationFields = {
  leaked: {
    ...flag(text('The present key may be known to others', '当前密钥可能已泄露'), false),
    note: text(
      'Locks then refuse its passes at once, and every key and phone must be refreshed',
      '锁将立即拒绝旧密钥签发的凭证，所有钥匙和手机都需重新同步',
    ),
  },
  anyway: flag(text('Even though some locks cannot follow', '即使部分锁无法跟随也继续'), false),
} as const satisfies Fields;

export interface KeyState {
  kid: string;
  publicKey: string;
  adoptedAt: string | null;
  /** Those that check our signatures: with this key, with an earlier one, and that have never named theirs. */
  locks: { current: number; behind: number; unable: number };
}

export const BACKUP_KINDS = {
  scheduled: text('Daily', '每日备份'),
  manual: text('On request', '手动备份'),
  upgrade: text('Before an upgrade', '升级前备份'),
};

export interface Backup {
  /** Its file's name. */
  id: string;
  kind: keyof typeof BACKUP_KINDS;
  createdAt: string;
  version: string;
  bytes: number;
  sha256: string;
  encrypted: boolean;
  withFiles: boolean;
  /** What its check found wrong. */
  fault: string | null;
  copiedAt?: string;
  downloadedAt?: string;
}

export interface BackupList {
  items: Backup[];
  running: boolean;
  /** Why the latest backup, or its copying, failed. */
  failures: string[];
  /** False on PostgreSQL, which is backed up with its own tools. */
  available: boolean;
  data: string;
  copyFolder: string | null;
}

export const CHECKS = {
  disk: text('Disk', '磁盘空间'),
  clock: text('Clock', '系统时钟'),
  backups: text('Backups', '备份'),
  offBox: text('Backup off the box', '异机备份'),
  journal: text('Journal', '日志链'),
  certificate: text('Certificate', '证书'),
  restore: text('Restore', '备份恢复'),
  heartbeat: text('Heartbeat', '对外心跳'),
};

export type CheckName = keyof typeof CHECKS;

export interface Check<Words = Text> {
  name: CheckName;
  /** `off` is for what is not in use. */
  state: 'ok' | 'off' | 'warning' | 'critical';
  detail: Words;
}

export interface HealthView {
  checks: Check<string>[];
  version: string;
  node: string;
  startedAt: string;
  now: string;
  memoryBytes: number;
  /** Null on PostgreSQL. */
  databaseBytes: number | null;
  /** The certificate's SHA-256. */
  fingerprint: string | null;
}

/** What stops passes from being issued, which everyone who is signed in is told. */
export type Hold = 'clock' | 'restore';
