import type { ChoiceField, Fields, ValuesOf } from './fields.ts';
import { type Text, text } from './text.ts';
import { withUnit } from './units.ts';

function setting(label: Text, range: [number, number], initial: number, unit = '', more?: Text) {
  const [min, max] = range;
  const note = text(
    [`${min} to ${withUnit(max, unit, 'en-US')}`, more?.['en-US']].filter(Boolean).join('. '),
    [`${min} 至 ${withUnit(max, unit, 'zh-CN')}`, more?.['zh-CN']].filter(Boolean).join('，'),
  );
  return {
    kind: 'number',
    input: 'optional',
    whole: true,
    label,
    range,
    initial,
    unit,
    note,
  } as const;
}

const ZERO_IS_OFF = text('0 turns it off', '0 表示关闭');

/** What a configuration sets. Its name and remark are not among them. */
export const settingFields = {
  heartbeatS: setting(text('Heartbeat interval', '心跳间隔'), [30, 900], 30, 's'),
  heartbeatTimeoutMin: setting(
    text('Heartbeat timeout', '心跳超时'),
    [1, 999],
    3,
    'min',
    text('Then it is offline', '超时即判为离线'),
  ),
  powerHeartbeatS: setting(
    text('Power heartbeat', '电源心跳'),
    [60, 99_999],
    60,
    's',
    text('Reads battery and meter', '电池和电表的采集间隔'),
  ),
  doorOpenTimeoutMin: setting(text('Door-open timeout', '开门超时'), [1, 999], 3, 'min'),

  lowTemperature: setting(text('Low temperature', '低温阈值'), [-100, 60], 0, '°C'),
  highTemperature: setting(text('High temperature', '高温阈值'), [30, 150], 30, '°C'),
  lowHumidity: setting(text('Low humidity', '低湿阈值'), [0, 100], 0, '%', ZERO_IS_OFF),
  highHumidity: setting(
    text('High humidity', '高湿阈值'),
    [0, 100],
    100,
    '%',
    text('100 turns it off', '100 表示关闭'),
  ),
  lowBattery: setting(text('Low battery', '电池电量阈值'), [0, 100], 0, '%', ZERO_IS_OFF),
  lowBatteryVoltage: {
    ...setting(text('Low battery voltage', '电池电压阈值'), [0, 60], 0, 'V', ZERO_IS_OFF),
    whole: undefined,
  },

  vibrationThreshold: setting(
    text('Vibration threshold', '振动阈值'),
    [0, 210],
    0,
    '',
    ZERO_IS_OFF,
  ),
  vibrationFrequency: setting(
    text('Vibration frequency', '振动频率'),
    [1, 100],
    5,
    'Hz',
    text('Slower is ignored', '低于此频率不计'),
  ),
  vibrationCount: setting(
    text('Vibration count', '振动次数'),
    [1, 30],
    3,
    '',
    text('Within the duration', '按持续时间累计'),
  ),
  vibrationDurationS: setting(text('Vibration duration', '振动持续时间'), [30, 900], 30, 's'),
  tiltThreshold: setting(text('Tilt threshold', '倾斜阈值'), [0, 80], 0, '°', ZERO_IS_OFF),

  airHeatBelow: setting(
    text('Air conditioner’s lower limit', '空调温度下限'),
    [-20, 25],
    5,
    '°C',
    text('It starts heating', '达到即制热'),
  ),
  airCoolAbove: setting(
    text('Air conditioner’s upper limit', '空调温度上限'),
    [15, 50],
    35,
    '°C',
    text('It starts cooling', '达到即制冷'),
  ),
  airLowAlarm: setting(text('Air conditioner’s low alarm', '空调低温告警'), [-45, 20], -40, '°C'),
  airHighAlarm: setting(text('Air conditioner’s high alarm', '空调高温告警'), [20, 90], 80, '°C'),
  fanTemperature: setting(text('Evaporator fan starts at', '蒸发风机设定温度'), [0, 60], 35, '°C'),

  centreHost: {
    kind: 'text',
    format: 'host',
    max: 253,
    input: 'optional',
    label: text('Centre address', '中心 IP'),
    aliases: ['center ip', 'centre ip', '中心地址'],
    hint: text('Unchanged, if left empty', '留空则不改变'),
  },
  centrePort: {
    kind: 'number',
    whole: true,
    range: [1, 65_535],
    input: 'optional',
    label: text('Centre port', '中心端口'),
    aliases: ['center port'],
  },
} as const satisfies Fields;

export type Settings = ValuesOf<typeof settingFields>;
export type SettingName = keyof Settings;
export const SETTING_NAMES = Object.keys(settingFields) as SettingName[];

export const parameterState = {
  kind: 'choice',
  label: text('Parameters', '参数状态'),
  options: {
    'not-configured': { label: text('Not configured', '未配置'), tone: 'neutral' },
    pending: { label: text('Pending', '待同步'), tone: 'warning' },
    synchronized: { label: text('Synchronized', '已同步'), tone: 'good' },
    outdated: { label: text('Edited since sync', '配置已改，未同步'), tone: 'warning' },
    cancelling: { label: text('Cancelling', '取消中'), tone: 'warning' },
    'fell-back': { label: text('Fell back', '已回退'), tone: 'bad' },
    refused: { label: text('Refused', '设备拒绝'), tone: 'bad' },
    unknown: { label: text('Runs unknown parameters', '设备参数未知'), tone: 'warning' },
    unsupported: { label: text('Not supported', '不支持'), tone: 'neutral' },
  },
} as const satisfies ChoiceField;

/** One device's settings. Each is null where there are none, or none that are known. */
export interface SettingsView {
  /** Its configuration as that now stands. */
  configured: Settings | null;
  sent: Settings | null;
  /** Those whose version its status gives. */
  running: Settings | null;
}

export interface SyncOutcome {
  ordered: number;
  /** Those that take no parameters, or had nothing to sync again or to cancel. */
  skipped: number;
}
