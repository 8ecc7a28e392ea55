import { DeviceFault, type FaultCause } from '../../drivers/equipment/fault.ts';
import type { Profile } from '../../drivers/profiles/index.ts';
import { returnCodeName } from '../../drivers/profiles/ydt1363/return-codes.ts';
import { BARRED_ADDRESS } from '../contract/addresses.ts';
import { type Fault, faultOptions } from '../contract/equipment.ts';
import { type Language, type Text, text } from '../contract/text.ts';
import { ApiError } from '../http/api-error.ts';

const ADVICE: Record<FaultCause, Text> = {
  'unknown-host': text('Check its spelling, or give the IP address', '请检查拼写，或改用 IP 地址'),
  barred: BARRED_ADDRESS,
  unreachable: text('Check the address, the power and the network', '请检查地址、电源和网络'),
  refused: text(
    'The host is there, and nothing listens on this port',
    '主机在线，但该端口没有服务',
  ),
  dropped: text(
    'The other end closed it. It may take only one connection at a time',
    '连接被对方关闭，设备可能只允许一个连接',
  ),
  'no-such-port': text(
    'Check that the adapter is plugged in, and its path',
    '请检查转换器是否插好，以及串口路径',
  ),
  'port-busy': text(
    'Another program has it, or another device has it under another name or baud rate',
    '已被其他程序占用，或其他设备以不同的路径或波特率在使用它',
  ),
  'port-denied': text(
    'Add the appliance’s user to the group dialout',
    '请把运行本系统的用户加入 dialout 组',
  ),
  'no-serial-support': text(
    'Install Sitewarden again with its optional package serialport',
    '请重新安装本系统，并包含可选依赖 serialport',
  ),
  'not-dialled-in': text(
    'It must connect to the appliance’s --fsu-port and give this device number',
    '设备须连接到本系统的 --fsu-port 端口，并上报此设备编号',
  ),
  'no-answer': text(
    'Check the power and wiring, the bus address, and the baud rate or the way of connecting',
    '请检查电源和接线、总线地址，以及波特率或连接方式',
  ),
  'bad-reply': text(
    'Check the model, baud rate and parity, and that no two units share the address',
    '请检查型号、波特率和校验位，并确认没有两台设备使用同一地址',
  ),
  'wrong-unit': text('Check the bus address', '请检查总线地址'),
  'wrong-model': text(
    'It answers, and has none of this profile’s points',
    '设备有应答，但没有该模板的任何测点',
  ),
  exception: text('Check the model and the bus address', '请检查型号和总线地址'),
  'return-code': text('Check the model and VER', '请检查型号和协议版本 VER'),
  'snmp-error': text('Check what these credentials may read and write', '请检查该凭据的读写权限'),
  'wrong-community': text(
    'The agent is alive and ignores this community. It may also take no requests from this address',
    'SNMP 代理在线，但不接受该团体名；也可能是它不允许本机地址访问',
  ),
  'unknown-user': text('Check the user name', '请检查用户名'),
  'wrong-password': text(
    'Check the authentication password and protocol',
    '请检查认证密码和认证协议',
  ),
  'wrong-privacy': text('Check the privacy password and protocol', '请检查加密密码和加密协议'),
  'wrong-secret': text('Check the secret and the device number', '请检查密钥和设备编号'),
  'des-unavailable': text('Set the device to AES', '请把设备改为 AES 加密'),
  'credentials-lost': text(
    'The data folder has another vault key than the one that sealed them. Enter them again',
    '数据目录中的加密密钥与保存凭据时的不同，请重新输入凭据',
  ),
  unsupported: text('This model cannot do that', '该型号不支持此操作'),
  'too-late': text('The command was not sent. Try again', '命令未发出，请重试'),
};

const SILENT_AGENT = text(
  'Check the address and port. An agent is also silent to a wrong community',
  '请检查地址和端口。团体名错误时，设备同样不会应答',
);

const EXCEPTIONS: Record<number, Text> = {
  1: text('illegal function', '非法功能码'),
  2: text('illegal data address', '非法数据地址'),
  3: text('illegal data value', '非法数据值'),
  4: text('device failure', '从站设备故障'),
  5: text('accepted, and still working', '已接受，处理中'),
  6: text('device busy', '从站设备忙'),
  8: text('memory parity error', '存储奇偶校验错误'),
  10: text('the gateway has no path', '网关路径不可用'),
  11: text('the unit behind the gateway is silent', '网关后的设备无应答'),
};

/** RFC 3416's error statuses, by number. */
const SNMP_ERRORS =
  'noError tooBig noSuchName badValue readOnly genErr noAccess wrongType wrongLength wrongEncoding wrongValue noCreation inconsistentValue resourceUnavailable commitFailed undoFailed authorizationError notWritable inconsistentName'.split(
    ' ',
  );

type Caused = { cause: FaultCause; code?: number | null };

function codeOf(profile: Profile, { cause, code }: Caused, language: Language): string {
  if (typeof code !== 'number') return '';
  const isReturned = cause === 'return-code' && profile.protocol === 'ydt1363';
  const name = isReturned
    ? returnCodeName(profile, code)?.[language]
    : { exception: EXCEPTIONS[code]?.[language], 'snmp-error': SNMP_ERRORS[code] }[String(cause)];
  const number = isReturned ? code.toString(16).toUpperCase().padStart(2, '0') : code;
  if (!name) return language === 'zh-CN' ? `（${number}）` : ` (${number})`;
  return language === 'zh-CN' ? ` ${number}（${name}）` : ` ${number} (${name})`;
}

/** The cause, its code by name, and what to check. */
export function faultText(profile: Profile, fault: Caused): Text {
  const { cause } = fault;
  const advice =
    cause === 'no-answer' && profile.protocol === 'snmp' ? SILENT_AGENT : ADVICE[cause];
  const say = (language: Language, stop: string) =>
    `${faultOptions[cause].label[language]}${codeOf(profile, fault, language)}${stop}${advice[language]}`;
  return text(say('en-US', '. '), say('zh-CN', '。'));
}

export const faultOf = (profile: Profile, fault: DeviceFault, language: Language): Fault => ({
  cause: fault.cause,
  code: fault.code ?? null,
  message: faultText(profile, fault)[language],
});

export function offline(profile: Profile, fault: DeviceFault): ApiError {
  const words = faultText(profile, fault);
  const message = text(
    `The device is offline, and nothing was sent. ${words['en-US']}`,
    `设备已离线，未下发任何命令。${words['zh-CN']}`,
  );
  return new ApiError('device-offline', { message });
}

/** The fault of a command, or undefined if the device took it. */
export const faultIn = (command: Promise<void>): Promise<DeviceFault | undefined> =>
  command.then(
    () => undefined,
    (error) => {
      if (error instanceof DeviceFault) return error;
      throw error;
    },
  );

/** The device said no, or was never asked. After any other fault the command may have been carried out. */
export const isRefusal = ({ cause, code }: DeviceFault) =>
  cause === 'exception'
    ? code !== 5 && code !== 11
    : ['return-code', 'snmp-error', 'unsupported', 'too-late'].includes(cause);
