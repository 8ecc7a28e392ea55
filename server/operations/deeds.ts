import type { Fields } from '../contract/fields.ts';
import { mapFileFields } from '../contract/map.ts';
import { processFields, shelveFields } from '../contract/resources/alarms.ts';
import { commands } from '../contract/resources/commands.ts';
import { findingReviewFields } from '../contract/resources/findings.ts';
import { fingerprints } from '../contract/resources/fingerprints.ts';
import type { Action, Cause } from '../contract/resources/operations.ts';
import { parameterDevices } from '../contract/resources/parameter-devices.ts';
import { switchFields } from '../contract/resources/relays.ts';
import { configFields, logoFields, mailFields } from '../contract/settings.ts';
import { linkFields } from '../contract/sync.ts';
import { text } from '../contract/text.ts';
import { upkeepFields } from '../contract/upkeep.ts';
import {
  ACCOUNT_EVENTS,
  type AccountEvent,
  type BeforeAndAfter,
  type Entry,
} from '../journal/entries.ts';

import { isoTime } from '../system/iso-time.ts';

/** The journal entries that are people's doing. */
export const RECORDED = [
  'row.created',
  'row.updated',
  'row.deleted',
  'rows.imported',
  'rows.exported',
  'district.boundary-changed',
  'lock.replaced',
  'settings.changed',
  'mail.tested',
  'channel.tested',
  'deliveries.retried',
  'command.sent',
  'command.requested',
  'command.reviewed',
  'opening.overrode',
  'passes.issued',
  'io.configured',
  'alarm.handled',
  'finding.checked',
  'statistics.exported',
  'parameters.ordered',
  'controller.set',
  'relay.switched',
  'fingerprint.changed',
  'camera.used',
  'rollout.steered',
  'package.recycled',
  'configuration.generated',
  'audit.exported',
  'chain.checked',
  'lock.secret-issued',
  'device.secret-issued',
  'broker.password-changed',
  'sync.handled',
  'upkeep.handled',
  'appliance.key-adopted',
  'appliance.restored',
  'retention.applied',
  'refused',
  ...ACCOUNT_EVENTS.map((event) => `account.${event}` as const),
] as const;

const SETTINGS_FIELDS = {
  'sys-config': { ...configFields, ...logoFields },
  'email-config': mailFields,
  map: mapFileFields,
  'sync-link': linkFields,
  upkeep: upkeepFields,
};

const DETAILS = {
  created: { kind: 'number', label: text('New rows', '新增条数') },
  updated: { kind: 'number', label: text('Changed rows', '修改条数') },
  rows: { kind: 'number', label: text('Rows', '条数') },
  passes: { kind: 'number', label: text('Passes', '凭证数') },
  inputs: { kind: 'text', label: text('DI', 'DI') },
  outputs: { kind: 'text', label: text('DO', 'DO') },
  period: { kind: 'text', label: text('Period', '时间范围') },
  digest: { kind: 'text', label: text('SHA-256', 'SHA-256') },
  entries: { kind: 'number', label: text('Entries', '条目数') },
  centre: { kind: 'text', label: text('Address in it', '文件中的地址') },
  replacedSecret: { kind: 'flag', label: text('Secret replaced', '已替换密钥') },
  file: { kind: 'text', label: text('File', '文件') },
  kid: { kind: 'text', label: text('Key', '密钥编号') },
  records: { kind: 'number', label: text('Door records', '门禁记录') },
  alarms: { kind: 'number', label: text('Alarms', '告警') },
  orders: { kind: 'number', label: text('Work orders', '工单') },
  media: { kind: 'number', label: text('Pictures and clips', '图片和录像') },
  intact: { kind: 'flag', label: text('Intact', '完整') },
} as const satisfies Fields;

export interface Deed extends BeforeAndAfter {
  action: Action;
  cause?: Cause;
  call?: string;
  resource?: string;
  id?: string;
  /** Those of the resource, unless given. */
  fields?: Fields;
}

