import L from 'leaflet';
import { useEffect, useEffectEvent, useState } from 'react';
import { useLocation } from 'wouter';
import type { Health, SitePoint } from '../../../server/contract/map.ts';
import { sites } from '../../../server/contract/resources/sites.ts';
import { useWords } from '../../i18n.ts';
import { homeOf } from '../../kit/ScreenLink.tsx';
import { BoundaryLayer, useBoundaries } from '../../map/BoundaryLayer.tsx';
import { element, MapView, toLatLng, useMap } from '../../map/MapView.tsx';
import { HEALTHS, SIGNS, useHealths } from '../../map/SiteMarkers.tsx';
import { Opens, useAddress } from '../links.tsx';

const CALM: Health[] = ['normal', 'idle'];
/** Past this many, sites in trouble are dots like the rest, and districts go unnamed. */
const MOST_PINS = 60;
const MOST_NAMES = 24;
const MOST_NAMED_SITES = 12;
const CROWDED_FROM = 300;
/** As a share of the extent of the sites. */
const NEARBY = 0.25;

/** The room that a site's name takes, in rem. */
const NAME = { width: 9, height: 1.4, offset: 1.7 };

const remPx = () => Number.parseFloat(getComputedStyle(document.documentElement).fontSize);

/** Every site is in view, unclustered, since nobody is there to zoom. */
export function WallMap({ points }: { points: SitePoint[] }) {
  const { t, say, language } = useWords();
  const healths = useHealths();
  return (
    <MapView className="wall-map wall-grows">
      <BoundaryLayer inert />
      <DistrictNames />
      <Sites points={points} />
      <div className="wall-legend">
        <h3>{t('wall.legend')}</h3>
        {healths.map((health) => {
          const { label, tone } = sites.fields.health.options[health];
          return (
            <Opens key={health} to={homeOf(sites.name, { health })}>
              <span className="pin" data-tone={tone} data-health={health} aria-hidden>
                {SIGNS[health]}
              </span>
              {say(label)}
              <strong>
                {points.filter((point) => point[4] === health).length.toLocaleString(language)}
              </strong>
            </Opens>
          );
        })}
      </div>
    </MapView>
  );
}

function DistrictNames() {
  const map = useMap();
  const features = useBoundaries().data?.features;
  useEffect(() => {
    if (!features || features.length > MOST_NAMES) return;
    const names = features.map(({ properties, geometry }) => {
      const centre = L.PolyUtil.polygonCenter(
        (geometry.coordinates[0]?.[0] ?? []).map(toLatLng),
        map.options.crs ?? L.CRS.EPSG3857,
      );
      const icon = L.divIcon({
        html: element('wall-district', properties.name),
        className: '',
        iconSize: [0, 0],
      });
      return L.marker(centre, { icon, interactive: false, keyboard: false, pane: 'overlayPane' });
    });
    const group = L.layerGroup(names).addTo(map);
    return () => void group.remove();
  }, [map, features]);
  return null;
}

/** Puts each name under its pin, or else over it, or leaves it out if it would cover another. */
function namePlacer(map: L.Map, rem: number) {
  const taken: L.Point[] = [];
  return (name: string, position: L.LatLngTuple) => {
    const pin = map.latLngToLayerPoint(position).divideBy(rem);
    for (const [side, offset] of [
      ['under', NAME.offset],
      ['over', -NAME.offset],
    ] as const) {
      const spot = pin.add([0, offset]);
      const isCovered = ({ x, y }: L.Point) =>
        Math.abs(x - spot.x) < NAME.width && Math.abs(y - spot.y) < NAME.height;
      if (taken.some(isCovered)) continue;
      taken.push(spot);
      return { name, side };
    }
    return undefined;
  };
}

function Sites({ points }: { points: SitePoint[] }) {
  const map = useMap();
  const [, navigate] = useLocation();
  const addressOf = useAddress();
  const [framing, setFraming] = useState(() => ({ rem: remPx() }));
  const open = useEffectEvent((id: string) => {
    const address = addressOf(homeOf(sites.name, { open: id }));
    if (address) navigate(address);
  });

  const sitesBounds = L.latLngBounds(points.map(([, , east, north]) => [north, east]));
  // A district is shown whole, unless that would crowd its sites into a corner.
  const outlines = (useBoundaries().data?.features ?? [])
    .flatMap(({ geometry }) => geometry.coordinates.flat(2))
    .map(toLatLng);
  const nearby = sitesBounds.isValid() && sitesBounds.pad(NEARBY);
  const extent = nearby
    ? L.latLngBounds([
        sitesBounds.getSouthWest(),
        sitesBounds.getNorthEast(),
        ...outlines.filter((corner) => nearby.contains(corner)),
      ]).toBBoxString()
    : '';
  useEffect(() => {
    const frame = () => {
      setFraming({ rem: remPx() });
      if (!extent) return;
      const [west = 0, south = 0, east = 0, north = 0] = extent.split(',').map(Number);
      map.options.zoomSnap = 0;
      map.fitBounds(
        [
          [south, west],
          [north, east],
        ],
        { padding: [2 * remPx(), 2 * remPx()], maxZoom: 14, animate: false },
      );
    };
    frame();
    map.on('resize', frame);
    return () => void map.off('resize', frame);
  }, [map, extent]);

  useEffect(() => {
    const { rem } = framing;
    const placeName = namePlacer(map, rem);
    const troubled = points.filter((point) => !CALM.includes(point[4])).length;
    const alarming = points.filter(
      (point) => sites.fields.health.options[point[4]].tone === 'bad',
    ).length;
    const worstLast = points.toSorted((a, b) => HEALTHS.indexOf(b[4]) - HEALTHS.indexOf(a[4]));
    const layers = worstLast.map(([id, name, east, north, health]) => {
      const { tone } = sites.fields.health.options[health];
      const layer =
        CALM.includes(health) || troubled > MOST_PINS
          ? L.circleMarker([north, east], {
              radius: rem * (points.length < CROWDED_FROM ? 0.28 : 0.13),
              className: `wall-dot ${tone}`,
            })
          : L.marker([north, east], {
              keyboard: false,
              icon: L.divIcon({
                html: element('pin', SIGNS[health], {
                  tone,
                  health,
                  ...(tone === 'bad' &&
                    alarming <= MOST_NAMED_SITES &&
                    placeName(name, [north, east])),
                }),
                className: 'pin-holder',
                iconSize: [1.4 * rem, 1.4 * rem],
              }),
            });
      return (layer as L.Layer).bindTooltip(() => element('', name)).on('click', () => open(id));
    });
    const group = L.layerGroup(layers).addTo(map);
    return () => void group.remove();
  }, [map, points, framing]);
  return null;
}
