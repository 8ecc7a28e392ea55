import { type Fields, plainOptions } from '../fields.ts';
import { defineResource, type RowOf } from '../resource.ts';
import { text } from '../text.ts';
import { common, nameField } from './common.ts';
import { controllers, presenceFields } from './controllers.ts';

const pulseS = {
  kind: 'number',
  range: [0.1, 3000],
  unit: 's',
  input: 'optional',
  label: text('Pulse length', '点动时长'),
} as const;

export const relays = defineResource({
  name: 'relays',
  noun: text('relay', '继电器'),
  titleField: 'name',
  subtitleField: 'siteName',
  sort: 'number',
  marks: {
    view: ['relays:view'],
    create: 'relays:create',
    edit: 'relays:edit',
    delete: 'relays:delete',
  },
  columns: ['number', 'name', 'siteId', 'controllerId', 'doNo', 'presence', 'doState'],
  fields: {
    number: {
      kind: 'text',
      format: 'code',
      max: 64,
      input: 'required',
      individual: true,
      label: text('Relay number', '继电器编号'),
      aliases: ['编号'],
    },
    name: {
      ...nameField,
      hint: text('What it switches, such as “Room light”', '所控制的对象，例如“机房照明”'),
    },
    siteId: common.site,
    districtId: common.district,
    controllerId: { ...common.controller, input: 'required', individual: true },
    doNo: {
      kind: 'number',
      whole: true,
      range: [1, 64],
      input: 'required',
      individual: true,
      label: text('DO number', '关联 DO 编号'),
      aliases: ['DO', 'DO编号'],
    },
    doName: { kind: 'text', computed: true, label: text('DO name', '关联 DO 名称') },
    doState: {
      kind: 'choice',
      filter: true,
      label: text('DO state', 'DO 状态'),
      options: {
        on: { label: text('On', '吸合'), tone: 'good' },
        off: { label: text('Off', '断开'), tone: 'neutral' },
        unknown: { label: text('Unknown', '未知'), tone: 'warning' },
      },
    },
    pulseS: {
      ...pulseS,
      initial: 3,
      note: text('Seconds. The board times it by itself', '单位为秒。由继电器板自行计时'),
    },
    pulseMaxS: {
      kind: 'number',
      computed: true,
      unit: 's',
      label: text('Longest pulse', '最长点动时长'),
    },
    use: {
      computed: true,
      kind: 'choice',
      label: text('Use', '用途'),
      options: plainOptions({
        switch: text('Switched here', '在此开关'),
        strike: text('Door strike', '电控锁'),
      }),
    },
    lockId: { ...common.lock, nameField: 'lockNo', filter: undefined },
    status: controllers.fields.status,
    presence: presenceFields.presence,
    lastSeenAt: presenceFields.lastSeenAt,
    remark: common.remark,
    createdAt: common.createdAt,
    updatedAt: common.updatedAt,
  },
});

export type Relay = RowOf<typeof relays> & {
  /** False for a strike whose pulse cannot be cut short. */
  takesOff: boolean;
};

export const switchFields = {
  action: {
    kind: 'choice',
    input: 'required',
    label: text('Action', '操作'),
    options: plainOptions({
      on: text('On', '吸合'),
      off: text('Off', '断开'),
      pulse: text('Pulse', '点动'),
    }),
  },
  pulseS,
} as const satisfies Fields;

export interface SwitchResult {
  /** `accepted` is a pulse that the board took, and that was over before it could be read back. */
  outcome: 'confirmed' | 'accepted' | 'differs' | 'unconfirmed' | 'refused';
  message: string | null;
  doState: Relay['doState'];
}
