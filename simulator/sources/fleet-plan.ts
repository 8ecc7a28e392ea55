import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { addressOf } from '../appliance/line.ts';
import type { Trust } from '../appliance/trust.ts';
import { messageOf, SimulatorFault } from '../fault.ts';
import type { FleetFile } from './fleet-format.ts';
import type { Plan, PlannedUnit } from './plan.ts';

const EPOCHS_BEGIN = Date.UTC(2026, 0);

/** A simulated lock keeps nothing, and each run needs a higher epoch than the last: the time gives one. */
const epochAt = (now: number) => Math.max(1, Math.floor((now - EPOCHS_BEGIN) / 1000));

export function readAuthority(path: string): string {
  let pem: string;
  try {
    pem = new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw new SimulatorFault(`cannot read the certificate ${path}: ${messageOf(error)}`);
  }
  try {
    new X509Certificate(pem);
    return pem;
  } catch {
    throw new SimulatorFault(`${path} is not a PEM certificate, which begins with -----BEGIN`);
  }
}

function plannedUnit(unit: FleetFile['sites'][number]['equipment'][number]): PlannedUnit {
  const { deviceNo, name, profile, community, secret, transport, parity, stopBits } = unit;
  const { host = '127.0.0.1', port = 0, serialPath: path = '' } = unit;
  const { address = profile.defaults?.address ?? 1, baud = profile.defaults?.baud ?? 9600 } = unit;
  return {
    ...{ deviceNo, name, profile, community, secret, address },
    wiring:
      transport === 'serial'
        ? { transport, path, baud, parity, stopBits }
        : { transport, host, port },
  };
}

/** `folder` is where the file lies, from which its certificates are found. */
export function planOfFleet(file: FleetFile, folder: string, now: number): Plan {
  const { appliance, broker, trustedKey = { kid: '', publicKey: '' }, keys } = file;
  const trustOf = ({ fingerprint, ca }: Trust): Trust => ({
    fingerprint,
    ca: ca && readAuthority(resolve(folder, ca)),
  });
  const link = {
    ...(broker ? addressOf(broker.url) : { host: '', port: 0 }),
    tls: broker?.url.startsWith('mqtts:') ? trustOf(broker) : undefined,
    trustedKey,
  };
  return {
    appliance: appliance && {
      origin: appliance.url,
      trust: trustOf(appliance),
      dockToken: appliance.dockToken,
    },
    prefixes: file.prefix ? [file.prefix] : [],
    keys,
    sites: file.sites.map(({ code, name = code, gateways, locks, equipment }) => ({
      code,
      name,
      gateways: gateways.map((gateway) => ({ ...link, ...gateway })),
      locks: locks.map(({ gateway: gatewayNo, ...lock }) => ({
        ...{ ...link, ...lock, gatewayNo },
        epoch: epochAt(now),
      })),
      equipment: equipment.map(plannedUnit),
    })),
  };
}
