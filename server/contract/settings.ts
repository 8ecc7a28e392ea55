import { type Fields, plainOptions, type ValuesOf } from './fields.ts';
import { coordinateFields } from './positions.ts';
import { common } from './resources/common.ts';
import { person } from './resources/person.ts';
import { type Text, text } from './text.ts';
import { MAX_IMPORT_KB } from './transfer.ts';

const { wgs84, gcj02 } = coordinateFields.coordinateSystem.options;

const line = (label: Text, max = 100) => ({ kind: 'text', max, input: 'optional', label }) as const;

const seconds = (label: Text, range: readonly [number, number], initial: number) =>
  ({ kind: 'number', whole: true, unit: 's', input: 'optional', range, initial, label }) as const;

export const configFields = {
  name: line(text('Enterprise name', '企业名称')),
  number: { ...line(text('Enterprise number', '企业编号')), format: 'code' },
  contact: line(text('Contact', '联系人')),
  phone: { ...person.phone, label: text('Phone', '联系电话') },
  address: line(text('Address', '地址'), 200),
  remark: common.remark,
  titleEn: {
    ...line(text('System title in English', '系统名称（英文）'), 60),
    initial: 'Sitewarden',
  },
  titleZh: { ...line(text('System title in Chinese', '系统名称（中文）'), 60), initial: '站卫' },
  refreshS: seconds(text('Dashboard refresh frequency', '大屏刷新频率'), [5, 3600], 30),
  ordersExpected: {
    kind: 'choice',
    input: 'optional',
    initial: 'rooms',
    label: text('An opening needs a work order at', '开门须有工单的站点'),
    options: plainOptions({
      all: text('Every site', '全部站点'),
      rooms: text('Server rooms', '机房'),
      priority: text('Sites of high or critical priority', '重要和核心站点'),
      none: text('No site', '不要求'),
    }),
  },
  usualHours: {
    ...line(text('Usual hours for openings', '常规开门时段'), 200),
    format: 'hours',
    initial: 'Mon-Sun 06:00-22:00',
    note: text(
      'Left empty, they are 06:00 to 22:00. All day on every day turns the rule off',
      '留空则为 06:00 至 22:00；设为每天全天即关闭该规则',
    ),
  },
  previewS: seconds(text('Camera live preview', '摄像头预览时长'), [10, 300], 10),
  recordingS: seconds(text('Camera recording', '摄像头录像时长'), [5, 120], 5),
  maxTranscodes: {
    kind: 'number',
    whole: true,
    range: [1, 64],
    input: 'optional',
    initial: 9,
    label: text('Limit on transcodes', '同时转码路数上限'),
    note: text('One for each camera that is being watched', '每个正在预览的摄像头占用一路'),
  },
  mediaQuotaGb: {
    kind: 'number',
    unit: 'GB',
    range: [0.01, 100_000],
    input: 'optional',
    initial: 5,
    label: text('Picture and clip quota (GB)', '图片和录像存储配额（GB）'),
    note: text('Lowering it removes the oldest at once', '调低后将立即清理最早的文件'),
  },
  videoAddress: {
    ...line(text('Camera service address', '摄像头服务地址'), 200),
    format: 'origin',
    hint: text('The console’s own, if left empty', '留空则使用控制台地址'),
  },
  publicAddress: {
    ...line(text('Mail domain (public address)', '邮件域名（对外地址）'), 200),
    format: 'origin',
    hint: text('Such as https://doors.example.com', '例如 https://doors.example.com'),
  },
  timeZone: {
    ...line(text('Time zone', '时区'), 64),
    format: 'timeZone',
    hint: text('This machine’s, if left empty', '留空则使用服务器时区'),
  },
  country: { ...line(text('Country', '国家或地区'), 2), format: 'country', initial: 'CN' },
  verification: {
    kind: 'choice',
    input: 'optional',
    initial: 'after-failure',
    label: text('Verification code at sign-in', '登录验证码'),
    options: plainOptions({
      'after-failure': text('After a failed attempt', '登录失败后需要'),
      always: text('Always', '每次都需要'),
    }),
  },
  registration: {
    kind: 'flag',
    input: 'optional',
    initial: true,
    label: text('Offer free registration', '开放免费注册'),
  },
  applications: {
    kind: 'flag',
    input: 'optional',
    initial: true,
    label: text('Take visitors’ applications', '接受临时进站申请'),
  },
  deviceImportKb: {
    kind: 'number',
    whole: true,
    unit: 'KB',
    range: [200, MAX_IMPORT_KB],
    input: 'optional',
    initial: 200,
    label: text('Largest lock or equipment import, in KB', '电子锁和动环设备导入文件上限（KB）'),
  },
  tileAddress: {
    ...line(text('Tile address', '瓦片地址'), 500),
    format: 'tiles',
    hint: text(
      'https://maps.example.com/{z}/{x}/{y}.png',
      'https://maps.example.com/{z}/{x}/{y}.png',
    ),
  },
  tileSystem: {
    kind: 'choice',
    input: 'optional',
    initial: 'wgs84',
    label: text('The tiles’ coordinate system', '瓦片坐标系'),
    options: { wgs84, gcj02 },
  },
  tileCredit: line(text('Credit shown on the map', '地图版权信息'), 200),
} as const satisfies Fields;

