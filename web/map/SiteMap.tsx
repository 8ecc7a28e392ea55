import { Button, CloseButton, Group, Stack, Text, UnstyledButton } from '@mantine/core';
import { IconPolygon, IconRuler2 } from '@tabler/icons-react';
import { type ReactNode, useMemo, useState } from 'react';
import { MAX_MAP_SITES, type SitePoint } from '../../server/contract/map.ts';
import type { Position } from '../../server/contract/positions.ts';
import { type Site, sites } from '../../server/contract/resources/sites.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { Facts } from '../kit/Facts.tsx';
import { Filters } from '../kit/Filters.tsx';
import { useListState } from '../kit/list-state.ts';
import { useRow } from '../kit/queries.ts';
import { ScreenLink } from '../kit/ScreenLink.tsx';
import { FormProblem } from '../kit/submit.tsx';
import { BoundaryLayer } from './BoundaryLayer.tsx';
import { Frame, MapView } from './MapView.tsx';
import { Measure, type Tool } from './Measure.tsx';
import { SIGNS, SiteMarkers, useHealths, useSitePoints } from './SiteMarkers.tsx';

const TOOLS = [
  ['distance', IconRuler2],
  ['area', IconPolygon],
] as const;

/** The sites that match the list's filters, by live status. */
export default function SiteMap({ tools }: { tools?: ReactNode }) {
  const { t, say, language } = useWords();
  const list = useListState(sites);
  // The legend filters here, so that it can go on counting the other statuses.
  const healths = useHealths();
  const { health: only, ...filters } = list.filters;
  const { data, error } = useSitePoints(filters);
  const points = useMemo(
    () => data?.items.filter((point) => !only || point[4] === only),
    [data, only],
  );
  const [tool, setTool] = useState<Tool>();
  const [chosen, setChosen] = useState<SitePoint[]>([]);
  const note =
    points?.length === 0
      ? t('list.noMatch')
      : data?.isWhole === false && t('map.tooMany', { max: MAX_MAP_SITES });

  return (
    <Stack gap="sm" className="map-screen">
      <div className="toolbar">
        <Group gap={8}>
          <Filters
            resource={sites}
            list={{ ...list, filters }}
            searchHint={t('sites.search')}
            offered={['type', 'districtId', 'status', 'customerId']}
          />
        </Group>
        <Group gap={8}>
          {tools}
          {TOOLS.map(([name, Icon]) => (
            <Button
              key={name}
              size="xs"
              variant={tool === name ? 'filled' : 'default'}
              aria-pressed={tool === name}
              leftSection={<Icon size={15} />}
              onClick={() => setTool(tool === name ? undefined : name)}
            >
              {t(`map.${name}`)}
            </Button>
          ))}
        </Group>
      </div>
      <FormProblem problem={error ? describe(error) : undefined} />
      <MapView className="map-full">
        <BoundaryLayer chosenId={filters.districtId} inert={!!tool} />
        <Frame
          positions={points?.map(([, , east, north]): Position => [east, north])}
          subject={JSON.stringify(list.filters)}
        />
        {points && <SiteMarkers points={points} onChoose={tool ? undefined : setChosen} />}
        {tool && <Measure key={tool} tool={tool} />}
        {!tool && note && (
          <Text className="panel map-note" size="sm" role="status">
            {note}
          </Text>
        )}
        {!tool && chosen.length > 0 && <SiteCard points={chosen} onClose={() => setChosen([])} />}
        <Stack
          className="panel map-legend"
          gap={0}
          role="group"
          aria-label={say(sites.fields.health.label)}
        >
          {healths.map((health) => {
            const { label, tone } = sites.fields.health.options[health];
            return (
              <UnstyledButton
                key={health}
                aria-pressed={only === health}
                onClick={() => list.change({ health: only === health ? null : health })}
              >
                <span className="pin" data-tone={tone} data-health={health} aria-hidden>
                  {SIGNS[health]}
                </span>
                {say(label)}
                <strong>
                  {data?.items
                    .filter((point) => point[4] === health)
                    .length.toLocaleString(language)}
                </strong>
              </UnstyledButton>
            );
          })}
        </Stack>
      </MapView>
    </Stack>
  );
}

function SiteCard({ points, onClose }: { points: SitePoint[]; onClose(): void }) {
  const { t } = useWords();
  const site = useRow<Site>(sites, points.length === 1 ? points[0]?.[0] : undefined).data;
  return (
    <Stack component="aside" className="panel map-card" gap="xs">
      <Group wrap="nowrap" align="flex-start" justify="space-between">
        <Stack gap={4} fw={600} fz="sm">
          {points.map(([id, name]) => (
            <ScreenLink key={id} screen="View_details" query={{ id }}>
              {name}
            </ScreenLink>
          ))}
        </Stack>
        <CloseButton size="sm" aria-label={t('common.close')} onClick={onClose} />
      </Group>
      {site && (
        <Facts
          resource={sites}
          row={site}
          fields={[
            'code',
            'type',
            'districtId',
            'status',
            'lockCount',
            'health',
            'contactName',
            'contactPhone',
          ]}
        />
      )}
    </Stack>
  );
}
