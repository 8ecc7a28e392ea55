import { networkInterfaces } from 'node:os';
import * as z from 'zod';
import { deviceConfiguration } from '../../drivers/lock/commissioning.ts';
import { REFERENCE_FSU } from '../../drivers/profiles/ydt1363/reference-fsu.ts';
import { SimulatorFault } from '../fault.ts';
import { fingerprint } from './fleet-format.ts';
import type { Plan, PlannedSite, PlannedUnit, Wiring } from './plan.ts';
import { checkTyped } from './typed-file.ts';

const secured = z.object({
  tls: z.object({ port: z.int().min(1).max(65_535), fingerprint }).nullish(),
});

export const checkConfiguration = (name: string, given: unknown) => ({
  ...checkTyped(name, given, deviceConfiguration),
  ...checkTyped(name, given, secured),
});

export type Configuration = ReturnType<typeof checkConfiguration>;

type Of<Kind> = Extract<Configuration, { kind: Kind }>;

function secretOf({ deviceNo, secret }: Configuration): string {
  if (secret) return secret;
  throw new SimulatorFault(
    `the file of ${deviceNo} holds no secret, and a simulated device has none to keep`,
  );
}

function linkOf(file: Of<'lock' | 'gateway'>) {
  const { deviceNo, trustedKey, parameters, centre, tls } = file;
  return {
    ...{ deviceNo, trustedKey, parameters, secret: secretOf(file) },
    host: centre?.host ?? '',
    port: tls?.port ?? centre?.port ?? 0,
    tls: tls ? { fingerprint: tls.fingerprint } : undefined,
  };
}

function lockOf(file: Of<'lock'>) {
  const { type, epoch, gatewayNo, centre } = file;
  const passive = !centre && !gatewayNo;
  return { ...linkOf(file), type, epoch, gatewayNo: gatewayNo ?? undefined, passive };
}

const isOwnAddress = (host: string) =>
  Object.values(networkInterfaces()).some((cards) =>
    cards?.some(({ address }) => address === host),
  );

function wiringOf({ deviceNo, centre, listen, serial }: Of<'controller'>, path?: string): Wiring {
  if (centre) return { transport: 'dial-in', ...centre };
  if (listen) {
    const host = isOwnAddress(listen.host) ? listen.host : '127.0.0.1';
    return { transport: 'tcp', host, port: listen.port };
  }
  if (!path)
    throw new SimulatorFault(`${deviceNo} is on a serial line: name the port with --serial-port`);
  return { transport: 'serial', path, baud: serial?.baud ?? 9600, parity: 'none', stopBits: 1 };
}

function unitOf(file: Of<'controller'>, serialPath?: string): PlannedUnit {
  const { deviceNo, address, settings } = file;
  const wiring = wiringOf(file, serialPath);
  return { deviceNo, address, settings, wiring, profile: REFERENCE_FSU, secret: secretOf(file) };
}

/** The files name no sites, so a gateway with its locks makes one, and so does each other device. */
export function planOfConfigurations(files: Configuration[], serialPath?: string): Plan {
  const sites = new Map<string, PlannedSite>();
  for (const file of files) {
    const gatewayNo = file.kind === 'lock' && file.gatewayNo;
    if (
      gatewayNo &&
      !files.some(({ kind, deviceNo }) => kind === 'gateway' && deviceNo === gatewayNo)
    )
      throw new SimulatorFault(
        `${file.deviceNo} is wired to the gateway ${gatewayNo}, whose file is needed too`,
      );
    const code = gatewayNo || file.deviceNo;
    const site = sites.get(code) ?? { code, name: code, locks: [], gateways: [], equipment: [] };
    sites.set(code, site);
    if (file.kind === 'lock') site.locks.push(lockOf(file));
    else if (file.kind === 'gateway') site.gateways.push(linkOf(file));
    else site.equipment.push(unitOf(file, serialPath));
  }
  return { sites: [...sites.values()], keys: [] };
}
