import { useQuery } from '@tanstack/react-query';
import L from 'leaflet';
import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import Supercluster from 'supercluster';
import type { Health, SitePoint } from '../../server/contract/map.ts';
import { sites } from '../../server/contract/resources/sites.ts';
import { api } from '../api/index.ts';
import { SITE_MAP } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { useIsCentre } from '../shell/session.ts';
import { element, MAX_ZOOM, useMap, useMapEvent } from './MapView.tsx';

/** The worst comes first, and a cluster takes the worst of its sites. */
export const HEALTHS = Object.keys(sites.fields.health.options) as Health[];

/** Those that a legend lists. Only a centre can lose sight of a site. */
export function useHealths(): Health[] {
  const isCentre = useIsCentre();
  return HEALTHS.filter((health) => isCentre || health !== 'unknown');
}

/** So that status does not rest on colour alone. */
export const SIGNS: Record<Health, string> = {
  abnormal: '!',
  offline: '×',
  open: '↗',
  normal: '✓',
  unknown: '?',
  idle: '',
};

const MAX_LISTED = 30;
/** With no more markers than this in view, there is room for the names. */
const MAX_NAMED = 40;

export function useSitePoints(filters: Record<string, string> = {}, enabled = true) {
  return useQuery({
    queryKey: [SITE_MAP, filters],
    queryFn: ({ signal }) =>
      api.call<{ items: SitePoint[]; isWhole: boolean }>('/sites/map', {
        query: filters,
        signal,
        inline: true,
      }),
    enabled,
  });
}

interface Props {
  points: SitePoint[];
  /** Gets one site, or those that stand too close together to be told apart. Without it, clicks go to the map. */
  onChoose?(points: SitePoint[]): void;
}

/** Only what is in view is in the page, clustered, however many sites there are. */
export function SiteMarkers({ points, onChoose }: Props) {
  const map = useMap();
  const { t, say } = useWords();
  const index = useMemo(() => indexOf(points), [points]);
  const [markers] = useState(new Map<string, L.Marker>());
  const isInteractive = !!onChoose;

  const inView = () => {
    const bounds = map.getBounds().pad(0.15);
    return index.getClusters(
      [bounds.getWest(), bounds.getSouth(), bounds.getEast(), bounds.getNorth()],
      Math.round(map.getZoom()),
    );
  };
  type Found = ReturnType<typeof inView>[number];
  const keyOf = ({ geometry, properties }: Found) =>
    `${geometry.coordinates} ${properties.rank} ${isInteractive} ${'point' in properties ? properties.point : properties.point_count}`;
  // By its key, since the marker may have outlived the index that it came from.
  const choose = useEffectEvent((key: string, at: L.LatLng) => {
    const properties = inView().find((found) => keyOf(found) === key)?.properties;
    if (!properties) return;
    if ('point' in properties) return onChoose?.([properties.point]);
    const zoom = index.getClusterExpansionZoom(properties.cluster_id);
    if (zoom <= MAX_ZOOM) map.setView(at, zoom);
    else
      onChoose?.(
        index.getLeaves(properties.cluster_id, MAX_LISTED).map((leaf) => leaf.properties.point),
      );
  });
  const markerOf = (found: Found) => {
    const { properties, geometry } = found;
    const health = HEALTHS[properties.rank] ?? 'idle';
    const { label, tone } = sites.fields.health.options[health];
    const isSite = 'point' in properties;
    const title = `${isSite ? properties.point[1] : t('map.cluster', { count: properties.point_count })} · ${say(label)}`;
    const html = isSite
      ? element('pin', SIGNS[health], { tone, health, name: properties.point[1] })
      : element('pin cluster', String(properties.point_count_abbreviated), {
          tone,
          health,
          sign: health === 'normal' ? '' : SIGNS[health],
        });
    const [east = 0, north = 0] = geometry.coordinates;
    const icon = L.divIcon({
      html,
      className: 'pin-holder',
      iconSize: isSite ? [24, 24] : [38, 38],
    });
    const marker = L.marker([north, east], {
      icon,
      title,
      interactive: isInteractive,
      keyboard: isInteractive,
      zIndexOffset: -100 * properties.rank,
    });
    marker.on('click', () => choose(keyOf(found), marker.getLatLng()));
    marker.on('keydown', ({ originalEvent: { key } }) => key === 'Enter' && marker.fire('click'));
    marker.addTo(map);
    if (isInteractive) marker.getElement()?.setAttribute('aria-label', title);
    return marker;
  };
  const draw = useEffectEvent((_cause?: unknown) => {
    const wanted = new Map(inView().map((found) => [keyOf(found), found]));
    for (const [key, marker] of markers) {
      if (wanted.has(key)) continue;
      marker.remove();
      markers.delete(key);
    }
    for (const [key, found] of wanted) if (!markers.has(key)) markers.set(key, markerOf(found));
    map.getContainer().toggleAttribute('data-names', wanted.size <= MAX_NAMED);
  });
  useMapEvent('moveend', draw);
  useEffect(() => draw([index, isInteractive]), [index, isInteractive]);
  useEffect(
    () => () => {
      for (const marker of markers.values()) marker.remove();
      markers.clear();
    },
    [markers],
  );
  return null;
}

function indexOf(points: SitePoint[]) {
  return new Supercluster<{ rank: number; point: SitePoint }, { rank: number }>({
    radius: 52,
    extent: 256,
    maxZoom: MAX_ZOOM,
    map: ({ rank }) => ({ rank }),
    reduce(cluster, { rank }) {
      cluster.rank = Math.min(cluster.rank, rank);
    },
  }).load(
    points.map((point) => ({
      type: 'Feature',
      properties: { rank: HEALTHS.indexOf(point[4]), point },
      geometry: { type: 'Point', coordinates: [point[2], point[3]] },
    })),
  );
}
