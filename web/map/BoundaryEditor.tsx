import { Button, Group, Stack, Text } from '@mantine/core';
import { IconDownload, IconUpload } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { useSearchParams } from 'wouter';
import type { Outline } from '../../server/contract/map.ts';
import type { Position } from '../../server/contract/positions.ts';
import { districts } from '../../server/contract/resources/districts.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { ConfirmDialog } from '../kit/Dialog.tsx';
import { saveFile } from '../kit/files.ts';
import { isFromCentre } from '../kit/keepers.tsx';
import { ToolButton } from '../kit/ListToolbar.tsx';
import { rowPath, useRow } from '../kit/queries.ts';
import { ReferenceSelect } from '../kit/ReferenceSelect.tsx';
import { DetailAction } from '../kit/RowAction.tsx';
import { FormProblem } from '../kit/submit.tsx';
import { toast } from '../shell/messages.ts';
import { useCan, useSession } from '../shell/session.ts';
import { createStore } from '../shell/store.ts';
import { BoundaryLayer, useBoundaries } from './BoundaryLayer.tsx';
import { GeoJsonDialog } from './GeoJsonDialog.tsx';
import { Frame, MapView } from './MapView.tsx';
import { formatArea } from './Measure.tsx';
import { SiteMarkers, useSitePoints } from './SiteMarkers.tsx';
import { Sketch } from './Sketch.tsx';

interface Draft {
  /** Each change adds a shape, and undoing takes the last away. */
  history: Outline[];
  drawing: boolean;
  /** The district's, when the editing began. */
  revision: unknown;
}

/** By user and district, so that a drawing outlasts a visit to another screen and is never saved to another district. */
const drafts = createStore<Record<string, Draft | undefined>>({});

