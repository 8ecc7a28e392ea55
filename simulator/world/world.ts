import type { Clock } from '../../drivers/clock.ts';
import { pointOf } from '../../drivers/profiles/model.ts';
import type { KeyFirmware } from '../../firmware/key.ts';
import type { LockFirmware } from '../../firmware/lock.ts';
import { openWith, type SimulatedDock, type SimulatedPhone } from '../carriers.ts';
import { SimulatorFault } from '../fault.ts';
import type { Action } from './actions.ts';
import { MessageLog } from './messages.ts';
import type { Door, Equipment, Site } from './site.ts';

export interface Key {
  firmware: KeyFirmware;
  holder?: string;
}

export interface WorldParts {
  clock: Clock;
  sites: Site[];
  /** By number. */
  keys: Map<string, Key>;
  /** Each needs a way into the appliance's API. */
  dock?: Pick<SimulatedDock, 'sync'>;
  phone?: Pick<SimulatedPhone, 'service'>;
}

/** What a lock made of a key. */
export interface Answer {
  allowed: boolean;
  reason: string;
}

const PASSES_PAUSED =
  'the appliance gives no new passes at present; see System health in its console';
const NEEDS_API = 'the appliance’s address, and SITEWARDEN_TOKEN or SITEWARDEN_PASSWORD';

function setPoint({ deviceNo, unit }: Equipment, point: string, value: number) {
  if (!unit.values.has(point))
    throw new SimulatorFault(
      `${deviceNo} has no point ${point}; it has ${[...unit.values.keys()].join(', ')}`,
    );
  const { states, setting } = pointOf(unit.profile, point) ?? {};
  if (states && !(value in states))
    throw new SimulatorFault(`${point} can only be ${Object.keys(states).join(', ')}`);
  // A measurement would drift back.
  if (states || setting) unit.set({ [point]: value });
  else unit.hold(point, value);
}

/** Simulated sites and keys, and all that can be done to them. */
export class World {
  readonly messages: MessageLog;

  constructor(readonly parts: WorldParts) {
    this.messages = new MessageLog(parts.sites, parts.clock);
  }

  site(code: string): Site {
    const found = this.parts.sites.find((site) => site.code.toLowerCase() === code.toLowerCase());
    if (!found) throw new SimulatorFault(`no simulated site has the code ${code}`);
    return found;
  }

  key(keyNo: string): KeyFirmware {
    const found = this.parts.keys.get(keyNo);
    if (!found) throw new SimulatorFault(`there is no simulated key ${keyNo}`);
    return found.firmware;
  }

  async perform(siteCode: string, action: Action): Promise<Answer | undefined> {
    const site = this.site(siteCode);
    const { dock } = this.parts;
    switch (action.do) {
      case 'flood':
      case 'dry':
        return void site.setHazard('flood', action.do === 'flood');
      case 'smoke':
      case 'clear-smoke':
        return void site.setHazard('smoke', action.do === 'smoke');
      case 'cut-mains':
      case 'restore-mains':
        return void site.setMains(action.do === 'restore-mains');
      case 'cut-network':
      case 'restore-network':
        return void site.setNetwork(action.do === 'restore-network');
      case 'set-point':
        return void setPoint(site.device(action.device), action.point, action.value);
      case 'dock-key':
        if (!dock) throw new SimulatorFault(`the dock needs ${NEEDS_API}`);
        if (await dock.sync(this.key(action.key))) throw new SimulatorFault(PASSES_PAUSED);
        return undefined;
      default:
        return this.performAt(site.door(action.door), action);
    }
  }

  private async performAt({ lock }: Door, action: Action): Promise<Answer | undefined> {
    const change = (what: (firmware: LockFirmware) => unknown) => void lock.act(what);
    const { phone } = this.parts;
    switch (action.do) {
      case 'present-key': {
        const { allowed = false, reason = '' } = openWith(this.key(action.key), lock) ?? {};
        return { allowed, reason };
      }
      case 'open-door':
        if (!lock.act(({ bolt }) => bolt.isDrawn || bolt.doorOpen))
          throw new SimulatorFault(`${lock.firmware.deviceNo} is bolted, and does not open`);
        return change((firmware) => firmware.senseDoor(true));
      case 'force-door':
      case 'close-door':
        return change((firmware) => firmware.senseDoor(action.do === 'force-door'));
      case 'use-handle':
        return change((firmware) => firmware.drawByHand('exit'));
      case 'jam-bolt':
      case 'free-bolt':
        return change(({ bolt }) => Object.assign(bolt, { obstructed: action.do === 'jam-bolt' }));
      case 'set-battery':
        return change((firmware) => {
          firmware.sensors.battery = action.percent;
          firmware.senseSurroundings({});
        });
      case 'skew-clock':
        return change((firmware) => firmware.shiftClock(Math.round(action.minutes * 60_000)));
      case 'set-time':
        if (!phone) throw new SimulatorFault(`the phone needs ${NEEDS_API}`);
        return void (await phone.service(lock));
      default:
        return undefined;
    }
  }
}
