import { type Fields, plainOptions } from '../fields.ts';
import { ioState } from '../io.ts';
import { parameterState } from '../parameters.ts';
import { text } from '../text.ts';

const unknown = { label: text('Unknown', '未知'), tone: 'neutral' } as const;
const normal = { label: text('Normal', '正常'), tone: 'good' } as const;

/** The link, the bolt and the door. */
export const lockStateFields = {
  online: {
    kind: 'flag',
    derived: true,
    label: text('Connected', '已连接'),
    yes: { label: text('Online', '在线'), tone: 'good' },
    no: { label: text('Offline', '离线'), tone: 'bad' },
  },
  presence: {
    kind: 'choice',
    filter: true,
    label: text('Connection', '在线状态'),
    options: {
      online: { label: text('Online', '在线'), tone: 'good' },
      offline: { label: text('Offline', '离线'), tone: 'bad' },
      sleeping: { label: text('Sleeping', '休眠'), tone: 'neutral' },
      passive: { label: text('Passive', '无源'), tone: 'neutral' },
      unknown: { label: text('Unknown', '未知'), tone: 'warning' },
      'not-in-service': { label: text('Not in service', '未投用'), tone: 'neutral' },
      disabled: { label: text('Disabled', '已停用'), tone: 'neutral' },
      retired: { label: text('Retired', '已报废'), tone: 'neutral' },
    },
  },
  serving: {
    kind: 'flag',
    derived: true,
    label: text('In service', '是否投用'),
    yes: { label: text('In service', '已投用') },
    no: { label: text('Not in service', '未投用') },
  },
  retired: { kind: 'flag', derived: true, label: text('Retired', '已报废') },
  lockState: {
    kind: 'choice',
    filter: true,
    label: text('Lock state', '锁状态'),
    options: {
      locked: { label: text('Locked', '已上锁'), tone: 'good' },
      unlocked: { label: text('Unlocked', '已开锁'), tone: 'warning' },
      jammed: { label: text('Jammed', '锁舌卡住'), tone: 'bad' },
      unknown,
    },
  },
  doorState: {
    kind: 'choice',
    filter: true,
    label: text('Door state', '门状态'),
    options: {
      closed: { label: text('Door closed', '门已关'), tone: 'good' },
      open: { label: text('Door open', '门已开'), tone: 'warning' },
      unknown,
    },
  },
  stateAt: { kind: 'time', label: text('State reported', '状态上报时间') },
  lastSeenAt: { kind: 'time', label: text('Last heard', '最后通信时间') },
  sleepsUntil: { kind: 'time', label: text('Due to call by', '最迟唤醒时间') },
  abnormal: {
    kind: 'flag',
    label: text('Condition', '运行状况'),
    yes: { label: text('Abnormal', '异常'), tone: 'bad' },
    no: normal,
  },
  forced: {
    kind: 'flag',
    label: text('Break-in', '撬门'),
    yes: { label: text('Forced open', '被强行打开'), tone: 'bad' },
    no: { label: text('None', '无') },
  },
} as const satisfies Fields;

