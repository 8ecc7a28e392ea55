import type { Fields } from '../fields.ts';
import { defineResource, type RowOf } from '../resource.ts';
import { edgeField, LINK_FAULTS } from '../sync.ts';
import { text } from '../text.ts';
import { common } from './common.ts';

const view = ['sync:view'] as const;

export const edges = defineResource({
  name: 'edges',
  noun: text('edge', '边缘节点'),
  titleField: 'name',
  sort: 'name',
  notImported: true,
  marks: { view, create: 'sync:edit', edit: 'sync:edit', delete: 'sync:edit' },
  columns: ['name', 'state', 'version', 'contactAt', 'backlog', 'clockOffsetS', 'siteCount'],
  fields: {
    name: {
      kind: 'text',
      max: 40,
      input: 'required',
      individual: true,
      label: text('Edge name', '节点名称'),
    },
    remark: common.remark,
    state: {
      kind: 'choice',
      filter: true,
      label: text('State', '状态'),
      options: {
        connected: { label: text('Connected', '已连接'), tone: 'good' },
        reconnecting: { label: text('Reconnecting', '重连中'), tone: 'warning' },
        silent: { label: text('Silent', '失联'), tone: 'bad' },
        waiting: { label: text('Not joined yet', '尚未接入'), tone: 'neutral' },
        revoked: { label: text('Revoked', '已吊销'), tone: 'neutral' },
      },
    },
    online: { kind: 'flag', derived: true, label: text('Online', '在线') },
    version: { kind: 'text', label: text('Version', '版本') },
    contactAt: { kind: 'time', label: text('Last contact', '最近联系') },
    backlog: { kind: 'number', label: text('Backlog', '积压条数') },
    clockOffsetS: { kind: 'number', unit: 's', label: text('Clock offset', '时钟偏差') },
    siteCount: { kind: 'number', label: text('Sites', '站点数') },
    pendingCount: { kind: 'number', label: text('Pending requests', '待确认请求') },
    setAsideCount: { kind: 'number', label: text('Rows set aside', '搁置数据') },
    unappliedCount: {
      kind: 'number',
      label: text('Centre’s rows not yet in use there', '尚未生效的下发数据'),
    },
    refusal: {
      kind: 'choice',
      label: text('Last refused because', '最近拒绝原因'),
      options: Object.fromEntries(
        Object.entries(LINK_FAULTS).map(([fault, label]) => [fault, { label, tone: 'bad' }]),
      ),
    },
    address: { kind: 'text', label: text('Calls from', '来源地址') },
    restoredAt: { kind: 'time', label: text('Found restored', '发现恢复备份的时间') },
    createdAt: common.createdAt,
  },
});

export type Edge = RowOf<typeof edges>;

const edgeId = { ...edgeField, filter: true } as const;

const requestFields = {
  createdAt: { kind: 'time', filter: true, label: text('Asked', '发起时间') },
  edgeId,
  deed: { kind: 'text', label: text('Request', '请求内容') },
  resource: { kind: 'text', format: 'code', derived: true, label: text('Kind', '数据类别') },
  targetId: { kind: 'text', format: 'code', derived: true, label: text('Id', '编号') },
  targetName: { kind: 'text', label: text('About', '对象') },
  authorName: { kind: 'text', label: text('By', '发起人') },
  status: {
    kind: 'choice',
    filter: true,
    label: text('Status', '状态'),
    options: {
      pending: { label: text('Pending', '待确认'), tone: 'warning' },
      done: { label: text('Confirmed', '已确认'), tone: 'good' },
      overtaken: { label: text('Overtaken', '节点已先行处理'), tone: 'bad' },
      stranded: { label: text('Edge revoked', '节点已吊销'), tone: 'neutral' },
      refused: { label: text('Refused', '被拒绝'), tone: 'bad' },
      expired: { label: text('Expired', '已过期'), tone: 'neutral' },
      withdrawn: { label: text('Withdrawn', '已撤回'), tone: 'neutral' },
    },
  },
  answer: { kind: 'text', label: text('The edge’s answer', '节点答复') },
  answeredAt: { kind: 'time', label: text('Answered', '答复时间') },
  revokes: { kind: 'flag', derived: true, label: text('Takes a right away', '属于撤销类请求') },
  mayWithdraw: { kind: 'flag', derived: true, label: text('Can be withdrawn', '可撤回') },
} as const satisfies Fields;

