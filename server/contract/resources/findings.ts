import { keyField, personField } from '../access.ts';
import { type Fields, plainOptions } from '../fields.ts';
import { defineResource, type RowOf } from '../resource.ts';
import { text } from '../text.ts';
import { common } from './common.ts';

export const RULES = {
  'no-order': text('Opening with no order', '无工单开门'),
  'unusual-hour': text('Opening at an unusual hour', '非常规时段开门'),
  travel: text('Two distant sites too quickly', '短时异地开门'),
  gap: text('Gap in event numbers', '事件序号缺失'),
  clock: text('Clock drift', '时钟漂移'),
  flapping: text('Flapping device', '设备频繁抖动'),
  battery: text('Battery running out', '电池即将耗尽'),
};

export type Rule = keyof typeof RULES;

export const findingReviewFields = {
  note: {
    kind: 'text',
    format: 'multiline',
    max: 1000,
    input: 'required',
    label: text('What was found', '核查结论'),
  },
} as const satisfies Fields;

const hidden = (english: string, chinese: string) =>
  ({ kind: 'text', format: 'code', derived: true, label: text(english, chinese) }) as const;

export const findings = defineResource({
  name: 'findings',
  noun: text('finding', '疑似异常'),
  titleField: 'title',
  subtitleField: 'siteName',
  sort: '-at',
  marks: { view: ['findings:view'] },
  columns: ['at', 'title', 'siteId', 'evidence', 'status'],
  fields: {
    at: { kind: 'time', filter: true, label: text('Time', '发生时间') },
    title: { kind: 'text', derived: true, label: text('Finding', '异常') },
    rule: {
      kind: 'choice',
      filter: true,
      label: text('Rule', '异常类型'),
      options: plainOptions(RULES),
    },
    evidence: { kind: 'text', computed: true, label: text('Evidence', '判定依据') },
    siteId: common.site,
    districtId: common.district,
    device: { kind: 'text', format: 'code', label: text('Device', '设备') },
    deviceId: hidden('Device id', '设备 ID'),
    lockId: { ...common.lock, filter: undefined, derived: true },
    userId: { ...personField, filter: undefined, label: text('Opened by', '开锁人') },
    keyId: { ...keyField, filter: undefined },
    recordId: hidden('Open record', '开门记录'),
    /** These two are null for a reader whose scope does not reach the other site. */
    otherRecordId: hidden('The earlier open record', '前一条开门记录'),
    otherSiteId: {
      ...common.site,
      nameField: 'otherSiteName',
      filter: undefined,
      label: text('The site before', '前一站点'),
    },
    status: {
      kind: 'choice',
      filter: true,
      label: text('Status', '状态'),
      options: {
        open: { label: text('To check', '待核查'), tone: 'warning' },
        checked: { label: text('Checked', '已核查'), tone: 'good' },
        over: { label: text('Over by itself', '已自行恢复'), tone: 'neutral' },
      },
    },
    foundAt: { kind: 'time', label: text('Found', '发现时间') },
    reviewerId: {
      kind: 'reference',
      resource: 'accounts',
      nameField: 'reviewerName',
      label: text('Checked by', '核查人'),
    },
    reviewedAt: { kind: 'time', label: text('Checked', '核查时间') },
    note: { ...findingReviewFields.note, input: undefined },
  },
});

export type Finding = RowOf<typeof findings>;