export function deedOf({ type, body, personal }: Entry<(typeof RECORDED)[number]>): Deed {
  const whole = ({ before, after }: BeforeAndAfter): BeforeAndAfter => {
    const erasable: BeforeAndAfter = personal ?? {};
    return {
      before: Object.assign({}, before, erasable.before),
      after: Object.assign({}, after, erasable.after),
    };
  };
  switch (type) {
    case 'row.created':
      return { ...body, ...whole(body), ...(body.ofMany && { after: {} }), action: 'created' };
    case 'row.updated':
      return {
        ...body,
        ...whole(body),
        action:
          body.step ??
          (['registrations', 'applications'].includes(body.resource) ? 'reviewed' : 'updated'),
      };
    case 'row.deleted':
      return { ...body, ...whole(body), action: 'deleted' };
    case 'rows.imported':
      return { action: 'imported', resource: body.resource, fields: DETAILS, after: body };
    case 'rows.exported':
      return { action: 'exported', resource: body.resource, fields: DETAILS, after: body };
    case 'district.boundary-changed':
      return { action: 'boundary-changed', resource: 'districts', id: body.id };
    case 'lock.replaced':
      return {
        action: 'replaced',
        resource: 'locks',
        id: body.lockId,
        after: { replacedById: body.byLockId },
      };
    case 'settings.changed':
      return {
        ...whole(body),
        action: 'updated',
        resource: body.section,
        fields: SETTINGS_FIELDS[body.section],
      };
    case 'mail.tested':
      return { action: 'mail', resource: 'email-config' };
    case 'channel.tested':
      return { action: 'connection-tested', resource: 'notification-channels', id: body.id };
    case 'deliveries.retried':
      return { action: 'resent', resource: 'deliveries', fields: DETAILS, after: body };
    case 'command.requested':
    case 'command.sent': {
      const sent = body.override ? 'override' : body.method === 'scan' ? 'scan' : 'unlock';
      return {
        action: type === 'command.sent' ? sent : 'unlock-requested',
        resource: 'locks',
        id: body.lockId,
        fields: commands.fields,
        after: { reason: body.reason, ...personal },
      };
    }
    case 'command.reviewed': {
      const action = body.approved ? 'unlock-approved' : 'unlock-declined';
      return { action, resource: 'locks', id: body.lockId };
    }
    case 'opening.overrode':
      return { action: 'override', resource: 'locks', id: body.lockId };
    case 'passes.issued': {
      const holder = body.keyId
        ? { resource: 'keys', id: body.keyId }
        : { resource: 'accounts', id: body.userId };
      return {
        ...holder,
        action: 'passes-issued',
        fields: DETAILS,
        after: { passes: body.passes.length },
      };
    }
    case 'io.configured': {
      const spelled = (list: { name: string; mode: string }[]) =>
        list.map(({ name, mode }, channel) => `${channel + 1} ${name} (${mode})`).join(', ');
      const after = {
        inputs: spelled(body.channels.inputs),
        outputs: spelled(body.channels.outputs),
      };
      return {
        action: 'io-configured',
        resource: body.resource,
        id: body.id,
        fields: DETAILS,
        after,
      };
    }
    case 'alarm.handled': {
      const fields = { ...processFields, ...shelveFields };
      return { action: `alarm-${body.deed}`, resource: 'alarms', id: body.id, fields, after: body };
    }
    case 'finding.checked':
      return {
        action: 'finding-checked',
        resource: 'findings',
        id: body.id,
        fields: findingReviewFields,
        after: body,
      };
    case 'statistics.exported':
      return { action: 'statistics-exported' };
    case 'parameters.ordered':
      return {
        action: body.configurationId ? 'parameters-synced' : 'parameters-cancelled',
        resource: body.resource,
        id: body.id,
        fields: { configurationId: parameterDevices.fields.configurationId },
        before: { configurationId: body.formerId },
        after: { configurationId: body.configurationId },
      };
    case 'controller.set': {
      const { points } = body;
      const each = <Value>(pick: (point: (typeof points)[number]) => Value) =>
        Object.fromEntries(points.map((one) => [one.point, pick(one)]));
      return {
        action: 'equipment-set',
        resource: 'controllers',
        id: body.controllerId,
        fields: each(({ label }) => ({ kind: 'number' as const, label })),
        before: each(({ before }) => before),
        after: each(({ after }) => after),
      };
    }
    case 'relay.switched':
      return {
        action: 'relay-switched',
        resource: 'relays',
        id: body.relayId,
        fields: switchFields,
        after: { ...body },
      };
    case 'fingerprint.changed': {
      const { controllerId, slot, state } = fingerprints.fields;
      const options = { ...state.options, erased: { label: text('Erased', '已删除') } };
      return {
        action: 'fingerprint',
        resource: 'accounts',
        id: body.accountId,
        fields: { controllerId, slot, state: { ...state, options } },
        after: body,
      };
    }
    case 'camera.used':
      return {
        action: body.deed === 'tested' ? 'connection-tested' : `camera-${body.deed}`,
        resource: 'cameras',
        id: body.id ?? undefined,
      };
    case 'rollout.steered': {
      const action = `rollout-${body.deed}` as const;
      return {
        action,
        resource: 'firmware-rollouts',
        id: body.id,
        fields: DETAILS,
        after: { ...body },
      };
    }
    case 'package.recycled':
      return { action: body.deed, resource: 'upgrade-packages', id: body.id };
    case 'configuration.generated':
      return {
        action: 'configured',
        resource: body.resource,
        id: body.id,
        fields: DETAILS,
        after: body,
      };
    case 'audit.exported': {
      const after = { period: `${isoTime(body.from)} – ${isoTime(body.to)}`, digest: body.digest };
      return {
        action: 'audit-exported',
        resource: 'sites',
        id: body.siteId,
        fields: DETAILS,
        after,
      };
    }
    case 'chain.checked':
      return { action: 'chain-checked', resource: 'operations', fields: DETAILS, after: body };
    case 'device.secret-issued':
      return { ...body, action: 'secret-issued' };
    case 'broker.password-changed':
      return { action: 'password-changed', resource: 'brokers', id: body.id };
    case 'lock.secret-issued':
      return { action: 'secret-issued', resource: 'locks', id: body.lockId };
    case 'upkeep.handled':
      return {
        action: body.deed,
        resource: 'upkeep',
        fields: DETAILS,
        after: body.file ? { file: body.file } : {},
      };
    case 'appliance.key-adopted':
      return {
        action: 'key-rotated',
        resource: 'upkeep',
        fields: DETAILS,
        after: { kid: body.kid },
      };
    case 'appliance.restored': {
      const period = [body.backupAt, body.lostUntil]
        .map((time) => new Date(time).toISOString())
        .join(' – ');
      return { action: 'backup-restored', resource: 'upkeep', fields: DETAILS, after: { period } };
    }
    case 'retention.applied':
      return { action: 'aged-out', resource: 'upkeep', fields: DETAILS, after: body };
    case 'sync.handled':
      return {
        action: body.deed,
        resource: 'edges',
        id: body.edgeId,
        fields: DETAILS,
        after: body,
      };
    case 'refused':
      return body;
    default: {
      const action = type.slice('account.'.length) as AccountEvent;
      return { action, resource: 'accounts', id: body.accountId, call: body.call };
    }
  }
}
