import { declaredId } from '../../drivers/profiles/model.ts';
import type { LockType } from '../../firmware/models.ts';
import type { Surroundings } from '../../firmware/sensors.ts';
import type { EmulatedUnit } from '../equipment/unit.ts';
import { SimulatorFault } from '../fault.ts';
import type { LockHost } from '../lock-host.ts';
import type { SimulatedGateway } from '../simulated-gateway.ts';
import { SimulatedLock } from '../simulated-lock.ts';

export interface Door {
  name?: string;
  type: LockType;
  lock: LockHost;
  gateway?: SimulatedGateway;
}

export interface Equipment {
  deviceNo: string;
  name?: string;
  unit: EmulatedUnit;
}

export interface SiteParts {
  code: string;
  name: string;
  doors: Door[];
  gateways: SimulatedGateway[];
  equipment: Equipment[];
}

/** What reads nothing without mains: its voltages, currents and powers, and what it drives. */
const FED_BY_MAINS =
  /^(acVoltage|acCurrent|phaseVoltage|phaseCurrent|frequency|activePower|rectifierCurrent|compressor|(voltage|current|power)[ABC])$/;
/** What a string of 24 lead cells, or 15 lithium ones, falls to under load. */
const ON_BATTERY_VOLTS = 49.2;

/** What a point reads during a mains failure, if that changes it. */
function withoutMains(unit: EmulatedUnit, point: string): number | undefined {
  if (FED_BY_MAINS.test(declaredId(point))) return 0;
  if (point === 'batteryCurrent') return -(unit.get('loadCurrent') ?? 15);
  const isDc = ['power', 'battery', 'fsu'].includes(unit.profile.kind);
  return point === 'dcVoltage' && isDc ? ON_BATTERY_VOLTS : undefined;
}

/** The link over which a door is heard. A passive lock has none. */
export const connectionOf = ({ lock, gateway }: Door) =>
  lock instanceof SimulatedLock ? lock : gateway;

/** One place, whose devices share its air, water, mains and network. */
export class Site {
  readonly code: string;
  readonly name: string;
  readonly doors: Door[];
  readonly gateways: SimulatedGateway[];
  readonly equipment: Equipment[];
  hasNetwork = true;
  private isMainsCut = false;
  /** Those that the cut has silenced, as opposed to those that were dead before. */
  private silenced: EmulatedUnit[] = [];

  constructor(parts: SiteParts) {
    this.code = parts.code;
    this.name = parts.name;
    this.doors = parts.doors;
    this.gateways = parts.gateways;
    this.equipment = parts.equipment;
  }

  get connections(): (SimulatedLock | SimulatedGateway)[] {
    const own = this.doors.flatMap(({ lock }) => (lock instanceof SimulatedLock ? lock : []));
    return [...this.gateways, ...own];
  }

  get hasMains(): boolean {
    return !this.isMainsCut && !this.senses(({ primaryFeed }) => !primaryFeed, 'mainsFailure');
  }

  has(hazard: 'flood' | 'smoke'): boolean {
    return this.senses((surroundings) => surroundings[hazard], hazard);
  }

  door(choice: string | number = 1): Door {
    const found =
      typeof choice === 'number'
        ? this.doors[choice - 1]
        : this.doors.find(({ lock }) => lock.firmware.deviceNo === choice);
    if (!found) throw new SimulatorFault(`${this.code} has no door ${choice}`);
    return found;
  }

  device(deviceNo: string): Equipment {
    const found = this.equipment.find((one) => one.deviceNo === deviceNo);
    if (!found) throw new SimulatorFault(`${this.code} has no equipment ${deviceNo}`);
    return found;
  }

  setHazard(hazard: 'flood' | 'smoke', isThere: boolean) {
    this.spread({ [hazard]: isThere }, hazard, isThere);
  }

  setMains(isOn: boolean) {
    this.isMainsCut = !isOn;
    for (const { unit } of this.equipment) {
      for (const point of unit.values.keys()) {
        const value = withoutMains(unit, point);
        if (value === undefined) continue;
        if (isOn) unit.release(point);
        else unit.hold(point, value);
      }
    }
    this.spread({ primaryFeed: isOn, backupFeed: isOn }, 'mainsFailure', !isOn);
  }

  setNetwork(isOn: boolean) {
    if (isOn === this.hasNetwork) return;
    this.hasNetwork = isOn;
    if (!isOn) this.silenced = this.equipment.flatMap(({ unit }) => (unit.silent ? [] : unit));
    for (const unit of this.silenced) unit.silent = !isOn;
    for (const connection of this.connections) {
      // One that fails keeps trying, and its uplink tells why.
      if (isOn) connection.connect().catch(() => {});
      else connection.disconnect();
    }
  }

  private senses(atLock: (surroundings: Surroundings) => boolean, point: string): boolean {
    return (
      this.doors.some(({ lock }) => atLock(lock.firmware.sensors.surroundings)) ||
      this.equipment.some(({ unit }) => unit.get(point) === 1)
    );
  }

  private spread(change: Partial<Surroundings>, point: string, isAlarming: boolean) {
    for (const gateway of this.gateways)
      gateway.act((firmware) => firmware.senseSurroundings(change));
    for (const { lock } of this.doors) lock.act((firmware) => firmware.senseSurroundings(change));
    for (const { unit } of this.equipment)
      if (unit.values.has(point)) unit.set({ [point]: Number(isAlarming) });
  }
}
