import { BARRED_ADDRESS } from '../addresses.ts';
import { type Fields, plainOptions } from '../fields.ts';
import { defineResource, type RowOf } from '../resource.ts';
import { text } from '../text.ts';
import { common, nameField } from './common.ts';

export const brokerPasswordFields = {
  password: {
    kind: 'text',
    format: 'password',
    input: 'optional',
    secret: true,
    label: text('Password', '密码'),
  },
} as const satisfies Fields;

export const brokers = defineResource({
  name: 'brokers',
  noun: text('broker', 'MQTT 服务器'),
  titleField: 'name',
  subtitleField: 'siteName',
  sort: 'name',
  rowLimit: 2000,
  marks: {
    view: ['locks:view'],
    create: 'brokers:create',
    edit: 'brokers:edit',
    delete: 'brokers:delete',
  },
  columns: ['name', 'siteId', 'host', 'port', 'connected', 'cause', 'lockCount'],
  fields: {
    name: nameField,
    siteId: { ...common.site, input: 'required' },
    host: {
      kind: 'text',
      format: 'host',
      max: 253,
      input: 'required',
      individual: true,
      label: text('Host', '主机'),
      hint: text('A name or an IP address', '域名或 IP 地址'),
    },
    port: {
      kind: 'number',
      whole: true,
      range: [1, 65_535],
      input: 'optional',
      initial: 1883,
      label: text('Port', '端口'),
    },
    username: {
      kind: 'text',
      format: 'code',
      input: 'optional',
      label: text('User name', '用户名'),
    },
    ...brokerPasswordFields,
    hasPassword: {
      kind: 'flag',
      label: text('Stored password', '已存密码'),
      yes: { label: text('Yes', '有') },
      no: { label: text('None', '无') },
    },
    tls: { kind: 'flag', input: 'optional', initial: false, label: text('Use TLS', '使用 TLS') },
    anyCertificate: {
      kind: 'flag',
      input: 'optional',
      initial: false,
      when: { tls: [true] },
      label: text('Accept any certificate', '接受任意证书'),
      note: text(
        'For a self-signed one. Anything in between could then pass for the broker',
        '用于自签名证书；此时无法识别冒充该服务器的中间人',
      ),
    },
    connected: {
      kind: 'flag',
      filter: true,
      label: text('Connection', '连接状态'),
      yes: { label: text('Connected', '已连接'), tone: 'good' },
      no: { label: text('Not connected', '未连接'), tone: 'bad' },
    },
    cause: {
      kind: 'choice',
      label: text('Cause', '原因'),
      options: plainOptions({
        'unknown-host': text('The host name is not known', '无法解析主机名'),
        barred: BARRED_ADDRESS,
        unreachable: text('There is no route to the host', '主机不可达'),
        'port-closed': text('Nothing listens on this port', '该端口未开放'),
        'no-answer': text('No answer in time', '应答超时'),
        certificate: text('Its certificate is not trusted', '证书不受信任'),
        tls: text('TLS could not be agreed', 'TLS 握手失败'),
        credentials: text('The user name or password was refused', '用户名或密码被拒绝'),
        'turned-away': text('It turned the connection away', '服务器拒绝连接'),
        closed: text('It closed the connection', '连接被对方关闭'),
        stalled: text('Cut, since an unlock was held up', '开锁指令滞留，已主动断开'),
        subscription: text('It refused a lock’s topics', '服务器拒绝订阅电子锁的主题'),
        'password-unreadable': text(
          'The stored password cannot be read. Set it again',
          '无法读取已存密码，请重新设置',
        ),
      }),
    },
    detail: { kind: 'text', format: 'code', label: text('As reported', '原始信息') },
    since: { kind: 'time', label: text('Since', '状态起始时间') },
    lockCount: common.lockCount,
    remark: common.remark,
    createdAt: common.createdAt,
    updatedAt: common.updatedAt,
  },
});

export type Broker = RowOf<typeof brokers>;
