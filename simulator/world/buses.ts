import type { Clock } from '../../drivers/clock.ts';
import { DeviceFault, type FaultCause } from '../../drivers/equipment/fault.ts';
import { openSerial } from '../../drivers/equipment/streams.ts';
import type { Profile } from '../../drivers/profiles/index.ts';
import { EmulatedFsu } from '../equipment/fsu.ts';
import { modbusResponder } from '../equipment/modbus.ts';
import { type Responder, serveOnTcp } from '../equipment/ports.ts';
import { serveSnmp } from '../equipment/snmp.ts';
import { EmulatedUnit } from '../equipment/unit.ts';
import { ydtResponder } from '../equipment/ydt.ts';
import { dialIn } from '../equipment/ydt-dial-in.ts';
import { messageOf, SimulatorFault } from '../fault.ts';
import type { PlannedUnit, Wiring } from '../sources/plan.ts';

const SERIAL_CAUSES: Partial<Record<FaultCause, string>> = {
  'no-serial-support':
    'serial ports need the optional package “serialport”, which is not installed or does not load here. Install it beside Sitewarden, or use TCP',
  'no-such-port': 'there is no such serial port',
  'port-busy': 'another program has it open',
  'port-denied': 'this user may not open it, or another program has it open',
};
const NETWORK_CAUSES: Record<string, string> = {
  EADDRINUSE: 'another program has that port',
  EADDRNOTAVAIL: 'this machine does not have that address',
  EACCES: 'this user may not listen on that port',
};

export const causeOf = (error: unknown) =>
  (error instanceof DeviceFault
    ? SERIAL_CAUSES[error.cause]
    : NETWORK_CAUSES[`${(error as NodeJS.ErrnoException).code}`]) ?? messageOf(error);

const placeOf = (wiring: Wiring) =>
  wiring.transport === 'serial' ? wiring.path : `${wiring.host} port ${wiring.port}`;

function busOf({ deviceNo, wiring }: PlannedUnit): string {
  if (wiring.transport === 'dial-in') return `call of ${deviceNo}`;
  return `${wiring.transport === 'udp' ? 'UDP' : 'stream'} ${placeOf(wiring)}`;
}

async function openBus({ wiring, deviceNo }: PlannedUnit, responder: Responder, clock: Clock) {
  if (wiring.transport === 'dial-in')
    return dialIn({ responder, registration: deviceNo }, wiring.port, clock, wiring.host);
  if (wiring.transport !== 'serial') return serveOnTcp(responder, wiring.port, wiring.host);
  const { stream, cut } = await openSerial(wiring);
  responder(stream.on('error', () => {}));
  return { stop: async () => void cut() };
}

type Bus = [PlannedUnit, ...PlannedUnit[]];

function gather(planned: PlannedUnit[]): Bus[] {
  const buses = new Map<string, Bus>();
  for (const unit of planned) {
    const { deviceNo, address, wiring } = unit;
    const bus = buses.get(busOf(unit));
    const rival = bus?.find((other) => other.address === address || wiring.transport === 'udp');
    if (rival)
      throw new SimulatorFault(
        `${deviceNo} and ${rival.deviceNo} have the same address on ${placeOf(wiring)}`,
      );
    buses.set(busOf(unit), bus ? [...bus, unit] : [unit]);
  }
  return [...buses.values()];
}

/** Emulated equipment on its ports. Each unit on a bus hears every request, and answers its own. */
export class Buses {
  /** By device number. */
  readonly units = new Map<string, EmulatedUnit>();
  private readonly running: { stop(): unknown }[] = [];

  private constructor(private readonly clock: Clock) {}

  static async open(planned: PlannedUnit[], clock: Clock): Promise<Buses> {
    const buses = new Buses(clock);
    for (const bus of gather(planned)) {
      await buses.serve(bus).catch(async (error) => {
        await buses.stop();
        const [{ deviceNo, wiring }] = bus;
        throw new SimulatorFault(`${deviceNo} cannot use ${placeOf(wiring)}: ${causeOf(error)}`);
      });
    }
    return buses;
  }

  async stop() {
    await Promise.all(this.running.splice(0).map((part) => part.stop()));
  }

  private async serve(bus: Bus) {
    const [first] = bus;
    const { profile, wiring, community = '' } = first;
    if (profile.protocol === 'snmp' && wiring.transport === 'udp') {
      const credentials = { version: '2c', community } as const;
      this.running.push(await serveSnmp(this.unitOf(first, profile), { ...wiring, credentials }));
      return;
    }
    const responders = bus.flatMap((planned) => this.responderOf(planned) ?? []);
    const everyUnit: Responder = (stream) => {
      stream.setMaxListeners(0);
      for (const respond of responders) respond(stream);
    };
    this.running.push(await openBus(first, everyUnit, this.clock));
  }

  private unitOf<Own extends Profile>({ deviceNo }: PlannedUnit, profile: Own) {
    const unit = new EmulatedUnit(profile, this.clock);
    this.units.set(deviceNo, unit);
    this.running.push(unit);
    return unit;
  }

  private responderOf(planned: PlannedUnit): Responder | undefined {
    const { deviceNo, profile, address, wiring, secret = '', settings = {} } = planned;
    if (profile.protocol === 'snmp') return undefined;
    if (profile.protocol === 'modbus') {
      const units = new Map([[address, this.unitOf(planned, profile)]]);
      return modbusResponder(units, wiring.transport === 'tcp' ? 'tcp' : 'rtu');
    }
    const unit = this.unitOf(planned, profile);
    if (!profile.authenticated) return ydtResponder(new Map([[address, unit]]));
    const fsu = new EmulatedFsu(unit, { deviceNo, secret }, address);
    this.running.push(fsu);
    for (const [point, value] of Object.entries(settings)) unit.write(point, value);
    return wiring.transport === 'dial-in' ? fsu.dialledResponder : fsu.responder;
  }
}
