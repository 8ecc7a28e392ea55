import { type Fields, plainOptions, type Tone } from './fields.ts';
import { text } from './text.ts';

/** Every poll is kept this long, and each hour's least, mean and greatest value for HOURLY_DAYS. */
export const RAW_HOURS = 48;
export const HOURLY_DAYS = 400;

export const faultOptions = plainOptions({
  'unknown-host': text('Unknown host name', '主机名无法解析'),
  barred: text('Address not allowed', '不允许访问该地址'),
  unreachable: text('Unreachable', '网络不可达'),
  refused: text('Connection refused', '连接被拒绝'),
  dropped: text('Connection dropped', '连接中断'),
  'no-such-port': text('No such serial port', '串口不存在'),
  'port-busy': text('Serial port in use', '串口被占用'),
  'port-denied': text('No access to the serial port', '无权访问串口'),
  'no-serial-support': text('No serial support', '未安装串口支持'),
  'not-dialled-in': text('Has not dialled in', '尚未主动连接'),
  'no-answer': text('No answer', '无应答'),
  'bad-reply': text('Unreadable reply', '应答无法解析'),
  'wrong-unit': text('Another unit answered', '应答来自其他地址'),
  'wrong-model': text('Not this model', '型号不符'),
  exception: text('Modbus exception', 'Modbus 异常'),
  'return-code': text('Error return code', '返回错误码'),
  'snmp-error': text('SNMP error', 'SNMP 错误'),
  'wrong-community': text('Wrong community', '团体名错误'),
  'unknown-user': text('Unknown SNMP user', 'SNMP 用户不存在'),
  'wrong-password': text('Wrong authentication', '认证密码或协议错误'),
  'wrong-privacy': text('Wrong privacy', '加密密码或协议错误'),
  'wrong-secret': text('Wrong secret', '密钥错误'),
  'des-unavailable': text('DES is not available', '不支持 DES'),
  'credentials-lost': text('Credentials unreadable', '凭据无法解密'),
  unsupported: text('Not supported', '不支持'),
  'too-late': text('The bus was busy', '总线繁忙'),
});

export interface Fault {
  cause: keyof typeof faultOptions;
  /** The Modbus exception, return code or SNMP error status. */
  code: number | null;
  /** The cause in full, and what to check. */
  message: string;
}

export interface State {
  label: string;
  tone: Tone;
}

/** One thing that a model measures or can be told, in the reader's language. */
export interface PointInfo {
  point: string;
  label: string;
  unit: string | null;
  /** By value, for a point whose value is a code. */
  states?: Record<string, State>;
  setting?: { min: number; max: number; step: number };
  input?: number;
  output?: number;
  pulseMaxMs?: number;
  pulseOnly?: boolean;
}

export interface Reading extends PointInfo {
  /** Null when the device has no reading, or has never been read. */
  value: number | null;
  at: string | null;
  /** The value as people read it: with its unit, or its state's name. */
  text: string | null;
  tone: Tone;
  /** The device has not answered since. */
  stale: boolean;
  /** What a setting was last told to be, where the device reports something else. */
  intended?: { value: number; at: string };
}

/** A profile's point, and where the protocol finds it. */
export interface ProfilePoint extends PointInfo {
  source: string;
  /** The device has any number of these. */
  many: boolean;
}

export interface Frame {
  at: string;
  direction: 'sent' | 'received';
  text: string;
}

export interface ConnectionTest {
  ok: boolean;
  tookMs: number;
  fault: Fault | null;
  readings: Reading[];
  frames: Frame[];
}

/** The counts are from when polling last began: at a start, or an edit of the connection. */
export interface Diagnostics {
  polling: boolean;
  backedOff: boolean;
  nextPollAt: string | null;
  polls: number;
  failures: number;
  late: number;
  lastTookMs: number;
  frames: Frame[];
}

export interface History extends PointInfo {
  resolution: 'raw' | 'hourly';
  from: string;
  to: string;
  /** In order of time. A null value is a gap. An hour's value is its mean. */
  items: { at: string; value: number | null; min?: number; max?: number }[];
}

export const historyFields = {
  point: { kind: 'text', max: 120, input: 'required', label: text('Point', '测点') },
  from: { kind: 'time', input: 'optional', label: text('From', '开始时间') },
  to: { kind: 'time', input: 'optional', label: text('To', '结束时间') },
} as const satisfies Fields;

export const SETTING_OUTCOMES = {
  confirmed: { label: text('Confirmed', '已确认'), tone: 'good' },
  unchanged: { label: text('Already so', '无需修改'), tone: 'good' },
  differs: { label: text('Reads back otherwise', '回读不一致'), tone: 'bad' },
  unconfirmed: { label: text('Not confirmed', '未确认'), tone: 'warning' },
  refused: { label: text('Refused by the device', '设备拒绝'), tone: 'bad' },
  unsupported: { label: text('Unsupported', '不支持'), tone: 'neutral' },
  'not-sent': { label: text('Not sent', '未下发'), tone: 'warning' },
} as const;

export interface SettingResult {
  point: string;
  label: string;
  unit: string | null;
  intended: number;
  /** What the device reported afterwards. */
  confirmed: number | null;
  outcome: keyof typeof SETTING_OUTCOMES;
}

/** What came of writing settings to one device. */
export interface SettingsResult {
  id: string;
  deviceNo: string;
  name: string | null;
  siteName: string | null;
  /** `confirmed` when the device reports every value; `partial` when it reports some. */
  outcome: 'confirmed' | 'partial' | 'failed';
  message: string | null;
  items: SettingResult[];
}

export const settingsFields = {
  values: { kind: 'object', input: 'required', label: text('Values by point', '各测点的设定值') },
} as const satisfies Fields;

/** What the appliance offers to equipment. A port is null while its listener is off. */
export interface EquipmentSetup {
  serialPorts: string[];
  trapPort: number | null;
  fsuPort: number | null;
}
