import {
  type Icon,
  IconAirConditioning,
  IconBatteryAutomotive,
  IconBatteryCharging,
  IconBolt,
  IconCpu,
  IconGauge,
  IconKey,
  IconRouter,
  IconTemperature,
  IconToggleLeft,
} from '@tabler/icons-react';
import type { DoorView, EquipmentView, GatewayView } from '../views.ts';
import { measureOf } from './EquipmentCard.tsx';
import type { Shown } from './Scene.tsx';

export const FLOOR = 174;
export const DOOR_WIDTH = 118;
export const UNIT_WIDTH = 72;

const KIND_ICONS: Record<string, Icon> = {
  fsu: IconCpu,
  power: IconBolt,
  battery: IconBatteryAutomotive,
  ups: IconBatteryCharging,
  'air-conditioner': IconAirConditioning,
  'relay-board': IconToggleLeft,
  sensor: IconTemperature,
  meter: IconGauge,
};

/** The lock is in the frame, and its bolt reaches left into the leaf. */
export function DoorFigure({ door, shown }: { door: DoorView; shown?: Shown }) {
  const { deviceNo, isCabinet, isOpen, isForced, isBoltBack, bolt, link } = door;
  const top = isCabinet ? 72 : 52;
  const height = FLOOR - top;
  const middle = top + height / 2;
  const lamp = isForced || bolt === 'jammed' ? 'bad' : bolt === 'unlocked' ? 'warning' : 'good';
  return (
    <g
      className="door"
      data-open={isOpen || undefined}
      data-forced={isForced || undefined}
      data-bolt={isBoltBack ? 'back' : 'thrown'}
    >
      <title>{door.name ?? deviceNo}</title>
      <rect className="jamb" x={8} y={top - 5} width={78} height={height + 5} rx={3} />
      <rect className="doorway" x={13} y={top} width={68} height={height} />
      <g className="leaf">
        <rect x={13} y={top} width={68} height={height} />
        {isCabinet ? (
          <path className="vents" d={[14, 21, 28].map((down) => `M26 ${top + down}h42`).join('')} />
        ) : (
          <rect className="pane" x={25} y={top + 13} width={44} height={26} rx={2} />
        )}
        <path className="handle" d={`M72 ${middle + 17}h-13`} />
      </g>
      <rect className="bolt" x={66} y={middle - 4} width={22} height={8} rx={2} />
      <rect className="lock" x={82} y={middle - 17} width={22} height={34} rx={4} />
      <circle
        className="lamp"
        cx={93}
        cy={middle - 8}
        r={3.5}
        data-tone={link === 'sleeping' ? 'neutral' : lamp}
      />
      <path className="keyway" d={`M93 ${middle + 3}v7`} />
      {shown && (
        <g className="key" data-tone={shown.allowed ? 'good' : 'bad'}>
          <circle cx={101} cy={middle + 22} r={14} />
          <IconKey size={18} x={92} y={middle + 13} />
        </g>
      )}
      <text className="label" x={47} y={FLOOR + 17}>
        {deviceNo.slice(-16)}
      </text>
    </g>
  );
}

export function UnitFigure({ unit }: { unit: EquipmentView | GatewayView }) {
  const isGateway = 'link' in unit;
  const Glyph = isGateway ? IconRouter : (KIND_ICONS[unit.kind] ?? IconCpu);
  const isDown = isGateway ? unit.link !== 'online' : unit.isSilent || unit.isAlarming;
  const measure = isGateway ? undefined : unit.points.find((point) => point.unit);
  return (
    <g className="unit">
      <title>{(!isGateway && unit.name) || unit.deviceNo}</title>
      <rect x={3} y={4} width={66} height={54} rx={5} />
      <Glyph size={22} stroke={1.6} x={25} y={measure ? 11 : 20} />
      <circle className="lamp" cx={60} cy={13} r={3} data-tone={isDown ? 'bad' : 'good'} />
      {measure && (
        <text x={36} y={49}>
          {measureOf(measure)}
        </text>
      )}
    </g>
  );
}