/** What the lock's sensors last said. Null means that it has not said, or has no such sensor. */
export const lockReadingFields = {
  battery: { kind: 'number', unit: '%', label: text('Battery', '电量') },
  temperature: { kind: 'number', unit: '°C', label: text('Temperature', '温度') },
  temperatureStatus: {
    kind: 'choice',
    label: text('Temperature status', '温度状态'),
    options: {
      normal,
      high: { label: text('Too hot', '高温'), tone: 'bad' },
      low: { label: text('Too cold', '低温'), tone: 'bad' },
    },
  },
  humidity: { kind: 'number', unit: '%', label: text('Humidity', '湿度') },
  flood: {
    kind: 'flag',
    label: text('Flood sensor', '水浸状态'),
    yes: { label: text('Flood', '水浸'), tone: 'bad' },
    no: normal,
  },
  smoke: {
    kind: 'flag',
    label: text('Smoke sensor', '烟感状态'),
    yes: { label: text('Smoke', '烟雾'), tone: 'bad' },
    no: normal,
  },
  box: {
    kind: 'choice',
    label: text('Controller box', '箱体状态'),
    options: {
      closed: { label: text('Closed', '关闭'), tone: 'good' },
      open: { label: text('Box open', '箱体打开'), tone: 'bad' },
    },
  },
  power: {
    kind: 'choice',
    label: text('Power', '供电状态'),
    options: { on: normal, off: { label: text('Power lost', '断电'), tone: 'bad' } },
  },
  builtInPower: {
    kind: 'choice',
    label: text('Built-in power', '内置电源'),
    options: {
      full: { label: text('Full', '已充满'), tone: 'good' },
      charging: { label: text('Charging', '充电中'), tone: 'good' },
      discharging: { label: text('On battery', '电池供电'), tone: 'warning' },
      empty: { label: text('Battery empty', '电池耗尽'), tone: 'bad' },
    },
  },
  dualPower: {
    kind: 'choice',
    label: text('Dual power', '双电源'),
    options: {
      primary: { label: text('Primary feed', '主路供电'), tone: 'good' },
      backup: { label: text('Backup feed', '备路供电'), tone: 'warning' },
      none: { label: text('Both feeds lost', '两路均断'), tone: 'bad' },
    },
  },
  fan: {
    kind: 'choice',
    label: text('Air conditioner or fan', '空调/风扇'),
    options: plainOptions({ on: text('Running', '运行'), off: text('Stopped', '停止') }),
  },
  airConditioner: {
    kind: 'choice',
    label: text('Air conditioner’s mode', '空调工作模式'),
    options: plainOptions({
      off: text('Idle', '待机'),
      cooling: text('Cooling', '制冷'),
      heating: text('Heating', '制热'),
    }),
  },
  meter: { kind: 'number', unit: 'kWh', label: text('Meter', '电表读数') },
  switch: {
    kind: 'choice',
    label: text('Switch', '开关状态'),
    options: plainOptions({ on: text('On', '合闸'), off: text('Off', '分闸') }),
  },
  di: { kind: 'bits', label: text('Digital inputs (DI)', '数字输入（DI）') },
  do: { kind: 'bits', label: text('Digital outputs (DO)', '数字输出（DO）') },
  runningS: { kind: 'duration', label: text('Running duration', '运行时长') },
  readingsAt: { kind: 'time', label: text('Readings reported', '读数上报时间') },
} as const satisfies Fields;

/** How well the lock keeps to the protocol. */
export const lockHealthFields = {
  heartbeatS: { kind: 'duration', label: text('Heartbeat interval', '心跳间隔') },
  firmware: { kind: 'text', label: text('Firmware', '固件版本') },
  clockWrong: {
    kind: 'flag',
    label: text('Clock', '时钟'),
    yes: { label: text('Clock wrong', '时钟偏差'), tone: 'warning' },
    no: normal,
  },
  timeTrusted: {
    kind: 'flag',
    label: text('Time', '时间状态'),
    yes: { label: text('Known', '可信'), tone: 'good' },
    no: { label: text('Unknown: refuses passes', '不可信，拒绝凭证'), tone: 'bad' },
  },
  listVersion: { kind: 'number', label: text('Blocklist version', '黑名单版本') },
  kid: { kind: 'text', format: 'code', label: text('Trusted key', '信任的签名密钥') },
  clockSkewS: { kind: 'duration', label: text('Clock offset', '时钟偏差') },
  epoch: { kind: 'number', label: text('Numbering epoch', '编号周期') },
  numbersReused: {
    kind: 'flag',
    label: text('Event numbering', '事件编号'),
    yes: { label: text('Reused: no records', '序号重复，无法生成记录'), tone: 'bad' },
    no: normal,
  },
  missingEvents: { kind: 'number', label: text('Missing events', '缺失事件数') },
  setAsideCount: { kind: 'number', label: text('Messages set aside', '异常报文数') },
} as const satisfies Fields;

/** What the lock has been told, beside what it has confirmed. */
export const lockGuardFields = {
  secondApproval: {
    kind: 'flag',
    derived: true,
    label: text('Needs a second person', '需第二人复核'),
  },
  lockedDown: {
    kind: 'flag',
    derived: true,
    label: text('Its site', '所在站点'),
    yes: { label: text('Locked down', '封控中'), tone: 'bad' },
    no: { label: text('Not locked down', '未封控') },
  },
  lockdown: {
    kind: 'choice',
    label: text('Lockdown', '封控状态'),
    options: {
      none: { label: text('None', '未封控') },
      ordered: { label: text('Lockdown not confirmed', '封控待确认'), tone: 'bad' },
      confirmed: { label: text('Locked down', '已封控'), tone: 'bad' },
      'appliance-only': {
        label: text('Lockdown: appliance only', '仅本系统侧封控'),
        tone: 'warning',
      },
      lifting: { label: text('Lifting not confirmed', '解除待确认'), tone: 'warning' },
    },
  },
  ioState,
  parameterState,
} as const satisfies Fields;
