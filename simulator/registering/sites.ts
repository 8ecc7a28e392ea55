import { randomBytes } from 'node:crypto';
import type { Address } from '../../drivers/lock/instructions.ts';
import type { TypedFleetFile } from '../sources/fleet-format.ts';
import type { Registrar } from './registrar.ts';

type TypedSite = TypedFleetFile['sites'][number];
type TypedUnit = NonNullable<TypedSite['equipment']>[number];

/** A grid of about a kilometre, so that the sites can be told apart on the map. */
const GRID = { longitude: 120.1, latitude: 30.2, step: 0.01, columns: 25 };
const POLL_S = 10;

export interface Setting {
  registrar: Registrar;
  prefix: string;
  districtId: string;
  /** This machine, as the appliance reaches it. */
  host: string;
  /** A port of `host` that is free for TCP and UDP alike. */
  nextPort(): Promise<number>;
  /** Where controllers call the appliance, if they can. */
  dialIn?: Address;
}

const newSecret = () => randomBytes(16).toString('hex');

async function equipmentOf(
  { host, nextPort, dialIn }: Setting,
  stem: string,
): Promise<TypedUnit[]> {
  const port = await nextPort();
  const modbus = { transport: 'tcp', host, port } as const;
  const units: Omit<TypedUnit, 'deviceNo'>[] = [
    { name: '开关电源 DC plant', profile: 'vertiv-netsure', host, port, community: newSecret() },
    { name: '空调 Air conditioner', profile: 'reference-air-conditioner', ...modbus, address: 1 },
    { name: '电表 Meter', profile: 'eastron-sdm120', ...modbus, address: 2 },
  ];
  if (dialIn) {
    const fsu = { name: '动环主机 FSU', profile: 'reference-fsu-tcp', secret: newSecret() };
    units.push({ ...fsu, transport: 'dial-in', ...dialIn });
  }
  return units.map((unit, place) => ({ deviceNo: `${stem}E${place + 1}`, ...unit }));
}

/** Odd numbers are rooms with two locks and equipment, and even ones cabinets with two locks behind a gateway. */
export async function registerSite(setting: Setting, number: number) {
  const { registrar, prefix, districtId } = setting;
  const isRoom = number % 2 === 1;
  const digits = String(number).padStart(4, '0');
  const [code, stem] = [`${prefix}-${digits}`, `${prefix}${digits}`];
  const name = `${isRoom ? '模拟机房 Simulated room' : '模拟光交箱 Simulated cabinet'} ${number}`;
  const { id: siteId } = await registrar.add('sites', {
    ...{ code, name, districtId, type: isRoom ? 'server-room' : 'cross-box' },
    longitude: GRID.longitude + GRID.step * ((number - 1) % GRID.columns),
    latitude: GRID.latitude + GRID.step * Math.floor((number - 1) / GRID.columns),
  });
  const add = async <Fields extends object>(resource: string, fields: Fields, more = {}) => {
    const { id, secret } = await registrar.add(resource, { ...fields, ...more, siteId });
    return { id, entry: { ...fields, secret: `${secret}` } };
  };

  const gateway = isRoom ? undefined : await add('gateways', { deviceNo: `${stem}GW` });
  const locks = [];
  for (const [place, door] of ['前门 Front door', '后门 Back door'].entries()) {
    const lock = {
      deviceNo: `${stem}L${place + 1}`,
      name: door,
      type: isRoom ? 'A1901' : 'A1865',
    } as const;
    const { entry } = await add('locks', lock, {
      gatewayId: gateway?.id,
      installState: 'in-service',
    });
    locks.push({ ...entry, gateway: gateway?.entry.deviceNo });
  }
  const equipment = isRoom ? await equipmentOf(setting, stem) : undefined;
  for (const { host, port, ...unit } of equipment ?? []) {
    const where = unit.transport === 'dial-in' ? {} : { host, port };
    await add('controllers', { ...unit, ...where, pollS: POLL_S });
  }
  const entry: TypedSite = { code, name, gateways: gateway && [gateway.entry], locks, equipment };
  return { siteId, entry };
}
