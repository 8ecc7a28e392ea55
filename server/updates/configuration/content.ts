import {
  CONFIGURATION_FORMAT,
  type DeviceConfiguration,
} from '../../../drivers/lock/commissioning.ts';
import type { Address } from '../../../drivers/lock/instructions.ts';
import type { TrustedKey } from '../../../drivers/lock/signing.ts';
import type { LockType } from '../../contract/resources/lock-models.ts';
import { text } from '../../contract/text.ts';
import { isOneOf } from '../../db/expressions.ts';
import type { Db } from '../../db/tables.ts';
import { invalidField } from '../../http/api-error.ts';
import type { ParameterOrders } from '../../parameters/orders.ts';

const NO_DIAL_IN = text(
  'A chosen controller dials in, and the appliance was started without --fsu-port. Give the port that it will have',
  '所选控制器为主动接入方式，但本系统启动时未指定 --fsu-port，请填写将要使用的端口',
);

const NO_BROKER = text(
  'The appliance was started with no port for locks. Give the port that it will have',
  '本系统启动时未开启电子锁端口，请填写将要使用的端口',
);

/** Where a device that speaks TLS calls its centre's host, and the SHA-256 of the certificate that it is to accept. */
interface Secured {
  port: number;
  fingerprint: string;
}

export type ConfigurationFile = DeviceConfiguration & { tls?: Secured | null };

/** What is the same for all the files of one request. */
export interface Setting {
  db: Db;
  orders: ParameterOrders;
  trustedKey: TrustedKey;
  generatedAt: string;
  host: string;
  /** 0 if the appliance has none. */
  mqttPort: number;
  tls: Secured | null;
  fsuPort: number | null;
}

interface Device {
  id: string;
  deviceNo: string;
  secret: string | null;
}

const headOf = (
  { generatedAt, trustedKey }: Setting,
  { deviceNo, secret }: Device,
  centre: Address | null,
) => ({ format: CONFIGURATION_FORMAT, deviceNo, generatedAt, centre, secret, trustedKey }) as const;

/** A device reports its parameters' version as proof that it has their centre too, so that goes before the typed one. */
function linkOf({ orders, host, mqttPort, tls }: Setting, device: Device, calls = true) {
  const order = orders.due(device, { parameters: 0 });
  const centre = calls ? (order?.centre ?? { host, port: mqttPort }) : null;
  if (centre?.port === 0) throw invalidField('mqttPort', NO_BROKER);
  // Parameters name one port, and the device must call that one.
  const isSecured = calls && (!order?.centre || order.centre.port === tls?.port);
  return {
    centre,
    tls: isSecured ? tls : null,
    parameters: order ? { version: order.version, values: order.values } : null,
  };
}

/** Of these devices, those that call a centre of their parameters' choosing. */
export async function sentElsewhere(db: Db, orders: ParameterOrders, ids: string[]) {
  const calling = await db
    .selectFrom('field_devices')
    .select(['id', 'deviceNo', 'passive'])
    .where(isOneOf('id', ids))
    .where('gatewayId', 'is', null)
    .orderBy('deviceNo')
    .execute();
  return calling.flatMap(({ id, deviceNo, passive }) => {
    const centre = !passive && orders.due({ id, deviceNo }, { parameters: 0 })?.centre;
    return centre ? { deviceNo, centre: `${centre.host}:${centre.port}` } : [];
  });
}

async function lockFile(setting: Setting, device: Device): Promise<ConfigurationFile> {
  const { type, passive, gatewayNo, stateEpoch } = await setting.db
    .selectFrom('locks')
    .leftJoin('gateways', 'gateways.id', 'locks.gatewayId')
    .leftJoin('lock_states', 'lockId', 'locks.id')
    .select(['type', 'passive', 'gateways.deviceNo as gatewayNo', 'stateEpoch'])
    .where('locks.id', '=', device.id)
    .executeTakeFirstOrThrow();
  const { centre, tls, parameters } = linkOf(setting, device, !passive && !gatewayNo);
  return {
    ...headOf(setting, device, centre),
    tls,
    kind: 'lock',
    type: type as LockType,
    epoch: (stateEpoch ?? 0) + 1,
    gatewayNo,
    parameters,
  };
}

async function gatewayFile(setting: Setting, device: Device): Promise<ConfigurationFile> {
  const wired = setting.db
    .selectFrom('field_devices')
    .select('deviceNo')
    .where('gatewayId', '=', device.id);
  const locks = (await wired.orderBy('deviceNo').execute()).map(({ deviceNo }) => deviceNo);
  const { centre, tls, parameters } = linkOf(setting, device);
  return { ...headOf(setting, device, centre), tls, kind: 'gateway', locks, parameters };
}

async function controllerFile(setting: Setting, device: Device): Promise<ConfigurationFile> {
  const { db, fsuPort } = setting;
  const row = await db
    .selectFrom('controllers')
    .selectAll()
    .where('id', '=', device.id)
    .executeTakeFirstOrThrow();
  const intended = await db
    .selectFrom('controller_settings')
    .selectAll()
    .where('controllerId', '=', device.id)
    .execute();
  const { transport, host, port, baud, address } = row;
  if (transport === 'dial-in' && !fsuPort) throw invalidField('fsuPort', NO_DIAL_IN);
  return {
    ...headOf(
      setting,
      device,
      transport === 'dial-in' && fsuPort ? { host: setting.host, port: fsuPort } : null,
    ),
    kind: 'controller',
    address: address ?? 1,
    listen: transport === 'tcp' && host && port ? { host, port } : null,
    serial: transport === 'serial' && baud ? { baud } : null,
    settings: Object.fromEntries(intended.map(({ point, intended }) => [point, intended])),
  };
}

export const FILE_MAKERS = { lock: lockFile, gateway: gatewayFile, controller: controllerFile };
