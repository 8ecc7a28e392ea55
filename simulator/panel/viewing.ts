import type { Clock } from '../../drivers/clock.ts';
import { type Point, pointOf } from '../../drivers/profiles/model.ts';
import { connectionOf, type Door, type Equipment, type Site } from '../world/site.ts';
import type { World } from '../world/world.ts';
import type { DoorView, EquipmentView, Link, SiteSummary, SiteView, Trouble } from './views.ts';

/** Less is the time that a message takes. */
const NOTICEABLE_SKEW_S = 2;
/** Each has a trouble of its own. */
const OF_THE_SITE = ['flood', 'smoke', 'power-lost'];

function linkOf(door: Door): Link {
  const connection = connectionOf(door);
  if (!connection) return 'passive';
  if (door.lock.firmware.asleep) return 'sleeping';
  return connection.isConnected ? 'online' : 'offline';
}

const isForced = ({ lock: { firmware } }: Door) =>
  firmware.bolt.doorOpen && firmware.bolt.state !== 'unlocked';

const isAlarming = ({ unit }: Equipment) =>
  [...unit.values].some(
    ([id, value]) => pointOf(unit.profile, id)?.states?.[`${value}`]?.tone === 'bad',
  );

export function summaryOf(site: Site): SiteSummary {
  const { code, name, doors, gateways, equipment, hasMains, hasNetwork } = site;
  const [flood, smoke] = [site.has('flood'), site.has('smoke')];
  const locks = doors.map(({ lock }) => lock.firmware);
  const found: Record<Trouble, boolean> = {
    ...{ forced: doors.some(isForced), flood, smoke, mains: !hasMains, network: !hasNetwork },
    offline:
      hasNetwork &&
      (doors.some((door) => linkOf(door) === 'offline') ||
        gateways.some(({ isConnected }) => !isConnected) ||
        equipment.some(({ unit }) => unit.silent)),
    alarm:
      locks.some(
        ({ bolt, sensors }) =>
          bolt.state === 'jammed' ||
          sensors.activeAlarms.some((alarm) => !OF_THE_SITE.includes(alarm)),
      ) ||
      (hasMains && !flood && !smoke && equipment.some(isAlarming)),
    open: doors.some((door) => door.lock.firmware.bolt.doorOpen && !isForced(door)),
  };
  return {
    ...{
      code,
      name,
      numbers: [...locks, ...gateways, ...equipment].map(({ deviceNo }) => deviceNo),
    },
    troubles: (Object.keys(found) as Trouble[]).filter((trouble) => found[trouble]),
  };
}

function doorViewOf(door: Door, clock: Clock): DoorView {
  const { name, type, lock, gateway } = door;
  // Its clock and battery stand still between its own wakings.
  lock.act();
  const { deviceNo, bolt, sensors, time, log, guard } = lock.firmware;
  const skewS = Math.round((lock.firmware.clock - clock.now()) / 1000);
  return {
    ...{ deviceNo, name, isCabinet: type === 'A1865', gatewayNo: gateway?.deviceNo },
    link: linkOf(door),
    fault: gateway ? undefined : connectionOf(door)?.uplink.fault,
    bolt: bolt.state,
    isBoltBack: bolt.isDrawn || (bolt.isDrawing && !bolt.obstructed),
    isObstructed: bolt.obstructed,
    isOpen: bolt.doorOpen,
    isForced: isForced(door),
    isLockedDown: guard.lockdown.active,
    battery: Math.round(sensors.battery),
    skewS: !time.trusted ? null : Math.abs(skewS) < NOTICEABLE_SKEW_S ? 0 : skewS,
    backlog: log.backlog,
    alarms: sensors.activeAlarms,
  };
}

const isSwitchable = ({ states = {}, setting, output }: Point) =>
  !setting && !output && Object.keys(states).join() === '0,1';

function equipmentViewOf(equipment: Equipment): EquipmentView {
  const { deviceNo, name, unit } = equipment;
  const { profile } = unit;
  return {
    ...{ deviceNo, name, model: profile.name, kind: profile.kind, isSilent: unit.silent },
    isAlarming: isAlarming(equipment),
    points: profile.points
      .filter(({ many, setting }) => !many && !setting)
      .map((point) => ({
        ...{ id: point.id, label: point.label, unit: point.unit, value: unit.get(point.id) },
        state: point.states?.[`${unit.get(point.id)}`],
        isSwitchable: isSwitchable(point),
      })),
  };
}

export function siteViewOf(site: Site, { parts: { clock, keys } }: World): SiteView {
  const { code, name, hasMains, hasNetwork } = site;
  const doors = site.doors.map((door) => doorViewOf(door, clock));
  return {
    ...{
      code,
      name,
      hasMains,
      hasNetwork,
      flood: site.has('flood'),
      smoke: site.has('smoke'),
      doors,
    },
    gateways: site.gateways.map(({ deviceNo, isConnected, uplink, firmware }) => ({
      ...{ deviceNo, fault: uplink.fault, backlog: firmware.buffer.size },
      link: isConnected ? 'online' : 'offline',
    })),
    equipment: site.equipment.map(equipmentViewOf),
    keys: [...keys].map(([keyNo, { firmware, holder }]) => {
      const current = firmware.passes.filter(({ message }) => message.notAfter > clock.now());
      const named = new Set(current.flatMap(({ message }) => message.locks));
      const passFor = doors
        .map(({ deviceNo }) => deviceNo)
        .filter((deviceNo) => named.has(deviceNo));
      return { keyNo, holder, passFor, carrying: firmware.carrying };
    }),
  };
}