/** Draws, edits and imports districts' boundaries. The district is `districtId` in the URL. */
export default function BoundaryEditor() {
  const { t, say } = useWords();
  const can = useCan();
  const [search, setSearch] = useSearchParams();
  const id = search.get('districtId');
  const district = useRow(districts, id).data;
  const boundaries = useBoundaries().data;
  const stored = boundaries?.features.find((feature) => feature.id === id)?.geometry.coordinates;
  const points = useSitePoints(id ? { districtId: id } : {}, can('sites:view')).data?.items;
  const key = `${useSession()?.user.id} ${id}`;
  const all = drafts.useValue();
  const draft = all[key];
  const setDraft = (next: Draft | undefined) => drafts.set({ ...all, [key]: next });
  const [dialog, setDialog] = useState<'import' | 'remove'>();
  const [crowded, setCrowded] = useState(false);
  const shape = draft?.history.at(-1) ?? [];

  const store = async (outline: Outline | null, revision: unknown) => {
    const geometry = outline && { type: 'MultiPolygon', coordinates: outline };
    await api.call(`${rowPath(districts, id ?? '')}/boundary`, {
      json: { geometry, revision },
      inline: true,
    });
    refresh(districts.name);
    toast.success(t('form.saved'));
    setDraft(undefined);
    setDialog(undefined);
  };
  const save = useMutation({
    mutationFn: () =>
      store(
        shape
          .filter(([ring]) => ring?.length)
          .map((rings) => rings.filter((ring) => ring.length > 0)),
        draft?.revision,
      ),
  });
  const choose = (districtId: string | null) =>
    setSearch({ tab: 'boundaries', ...(districtId && { districtId }) });
  const begin = () => {
    const open = stored?.map((rings) => rings.map((ring) => ring.slice(0, -1)));
    save.reset();
    setDraft({ history: [open ?? [[[]]]], drawing: !open, revision: district?.revision });
  };
  const push = (next: Outline, drawing = draft?.drawing ?? false) =>
    draft && setDraft({ ...draft, drawing, history: [...draft.history, next] });
  const centre: Position[] =
    typeof district?.longitude === 'number'
      ? [[district.longitude, Number(district.latitude)]]
      : [];
  const inView = [
    (id ? stored : boundaries?.features.flatMap(({ geometry }) => geometry.coordinates))?.flat(2),
    points?.map(([, , east, north]): Position => [east, north]),
    centre,
  ].find((positions) => positions?.length);
  const hint = draft?.drawing ? 'drawHint' : crowded ? 'zoomHint' : 'editHint';

  return (
    <Stack gap="sm" className="map-screen">
      <div className="toolbar">
        <Group gap={8}>
          <ReferenceSelect
            of={districts.name}
            size="xs"
            w={240}
            aria-label={say(districts.noun)}
            placeholder={t('boundaries.choose')}
            value={id}
            readOnly={!!draft}
            clearable
            clearButtonProps={{ 'aria-label': t('common.clear') }}
            onChange={choose}
          />
          {district && boundaries && !draft && can('districts:edit') && !isFromCentre(district) && (
            <>
              <Button size="xs" onClick={begin}>
                {t(stored ? 'boundaries.edit' : 'boundaries.draw')}
              </Button>
              {stored && (
                <DetailAction label={t('boundaries.remove')} onClick={() => setDialog('remove')} />
              )}
            </>
          )}
          {(draft || stored) && (
            <Text size="sm" c="dimmed">
              {formatArea(draft ? shape : (stored ?? []))}
            </Text>
          )}
        </Group>
        {draft ? (
          <Group gap={8}>
            {draft.drawing ? (
              <DetailAction
                label={t('boundaries.finishPart')}
                onClick={() => setDraft({ ...draft, drawing: false })}
              />
            ) : (
              <DetailAction
                label={t('boundaries.addPart')}
                onClick={() => push([...shape, [[]]], true)}
              />
            )}
            <Button
              size="xs"
              variant="default"
              disabled={draft.history.length < 2}
              onClick={() =>
                setDraft({
                  ...draft,
                  drawing: draft.drawing && draft.history.at(-2)?.length === shape.length,
                  history: draft.history.slice(0, -1),
                })
              }
            >
              {t('map.undo')}
            </Button>
            <DetailAction label={t('common.cancel')} onClick={() => setDraft(undefined)} />
            <Button size="xs" loading={save.isPending} onClick={() => save.mutate()}>
              {t('common.save')}
            </Button>
          </Group>
        ) : (
          <Group gap={8}>
            {can('districts:edit') && (
              <ToolButton
                icon={IconUpload}
                label={t('boundaries.import')}
                onClick={() => setDialog('import')}
              />
            )}
            {!!boundaries?.features.length && (
              <ToolButton
                icon={IconDownload}
                label={t('boundaries.export')}
                onClick={() =>
                  saveFile(new File([JSON.stringify(boundaries)], 'districts.geojson'))
                }
              />
            )}
          </Group>
        )}
      </div>
      <FormProblem problem={draft && save.error ? describe(save.error) : undefined} />
      <MapView className="map-full">
        <BoundaryLayer chosenId={id} hiddenId={draft && id} inert={!!draft} onChoose={choose} />
        <Frame positions={boundaries && inView} subject={`${id} ${!!stored}`} maxZoom={13} />
        {points && <SiteMarkers points={points} />}
        {draft && (
          <Sketch
            shape={shape}
            closed
            drawing={draft.drawing}
            onChange={push}
            onCrowded={setCrowded}
          />
        )}
        {draft && (
          <Text className="panel map-note" size="sm">
            {t(`boundaries.${hint}`)}
          </Text>
        )}
      </MapView>
      {dialog === 'import' && <GeoJsonDialog onClose={() => setDialog(undefined)} />}
      {dialog === 'remove' && (
        <ConfirmDialog
          title={t('boundaries.removeTitle', { name: district?.name })}
          action={t('boundaries.remove')}
          onConfirm={() => store(null, district?.revision)}
          onClose={() => setDialog(undefined)}
        >
          {t('boundaries.removeText')}
        </ConfirmDialog>
      )}
    </Stack>
  );
}