export const edgeRequests = defineResource({
  name: 'edge-requests',
  noun: text('request', '下发请求'),
  titleField: 'deed',
  sort: '-createdAt',
  marks: { view },
  columns: ['createdAt', 'edgeId', 'deed', 'targetName', 'authorName', 'status', 'answer'],
  fields: requestFields,
});

export type EdgeRequest = RowOf<typeof edgeRequests>;

/** Whoever asks something of an edge must be able to see what came of it. */
export const ownRequests = defineResource({
  name: 'own-requests',
  noun: text('request of your own', '本人的下发请求'),
  titleField: 'deed',
  sort: '-createdAt',
  marks: { view: 'signed-in' },
  columns: ['createdAt', 'edgeId', 'deed', 'targetName', 'status', 'answer'],
  fields: requestFields,
});

export const setAsideRows = defineResource({
  name: 'set-aside-rows',
  noun: text('row set aside', '搁置数据'),
  titleField: 'rowKey',
  sort: '-receivedAt',
  marks: { view },
  columns: ['receivedAt', 'edgeId', 'tableName', 'cause', 'detail', 'attempts'],
  fields: {
    receivedAt: { kind: 'time', filter: true, label: text('Received', '接收时间') },
    edgeId,
    tableName: { kind: 'text', label: text('Table', '数据表') },
    rowKey: { kind: 'text', label: text('Key', '主键') },
    cause: {
      kind: 'choice',
      filter: true,
      label: text('Cause', '原因'),
      options: {
        foreign: { label: text('It belongs to another node', '属于其他节点'), tone: 'bad' },
        orphan: { label: text('What it belongs to is missing', '缺少所属数据'), tone: 'warning' },
        malformed: { label: text('It is not well formed', '格式不正确'), tone: 'bad' },
        failed: { label: text('The database refused it', '数据库拒绝写入'), tone: 'bad' },
      },
    },
    detail: { kind: 'text', label: text('Detail', '详情') },
    attempts: { kind: 'number', label: text('Tries', '尝试次数') },
    excerpt: { kind: 'text', format: 'multiline', label: text('Content', '内容') },
  },
});

export const clashes = defineResource({
  name: 'clashes',
  noun: text('clash', '重名冲突'),
  titleField: 'wanted',
  sort: '-foundAt',
  marks: { view },
  columns: ['foundAt', 'kind', 'wanted', 'ownerName', 'otherOwnerName', 'stored', 'status'],
  fields: {
    foundAt: { kind: 'time', label: text('Found', '发现时间') },
    kind: { kind: 'text', label: text('Kind', '数据类别') },
    resource: { kind: 'text', format: 'code', derived: true, label: text('List', '所在列表') },
    field: { kind: 'text', format: 'code', derived: true, label: text('Field', '字段') },
    wanted: { kind: 'text', label: text('Both are called', '重复的名称') },
    ownerName: { kind: 'text', label: text('One is from', '一方来自') },
    otherOwnerName: { kind: 'text', label: text('The other from', '另一方来自') },
    otherId: { kind: 'text', format: 'code', derived: true, label: text('Other id', '另一方编号') },
    stored: { kind: 'text', label: text('The first is shown here as', '前者在此显示为') },
    status: {
      kind: 'choice',
      filter: true,
      label: text('Status', '状态'),
      options: {
        open: { label: text('To be settled', '待处理'), tone: 'warning' },
        kept: { label: text('Both kept', '均已保留'), tone: 'neutral' },
      },
    },
  },
});

export type Clash = RowOf<typeof clashes>;
