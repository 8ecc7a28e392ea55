import { BARRED_ADDRESS } from './addresses.ts';
import type { Fields } from './fields.ts';
import { type Text, text } from './text.ts';

/** The header, or query parameter, that narrows a centre's lists and figures to one edge. */
export const EDGE_FILTER = 'edge';

/** Why an edge is not in touch with its centre. */
export const LINK_FAULTS = {
  unreachable: text('The centre cannot be reached', '无法连接中心平台'),
  barred: BARRED_ADDRESS,
  timeout: text('The centre did not answer in time', '中心平台响应超时'),
  certificate: text(
    'The centre’s certificate is not trusted. If it is self-signed, pin its fingerprint',
    '中心平台的证书不受信任；如为自签名证书，请填写其指纹',
  ),
  pin: text('The centre’s certificate is not the pinned one', '中心平台的证书与填写的指纹不符'),
  'not-a-centre': text('No centre answers at this address', '该地址上没有中心平台'),
  'edge-token': text(
    'The centre does not know this token, or has revoked it',
    '中心平台不认可该令牌，或已将其吊销',
  ),
  'upgrade-centre': text(
    'This edge is newer than the centre. Upgrade the centre',
    '本节点版本高于中心平台，请升级中心平台',
  ),
  'upgrade-edge': text(
    'This edge is too old for the centre. Upgrade the edge',
    '本节点版本过低，请升级本节点',
  ),
  copy: text(
    'Another running appliance uses this token. One is a copy of the other: stop it, or issue a new token and enter it in one only',
    '另一台运行中的设备正在使用该令牌，其中一台是复制品。请将其停用，或重新生成令牌并只在一台上填写',
  ),
  'other-appliance': text(
    'This token belongs to another appliance. If this one replaces it, issue a new token at the centre',
    '该令牌已绑定另一台设备。如本机为替换设备，请在中心平台重新生成令牌',
  ),
  'known-appliance': text(
    'The centre knows this appliance as another edge, which is revoked. Issue a new token for that one',
    '本机在中心平台已登记为另一个已吊销的节点，请为该节点重新生成令牌',
  ),
  failed: text('The exchange with the centre failed', '与中心平台交换数据失败'),
} satisfies Record<string, Text>;

export type LinkFault = keyof typeof LINK_FAULTS;

export const linkFields = {
  url: {
    kind: 'text',
    format: 'origin',
    max: 200,
    input: 'required',
    label: text('Centre’s address', '中心平台地址'),
    hint: text('https://centre.example.com', 'https://centre.example.com'),
    note: text(
      'Use https on any network that is not your own: password hashes travel on the link',
      '非自有网络请使用 https：同步内容包含密码散列',
    ),
  },
  token: {
    kind: 'text',
    format: 'code',
    max: 100,
    input: 'optional',
    secret: 'replaceable',
    label: text('Token', '令牌'),
    note: text(
      'The centre shows it once, when the edge is added. Leave it empty to keep the present one',
      '在中心平台新增节点时显示一次；留空则沿用当前令牌',
    ),
  },
  pin: {
    kind: 'text',
    max: 150,
    input: 'optional',
    label: text('Certificate fingerprint', '证书指纹'),
    note: text(
      'SHA-256. If it is given, only this certificate is accepted',
      'SHA-256。填写后只接受该证书',
    ),
  },
} as const satisfies Fields;

/** What an edge says of its link. */
export interface LinkStatus {
  url: string | null;
  pin: string | null;
  /** It was given on the command line, and the console cannot change it. */
  fixed: boolean;
  state: 'alone' | 'connecting' | 'connected' | 'failing';
  /** What the centre calls this edge. */
  name: string | null;
  contactAt: string | null;
  /** What the centre has not confirmed. `changes` are revocations made here of what the centre keeps. */
  backlog: { entries: number; rows: number; files: number; changes: number };
  /** When the oldest of those entries was written. */
  oldestAt: string | null;
  lastError: { at: string; fault: LinkFault; detail: string | null } | null;
  /** What came from the centre and is not in use yet. `failure` is null while its file is on its way. */
  unapplied: { key: string; failure: string | null }[];
}

/** On a row that another node owns. At an edge that is the centre, which has no id or name. */
export interface Keeper {
  edgeId: string | null;
  name: string | null;
}

/** The `data` of a 202 from a centre whose edge has not confirmed yet. */
export interface Pending {
  pending: true;
  requestIds: string[];
}

export const edgeField = {
  kind: 'reference',
  resource: 'edges',
  nameField: 'edgeName',
  label: text('Edge', '边缘节点'),
} as const;

export const handOverFields = {
  edgeId: { ...edgeField, input: 'required' },
} as const satisfies Fields;

/** What an edge gets from its centre. */
export interface ShareSummary {
  /** The edge had all of it, as it is now, when it last called. */
  inStep: boolean;
  /** By resource, how many living rows. */
  rows: Record<string, number>;
}
