import { Button, Group, SegmentedControl, Stack } from '@mantine/core';
import {
  IconMaximize,
  IconMinimize,
  IconPlayerPlay,
  IconPlayerStop,
  IconVideo,
} from '@tabler/icons-react';
import { useEffect, useEffectEvent, useState } from 'react';
import { useSearchParams } from 'wouter';
import type { Page } from '../../../server/contract/envelope.ts';
import type { Camera } from '../../../server/contract/resources/cameras.ts';
import { api } from '../../api/index.ts';
import { useWords } from '../../i18n.ts';
import type { TreeNode } from '../../kit/estate-tree.ts';
import { useCan, useIsCentre } from '../../shell/session.ts';
import { MediaStrip } from '../MediaStrip.tsx';
import { CameraTree } from './CameraTree.tsx';
import { useCharges } from './charges.tsx';
import { Tile } from './Tile.tsx';
import { GRIDS, useWall } from './wall-state.ts';

/** The whole page goes full screen, since dialogs and messages would not show over any one element. */
function useFullScreen() {
  const [isFull, setFull] = useState(false);
  useEffect(() => {
    if (!isFull) return;
    const follow = () => setFull(document.fullscreenElement !== null);
    document.addEventListener('fullscreenchange', follow);
    // Where the browser will not, as on an iPhone, the wall still fills the window.
    document.documentElement.requestFullscreen?.().catch(() => {});
    return () => {
      document.removeEventListener('fullscreenchange', follow);
      if (document.fullscreenElement) void document.exitFullscreen();
    };
  }, [isFull]);
  return [isFull, () => setFull(!isFull)] as const;
}

/** The address may name a `cameraId` or a `siteId` to begin with. */
export function LiveWall() {
  const { t } = useWords();
  const isCentre = useIsCentre();
  const mayWatch = useCan()('video:watch') && !isCentre;
  const wall = useWall();
  const charges = useCharges(wall.start);
  const [isFull, toggleFull] = useFullScreen();
  const [enlarged, setEnlarged] = useState<string>();
  const shown = wall.places.map(({ cameraId }) => cameraId);
  const watch = (cameraIds: string[]) => mayWatch && cameraIds.length > 0 && charges.ask(cameraIds);

  // The client shows a failure, such as that the site has no camera.
  const showSite = (siteId: string) =>
    api.call<Page<Camera>>(`/sites/${encodeURIComponent(siteId)}/cameras`).then(
      ({ items }) => wall.showOnly(items.map(({ id }) => id)),
      () => [],
    );
  const choose = ({ id, type }: TreeNode) => {
    setEnlarged(undefined);
    if (type === 'site') void showSite(id).then(watch);
    if (type !== 'camera') return;
    wall.add(id);
    watch([id]);
  };
  const [search] = useSearchParams();
  const [cameraId, siteId] = [search.get('cameraId'), search.get('siteId')];
  const arrive = useEffectEvent((camera: string | null, site: string | null) =>
    camera ? wall.showOnly([camera]) : site && showSite(site),
  );
  useEffect(() => void arrive(cameraId, siteId), [cameraId, siteId]);

  const FullIcon = isFull ? IconMinimize : IconMaximize;
  const tool = { size: 'xs', variant: 'default' };
  return (
    <div className="video-screen">
      <CameraTree shown={shown} onChoose={choose} />
      <Stack gap="lg" miw={0}>
        <div className="stage" data-full={isFull || undefined}>
          <Group gap="xs">
            <SegmentedControl
              size="xs"
              aria-label={t('video.grid')}
              value={`${wall.size}`}
              data={GRIDS.map((count) => ({
                value: `${count}`,
                label: t('video.views', { count }),
              }))}
              onChange={(count) => wall.resize(Number(count))}
            />
            {mayWatch && shown.length > 1 && (
              <>
                <Button
                  {...tool}
                  leftSection={<IconPlayerPlay size={15} />}
                  onClick={() => watch(shown)}
                >
                  {t('video.watchAll')}
                </Button>
                <Button
                  {...tool}
                  leftSection={<IconPlayerStop size={15} />}
                  onClick={() => wall.stop(shown)}
                >
                  {t('video.stopAll')}
                </Button>
              </>
            )}
            <Button {...tool} ml="auto" leftSection={<FullIcon size={15} />} onClick={toggleFull}>
              {t(isFull ? 'video.leaveFull' : 'video.full')}
            </Button>
          </Group>
          <div className="wall" data-size={wall.size}>
            {wall.places.map((place) => {
              const id = place.cameraId;
              const isEnlarged = id === enlarged;
              return (
                <Tile
                  key={id}
                  {...place}
                  isEnlarged={isEnlarged}
                  onEnlarge={
                    wall.size > 1 ? () => setEnlarged(isEnlarged ? undefined : id) : undefined
                  }
                  onStart={() => watch([id])}
                  onStop={() => wall.stop([id])}
                  onRemove={() => wall.remove(id)}
                />
              );
            })}
            {[...Array(wall.size - shown.length).keys()].map((vacancy) => (
              <div key={vacancy} className="tile vacant">
                <IconVideo size={26} stroke={1.3} />
                {vacancy === 0 && t('video.chooseCamera')}
              </div>
            ))}
          </div>
        </div>
        <MediaStrip
          title={t('video.latest')}
          filter={shown.length === 1 ? { cameraId: shown[0] ?? '' } : {}}
        />
      </Stack>
      {charges.dialog}
    </div>
  );
}
