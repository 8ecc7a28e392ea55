import type { Option } from './fields.ts';
import { type Text, text } from './text.ts';

/** The most serious first. */
export const LEVELS = {
  critical: { label: text('Critical', '紧急'), tone: 'bad', aliases: ['一级'] },
  major: { label: text('Major', '重要'), tone: 'bad', aliases: ['二级'] },
  minor: { label: text('Minor', '次要'), tone: 'warning', aliases: ['三级'] },
  warning: { label: text('Warning', '提示'), tone: 'neutral', aliases: ['四级'] },
} as const satisfies Record<string, Option>;

export type Level = keyof typeof LEVELS;

export const isAtLeast = (level: Level, least: Level) =>
  Object.keys(LEVELS).indexOf(level) <= Object.keys(LEVELS).indexOf(least);

interface Kind {
  label: Text;
  /** These three are what is shipped, and an administrator may change them. */
  level: Level;
  delayS?: number;
  liftsItself?: true;
  /** It is something that happened, which no device clears. It ends when a person has processed it. */
  momentary?: true;
  /** Anyone who is rightly at the site may cause it. */
  ofVisits?: true;
  /** A maintenance window can let it through. */
  intrusion?: true;
}

const kind = (level: Level, english: string, chinese: string, more?: Partial<Kind>): Kind => ({
  label: text(english, chinese),
  level,
  ...more,
});

export const ALARM_TYPES = {
  'forced-door': kind('critical', 'Forced door', '强行开门', { intrusion: true }),
  'illegal-opening': kind('critical', 'Illegal opening', '非法开门', {
    intrusion: true,
    momentary: true,
  }),
  'repeated-refusals': kind('major', 'Repeated refusals', '多次开锁被拒', {
    intrusion: true,
    momentary: true,
  }),
  'door-open': kind('minor', 'Door open too long', '门长时间未关', {
    delayS: 180,
    liftsItself: true,
    ofVisits: true,
  }),
  jam: kind('major', 'Bolt jammed', '锁舌卡住'),
  'box-open': kind('major', 'Lock case open', '锁体被打开', { ofVisits: true }),
  vibration: kind('major', 'Vibration', '振动', { ofVisits: true }),
  tilt: kind('major', 'Tilt', '倾斜'),
  flood: kind('critical', 'Flood', '水浸'),
  smoke: kind('critical', 'Smoke', '烟雾'),
  'high-temperature': kind('major', 'High temperature', '温度过高'),
  'low-temperature': kind('minor', 'Low temperature', '温度过低'),
  'high-humidity': kind('minor', 'High humidity', '湿度过高'),
  'low-humidity': kind('warning', 'Low humidity', '湿度过低'),
  'low-battery': kind('minor', 'Low battery', '电池电量低'),
  'power-lost': kind('major', 'Mains failure', '市电停电'),
  offline: kind('major', 'Offline', '离线', { delayS: 60, liftsItself: true }),
  'air-conditioner': kind('major', 'Air conditioner fault', '空调故障'),
  equipment: kind('major', 'Equipment fault', '动环设备故障'),
  camera: kind('major', 'Camera gives no video', '摄像头无法取流', {
    delayS: 60,
    liftsItself: true,
  }),
  upgrade: kind('minor', 'Firmware upgrade failed', '固件升级失败', { momentary: true }),
  'edge-silent': kind('major', 'Edge silent', '节点失联', { liftsItself: true }),
  'edge-set-aside': kind('major', 'Edge’s records not stored', '节点数据未能入库', {
    liftsItself: true,
  }),
  'edge-history': kind('critical', 'Edge’s history rewritten', '节点日志被改写', {
    momentary: true,
  }),
  'edge-restored': kind('major', 'Edge restored from a backup', '节点恢复了备份', {
    momentary: true,
  }),
  'edge-copy': kind('major', 'Two appliances use one token', '两台设备使用同一令牌', {
    momentary: true,
  }),
  'disk-low': kind('major', 'Disk nearly full', '磁盘空间不足', { liftsItself: true }),
  'clock-wrong': kind('critical', 'Appliance’s clock wrong', '系统时钟异常', { liftsItself: true }),
  'backup-failed': kind('major', 'Backup failed', '备份失败', { liftsItself: true }),
  'backup-local': kind('minor', 'No backup off the box', '缺少异机备份', { liftsItself: true }),
  'journal-broken': kind('critical', 'Journal altered', '日志链被改动'),
  certificate: kind('major', 'Certificate expiring', '证书即将过期', { liftsItself: true }),
  restored: kind('major', 'Restored: review access', '已恢复备份，请复核权限', {
    liftsItself: true,
  }),
  trap: kind('minor', 'SNMP trap', 'SNMP Trap', { momentary: true }),
  threshold: kind('minor', 'Threshold', '越限'),
  other: kind('minor', 'Other, from the device', '设备上报的其他告警'),
};

export type AlarmType = keyof typeof ALARM_TYPES;

export const isAlarmType = (name: string): name is AlarmType => Object.hasOwn(ALARM_TYPES, name);

export const alarmTypeOptions = Object.fromEntries(
  Object.entries(ALARM_TYPES).map(([type, { label }]) => [type, { label }]),
) as Record<AlarmType, Option>;

/** An alarm that nobody acknowledges is escalated this often. */
export const MAX_ESCALATIONS = 3;

/** What the people who are on call are to be told of one alarm. */
export interface Notice {
  alarmId: string;
  kind: 'raised' | 'cleared' | 'escalated';
  /** From 1 for `escalated`; otherwise how far it has been escalated so far. */
  escalation: number;
  type: AlarmType;
  level: Level;
  siteId: string;
  deviceId: string;
  deviceNo: string;
  /** Which point, rule or cause it is about, where the type alone does not say. */
  detail: Text | null;
  value: number | null;
  unit: string | null;
  /** Unix milliseconds: when it was last raised, and cleared if it is. */
  raisedAt: number;
  clearedAt: number | null;
  count: number;
  flapping: boolean;
  /** The numbers of the devices behind it, which get no notices of their own. */
  affected: string[];
}
