import { createHash } from 'node:crypto';
import type { Device, Surroundings } from '../../../drivers/equipment/device.ts';
import { DeviceFault } from '../../../drivers/equipment/fault.ts';
import { type Lease, Lines } from '../../../drivers/equipment/lines.ts';
import type { SerialSettings } from '../../../drivers/equipment/streams.ts';
import type { Profile } from '../../../drivers/profiles/index.ts';
import type { SnmpProfile } from '../../../drivers/profiles/snmp/model.ts';
import type { SnmpCredentials } from '../../../drivers/snmp/credentials.ts';
import type { TrapReceiver, TrapRefusal } from '../../../drivers/snmp/traps.ts';
import type { DialIns, Refusal } from '../../../drivers/ydt1363/dial-ins.ts';
import {
  type Connection,
  CREDENTIALS,
  type Credentials,
  connectionFields,
} from '../../contract/connection.ts';
import type { Core } from '../../core.ts';
import type { Tables } from '../../db/tables.ts';
import type { RejectionCause, Rejections } from '../../devices/rejections.ts';
import { binding, listen } from '../../system/listen.ts';
import type { Trap } from '../events.ts';
import { parseVersion } from './settings.ts';

type Column = Exclude<keyof Connection, keyof Credentials>;

export const CONNECTION_COLUMNS = Object.keys(connectionFields).filter(
  (name) => !CREDENTIALS.some((credential) => credential === name),
) as Column[];

export type Target = Pick<Tables['controllers'], Column | 'deviceNo'>;

interface Hooks extends Omit<Surroundings, 'clock'> {
  /** It has dialled in. Without this, it is not waited for. */
  arrived?(): void;
  /** Resolves once the trap is stored. */
  trapped?(trap: Trap): Promise<void>;
}

export interface Listeners {
  host: string;
  trapPort?: number;
  fsuPort?: number;
}

const TRAP_CAUSES: Partial<Record<TrapRefusal, RejectionCause>> = {
  'unknown-sender': 'trap-unknown',
  malformed: 'trap-malformed',
  'too-many': 'trap-dropped',
  'not-stored': 'trap-dropped',
};

const CALL_CAUSES: Record<Refusal, RejectionCause> = {
  unknown: 'unknown-device',
  'wrong-address': 'wrong-address',
  'wrong-secret': 'wrong-secret',
  'no-proof': 'wrong-secret',
  unidentified: 'unidentified',
  'too-many': 'unidentified',
};

/** Gives a device its driver and its way there. A driver is loaded when the first device needs it. */
export class Connector {
  ports: Record<'trapPort' | 'fsuPort', number | null> = { trapPort: null, fsuPort: null };
  private readonly lines: Lines;
  private traps: TrapReceiver | undefined;
  private dialIns: DialIns | undefined;

  constructor(
    private readonly core: Core,
    private readonly rejections: Rejections,
  ) {
    this.lines = new Lines(core.clock);
  }

  async listen({ host, trapPort, fsuPort }: Listeners) {
    const { core, rejections, ports } = this;
    if (trapPort !== undefined) {
      const { TrapReceiver } = await import('../../../drivers/snmp/traps.ts');
      const { engineIdFrom } = await import('../../../drivers/snmp/authority.ts');
      const traps = new TrapReceiver(core.clock, {
        engineId: engineIdFrom(createHash('sha256').update(core.nodeId).digest().subarray(0, 12)),
        refused: (address, reason) =>
          rejections.note(address, TRAP_CAUSES[reason] ?? 'trap-credentials', address),
      });
      this.traps = traps;
      ports.trapPort = await binding(host, trapPort, '--trap-port', () =>
        traps.listen(host, trapPort),
      );
    }
    if (fsuPort !== undefined) {
      const { DialIns } = await import('../../../drivers/ydt1363/dial-ins.ts');
      this.dialIns = new DialIns(core.clock, {
        refused: (deviceNo, reason, address) =>
          rejections.note(deviceNo ?? address, CALL_CAUSES[reason], address),
      });
      ports.fsuPort = await listen(this.dialIns.server, host, fsuPort, '--fsu-port');
    }
    return ports;
  }

  async close() {
    await Promise.all([this.traps?.close(), this.dialIns?.close()]);
  }

  /** `credentials` are undefined when they could not be unsealed. */
  async open(
    profile: Profile,
    target: Target,
    credentials: Credentials | undefined,
    hooks: Hooks,
  ): Promise<Device> {
    if (!credentials) return failing('credentials-lost');
    const surroundings = { ...hooks, clock: this.core.clock };
    if (profile.protocol === 'snmp') return this.openSnmp(profile, target, credentials, hooks);

    const { deviceNo, transport, timeoutMs } = target;
    const unit = { address: target.address ?? 1, timeoutMs };
    if (profile.protocol === 'modbus') {
      const { ModbusDevice } = await import('../../../drivers/modbus/device.ts');
      const framing = transport === 'tcp' ? 'tcp' : 'rtu';
      return new ModbusDevice(profile, this.lease(target), { ...unit, framing }, surroundings);
    }
    const { YdtDevice } = await import('../../../drivers/ydt1363/device.ts');
    const secret = profile.authenticated ? credentials.secret : undefined;
    const caller = { deviceNo, secret, host: target.host ?? undefined };
    const lease =
      transport === 'dial-in'
        ? hooks.arrived && this.dialIns?.lease(caller, hooks.arrived)
        : this.lease(target);
    if (!lease) return failing('not-dialled-in');
    const version = profile.authenticated ? undefined : parseVersion(target.version);
    return new YdtDevice(profile, lease, { ...unit, deviceNo, secret, version }, surroundings);
  }

  private lease({
    transport,
    host,
    port,
    serialPath: path,
    baud,
    parity,
    stopBits,
  }: Target): Lease {
    return this.lines.lease(
      transport === 'serial'
        ? { serial: { path, baud, parity, stopBits } as SerialSettings }
        : this.core.destinations.to(String(host), Number(port)),
    );
  }

  private async openSnmp(
    profile: SnmpProfile,
    target: Target,
    secrets: Credentials,
    hooks: Hooks,
  ): Promise<Device> {
    const { SnmpDevice } = await import('../../../drivers/snmp/device.ts');
    const { snmpVersion, snmpUser: user, authProtocol, privProtocol, timeoutMs } = target;
    const version = snmpVersion?.slice(1);
    const { community, writeCommunity, authPassword, privPassword } = secrets;
    const credentials = (
      version === '3'
        ? { version, user, authProtocol, authPassword, privProtocol, privPassword }
        : { version, community, writeCommunity }
    ) as SnmpCredentials;
    const host = String(target.host);
    // The API is not on UDP, so no port of this machine is barred.
    const { lookup } = this.core.destinations.to(host, 0);
    const agent = { host, port: Number(target.port), lookup, timeoutMs, credentials };
    const device = new SnmpDevice(profile, agent, { ...hooks, clock: this.core.clock });
    const forget = hooks.trapped && this.traps?.expect(agent, hooks.trapped);
    return {
      read: (urgent) => device.read(urgent),
      write: (point, value) => device.write(point, value),
      pulse: (point, durationMs) => device.pulse(point, durationMs),
      close() {
        forget?.();
        device.close();
      },
    };
  }
}

function failing(cause: DeviceFault['cause']): Device {
  const fail = () => Promise.reject(new DeviceFault(cause));
  return { read: fail, write: fail, pulse: fail, close() {} };
}