export const logoFields = {
  logo: {
    kind: 'image',
    types: ['jpg', 'png'],
    sidePx: 200,
    maxKb: 100,
    input: 'optional',
    label: text('Logo', 'Logo'),
  },
  removeLogo: { kind: 'flag', input: 'optional', label: text('Remove the logo', '移除 Logo') },
  miniProgram: {
    kind: 'image',
    types: ['jpg', 'png'],
    maxKb: 200,
    input: 'optional',
    label: text('Mini-program’s QR code', '小程序码'),
  },
  removeMiniProgram: {
    kind: 'flag',
    input: 'optional',
    label: text('Remove the mini-program’s QR code', '移除小程序码'),
  },
} as const satisfies Fields;

export type Config = ValuesOf<typeof configFields>;

export interface ConfigView extends Config {
  logo: string | null;
  miniProgram: string | null;
  /** The values that `country` can take. */
  countries: string[];
}

/** What the sign-in page needs, and so what anyone may know. */
export interface Branding {
  /** In the caller's language. */
  title: string;
  titleEn: string;
  titleZh: string;
  logo: string | null;
  /** The picture of its QR code. */
  miniProgram: string | null;
  app: { name: string; version: string; url: string } | null;
  verification: Config['verification'];
  registration: boolean;
  applications: boolean;
  /** Whether the appliance can send mail. */
  mail: boolean;
}

export const mailFields = {
  enabled: {
    kind: 'flag',
    input: 'optional',
    initial: true,
    label: text('Send mail', '启用邮件发送'),
  },
  host: {
    kind: 'text',
    format: 'host',
    max: 253,
    input: 'required',
    label: text('SMTP server', 'SMTP 服务器'),
    hint: text('Such as smtp.example.com', '例如 smtp.example.com'),
  },
  port: {
    kind: 'number',
    whole: true,
    range: [1, 65_535],
    input: 'required',
    label: text('Port', '端口'),
  },
  security: {
    kind: 'choice',
    input: 'optional',
    initial: 'starttls',
    label: text('Encryption', '加密方式'),
    options: plainOptions({
      starttls: text('STARTTLS (usually port 587)', 'STARTTLS（通常为 587 端口）'),
      tls: text('SSL/TLS (usually port 465)', 'SSL/TLS（通常为 465 端口）'),
      none: text('None (usually port 25)', '不加密（通常为 25 端口）'),
    }),
  },
  anyCertificate: {
    kind: 'flag',
    input: 'optional',
    initial: false,
    label: text('Accept a self-signed certificate', '接受自签名证书'),
  },
  username: { ...line(text('SMTP user name', 'SMTP 用户名'), 254), format: 'code' },
  password: {
    ...line(text('SMTP password', 'SMTP 密码或授权码'), 500),
    format: 'password',
    secret: true,
  },
  fromAddress: { ...person.email, input: 'required', label: text('Sender address', '发件邮箱') },
  fromName: {
    ...line(text('Sender name', '发件人名称')),
    hint: text('The system title, if left empty', '留空则使用系统名称'),
  },
} as const satisfies Fields;

export const testMailFields = {
  to: { ...person.email, input: 'required', label: text('Recipient', '收件邮箱') },
} as const satisfies Fields;

export type MailSettings = Omit<ValuesOf<typeof mailFields>, 'password'>;

export interface MailView extends Partial<MailSettings> {
  hasPassword: boolean;
  /** Whether mail is sent: there is a server, it is switched on, and links have an address. */
  ready: boolean;
  publicAddress: string | null;
}
