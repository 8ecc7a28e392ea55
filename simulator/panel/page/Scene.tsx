import { IconBolt, IconBoltOff, IconWifi, IconWifiOff } from '@tabler/icons-react';
import type { SiteView } from '../views.ts';
import { DOOR_WIDTH, DoorFigure, FLOOR, UNIT_WIDTH, UnitFigure } from './figures.tsx';
import { useWords } from './words.ts';

const HEIGHT = 200;
const LEAST_WIDTH = 640;
const MARGIN = 20;
const CABLES = { mains: 16, network: 34 };
/** The second row of units stands on the first. */
const ROW_HEIGHT = 58;

/** A key at a door, and what the lock made of it. */
export interface Shown {
  door: string;
  allowed: boolean;
}

/** The site as one would see it from inside. The cards below say the same in words. */
export function Scene({ site, shown }: { site: SiteView; shown?: Shown }) {
  const { t } = useWords();
  const { doors, gateways, equipment, hasMains, hasNetwork } = site;
  const units = [...gateways, ...equipment];
  const columns = Math.ceil(units.length / 2);
  const needed = doors.length * DOOR_WIDTH + columns * UNIT_WIDTH;
  const width = Math.max(LEAST_WIDTH, needed + 2 * MARGIN);
  const left = (width - needed) / 2;
  const supplies = [
    { name: 'mains', isOn: hasMains, Glyph: hasMains ? IconBolt : IconBoltOff },
    { name: 'network', isOn: hasNetwork, Glyph: hasNetwork ? IconWifi : IconWifiOff },
  ] as const;
  return (
    <div className="scene" data-dark={!hasMains || undefined}>
      <svg
        viewBox={`0 0 ${width} ${HEIGHT}`}
        role="img"
        aria-label={t('scene.title')}
        data-wide={width > 1.6 * LEAST_WIDTH || undefined}
      >
        <rect className="floor" x={-width} y={FLOOR} width={3 * width} height={HEIGHT} />
        {doors.map((door, place) => (
          <g key={door.deviceNo} transform={`translate(${left + place * DOOR_WIDTH} 0)`}>
            <DoorFigure door={door} shown={shown?.door === door.deviceNo ? shown : undefined} />
          </g>
        ))}
        {units.map((unit, place) => (
          <g
            key={unit.deviceNo}
            transform={`translate(${left + doors.length * DOOR_WIDTH + (place % columns) * UNIT_WIDTH} ${FLOOR - ROW_HEIGHT * (place < columns ? 1 : 2)})`}
          >
            <UnitFigure unit={unit} />
          </g>
        ))}
        <rect
          className="water"
          data-on={site.flood || undefined}
          x={-width}
          y={FLOOR - 22}
          width={3 * width}
          height={HEIGHT}
        />
        <g className="smoke" data-on={site.smoke || undefined}>
          {[0.1, 0.26, 0.43, 0.6, 0.76, 0.92].map((share, place) => (
            <ellipse
              key={share}
              cx={share * width}
              cy={44 + 8 * (place % 2)}
              rx={width / 8}
              ry={22}
            />
          ))}
        </g>
        {supplies.map(({ name, isOn, Glyph }) => (
          <g
            key={name}
            className="supply"
            data-cut={!isOn || undefined}
            transform={`translate(12 ${CABLES[name]})`}
          >
            <Glyph size={14} y={-7} />
            <text x={19} y={4}>
              {t(`scene.${name}${isOn ? 'On' : 'Off'}`)}
            </text>
            <path d={`M112 0H${2 * width}`} />
          </g>
        ))}
      </svg>
    </div>
  );
}
