import { ioState } from '../io.ts';
import { parameterState } from '../parameters.ts';
import { defineResource, type RowOf } from '../resource.ts';
import { text } from '../text.ts';
import { common } from './common.ts';
import { locks } from './locks.ts';

const lock = locks.fields;
const { activated, disabled } = lock.status.options;
const { online, offline, unknown } = lock.presence.options;

export const MAX_GATEWAY_LOCKS = 64;

export const gateways = defineResource({
  name: 'gateways',
  noun: text('gateway', '智能网关'),
  titleField: 'deviceNo',
  subtitleField: 'siteName',
  sort: '-createdAt',
  marks: {
    view: ['gateways:view'],
    create: 'gateways:create',
    edit: 'gateways:edit',
    delete: 'gateways:delete',
  },
  columns: ['deviceNo', 'siteId', 'presence', 'lockCount', 'power', 'ioState', 'lastSeenAt'],
  fields: {
    deviceNo: { ...lock.deviceNo, aliases: ['device id', 'gateway number', '设备号', '网关编号'] },
    name: { kind: 'text', max: 100, input: 'optional', label: text('Name', '名称') },
    siteId: { ...common.site, input: 'required' },
    districtId: common.district,
    cabinetId: lock.cabinetId,
    sim: lock.sim,
    secret: lock.secret,
    status: { ...lock.status, options: { activated, disabled } },
    online: lock.online,
    presence: { ...lock.presence, options: { online, offline, unknown, disabled } },
    lastSeenAt: lock.lastSeenAt,
    lockCount: common.lockCount,
    buffered: { kind: 'number', label: text('Events waiting in it', '缓存事件数') },
    power: lock.power,
    dualPower: lock.dualPower,
    builtInPower: lock.builtInPower,
    battery: lock.battery,
    di: lock.di,
    do: lock.do,
    ioState,
    parameterState,
    readingsAt: lock.readingsAt,
    firmware: lock.firmware,
    setAsideCount: lock.setAsideCount,
    remark: common.remark,
    createdAt: common.createdAt,
    updatedAt: common.updatedAt,
  },
});

export type Gateway = RowOf<typeof gateways>;
