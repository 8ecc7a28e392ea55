import type { Field } from './fields.ts';
import { type Language, type Text, text } from './text.ts';

export const countryName = (country: string, language: Language) =>
  new Intl.DisplayNames(language, { type: 'region' }).of(country) ?? country;

/** A label as it stands after "the": in lower case, sparing names, and abbreviations such as SIM. */
function inSentence(label: Text): string {
  return label['en-US']
    .replace(/^The /, '')
    .replace(/^(?!Nuki)[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
}

/** Builds a message that names its field: `say` gets the English and the Chinese label. */
const about =
  <Args extends unknown[]>(say: (en: string, zh: string, ...args: Args) => [string, string]) =>
  (field: Pick<Field, 'label'>, ...args: Args): Text =>
    text(...say(inSentence(field.label), field.label['zh-CN'], ...args));

const pleaseEnter = about((en, zh) => [`Please enter the ${en}`, `请输入${zh}`]);
const pleaseSelect = about((en, zh) => [`Please select the ${en}`, `请选择${zh}`]);

/** What can be wrong with one field. The console and the server say it in the same words. */
export const fieldMessages = {
  required: (field: Field) =>
    ['choice', 'flag', 'reference', 'references', 'ids', 'image', 'file'].includes(field.kind)
      ? pleaseSelect(field)
      : pleaseEnter(field),
  notText: about((en, zh) => [`The ${en} must be text`, `${zh}必须是文本`]),
  unprintable: about((en, zh) => [
    `The ${en} contains characters that cannot be shown`,
    `${zh}含有无法显示的字符`,
  ]),
  tooShort: about((en, zh, min: number) => [
    `The ${en} needs at least ${min} characters`,
    `${zh}至少需要 ${min} 个字符`,
  ]),
  tooLong: about((en, zh, max: number) => [
    `The ${en} can have at most ${max} characters`,
    `${zh}最多 ${max} 个字符`,
  ]),
  tooMany: about((_en, _zh, max: number) => [
    `Select at most ${max} rows at a time`,
    `每次最多选择 ${max} 条`,
  ]),
  notDeviceNo: about((en, zh) => [
    `The ${en} can contain only letters, digits and - _ . :`,
    `${zh}只能包含字母、数字和 - _ . :`,
  ]),
  notHex: about((en, zh) => [
    `The ${en} can contain only 0 to 9 and A to F`,
    `${zh}只能包含 0–9 和 A–F`,
  ]),
  notTopic: about((en, zh) => [
    `The ${en} must be one topic of up to 10 levels, with no + or #, no $ at its start and no / at its end`,
    `${zh}须为单个主题，最多 10 级，不能含 + 或 #，不能以 $ 开头或以 / 结尾`,
  ]),
  notStreamPath: about((en, zh) => [
    `The ${en} is only what follows the port, such as /live/main. The address, user name and password have fields of their own`,
    `${zh}只填端口之后的部分，例如 /live/main；地址、用户名和密码请填入各自的栏位`,
  ]),
  notDigits: about((en, zh) => [`The ${en} can contain only digits`, `${zh}只能包含数字`]),
  notSerial: about((en, zh) => [
    `The ${en} begins with a digit, and has only digits and letters`,
    `${zh}应以数字开头，且只能包含数字和字母`,
  ]),
  notPhone: about((_en, _zh, country: string) => [
    `This is not a valid phone number. For one outside ${countryName(country, 'en-US')}, begin with + and the country code`,
    `电话号码无效。座机请带区号，${countryName(country, 'zh-CN')}以外的号码请以 + 和国家代码开头`,
  ]),
  notEmail: about(() => ['This is not a valid email address', '邮箱格式不正确']),
  notUsername: about((en, zh) => [
    `The ${en} can contain only letters, digits and - _ . @, with no spaces`,
    `${zh}只能包含字母、汉字、数字和 - _ . @，不能有空格`,
  ]),
  notHost: about((en, zh) => [
    `The ${en} must be a host name or an IP address, with no port or scheme`,
    `${zh}必须是主机名或 IP 地址，不含端口和协议`,
  ]),
  notOrigin: about(() => [
    'This must be an address such as https://doors.example.com, with no path',
    '请输入 https://doors.example.com 这样的地址，不含路径',
  ]),
  notTiles: about(() => [
    'This must be an address such as https://maps.example.com/{z}/{x}/{y}.png',
    '请输入 https://maps.example.com/{z}/{x}/{y}.png 这样的地址',
  ]),
  notObject: about((en, zh) => [`The ${en} must be a JSON object`, `${zh}必须是 JSON 对象`]),
  notList: about((en, zh) => [`The ${en} must be a JSON array`, `${zh}必须是 JSON 数组`]),
  notCountry: about(() => [
    'This is not a known country. Use two letters, such as CN',
    '无法识别该国家或地区，请使用 CN 这样的两位代码',
  ]),
  notTimeZone: about(() => [
    'This is not a known time zone. Use a name such as Asia/Shanghai',
    '无法识别该时区，请使用 Asia/Shanghai 这样的名称',
  ]),
  notLabel: about((en, zh) => [
    `The ${en} may have up to 40 letters, digits and . _ + -`,
    `${zh}最多 40 个字符，只能包含字母、数字和 . _ + -`,
  ]),
  notVersion: about((en, zh) => [
    `The ${en} must be up to four numbers with dots between, such as 2.10.0 or 3.0.0-beta.1`,
    `${zh}须为用点分隔的最多四段数字，例如 2.10.0 或 3.0.0-beta.1`,
  ]),
  notNumber: about((en, zh) => [`The ${en} must be a number`, `${zh}必须是数字`]),
  notWhole: about((en, zh) => [`The ${en} must be a whole number`, `${zh}必须是整数`]),
  outOfRange: about((en, zh, min: number, max: number) => [
    `The ${en} must be between ${min} and ${max}`,
    `${zh}必须在 ${min} 到 ${max} 之间`,
  ]),
  notOneOf: about((en, zh, values: string[]) => [
    `The ${en} must be one of: ${values.join(', ')}`,
    `${zh}必须是以下之一：${values.join('、')}`,
  ]),
  notTime: about((en, zh) => [
    `The ${en} must be a time such as 2026-01-31T08:00:00Z`,
    `${zh}必须是 2026-01-31T08:00:00Z 这样的时间`,
  ]),
  notDate: about((en, zh) => [
    `The ${en} must be a date such as 2026-01-31`,
    `${zh}必须是 2026-01-31 这样的日期`,
  ]),
  notHours: about(() => [
    'Give up to seven parts, each with days and two different times, such as “Mon-Fri 08:00-18:00; Sat 22:00-06:00”',
    '请填写最多七段，每段包含星期和两个不同的时间，例如“周一至周五 08:00-18:00；周六 22:00-06:00”',
  ]),
  notFound: about((en, zh) => [
    `What was given as the ${en} does not exist, or you have no access to it`,
    `该${zh}不存在，或您无权访问`,
  ]),
  taken: about((en, zh) => [`This ${en} is already in use`, `该${zh}已被使用`]),
  builtIn: about((en, zh) => [
    `This is built in, so its ${en} cannot be changed`,
    `系统内置数据的${zh}不能修改`,
  ]),
  ruledOut: about((en, zh, by: Field) => [
    `The ${en} does not go with what is chosen for “${by.label['en-US']}”. Leave it empty`,
    `${zh}不适用于所选的“${by.label['zh-CN']}”，请留空`,
  ]),
  fixed: about((en, zh) => [`The ${en} cannot be changed`, `${zh}创建后不能修改`]),
};
