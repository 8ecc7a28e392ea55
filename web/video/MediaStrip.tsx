import { Group, Stack, Text, UnstyledButton } from '@mantine/core';
import { useState } from 'react';
import { optionOf } from '../../server/contract/fields.ts';
import { type Media, media } from '../../server/contract/resources/media.ts';
import { VIDEO_FAULTS } from '../../server/contract/video.ts';
import { useWords } from '../i18n.ts';
import { Dialog } from '../kit/Dialog.tsx';
import { formatTime } from '../kit/format.ts';
import { useRow, useRows } from '../kit/queries.ts';
import { SectionHead } from '../kit/RelatedRows.tsx';
import { homeOf, ScreenButton, ScreenLink } from '../kit/ScreenLink.tsx';
import { countOf } from '../kit/SelectionBar.tsx';
import { useCan, useIsCentre } from '../shell/session.ts';
import { DownloadButton, MediaView, Thumbnail } from './media-view.tsx';

const SHOWN = 6;

interface Props {
  filter: Record<string, string>;
  title?: string;
  /** It leads to the camera's live view too. */
  offersLive?: boolean;
}

/** The latest of each camera and status. */
const unfinishedAmong = (rows: Media[]) =>
  rows.filter(
    (row) =>
      row.status !== 'finished' &&
      row ===
        rows.find(({ cameraId, status }) => cameraId === row.cameraId && status === row.status),
  );

/** The latest pictures and clips of something. Absent if there are none, or for a user who may not see them. */
export function MediaStrip({ filter, title, offersLive }: Props) {
  const { t, say } = useWords();
  const can = useCan();
  const isCentre = useIsCentre();
  const allowed = can('video:view');
  const { data } = useRows<Media>(media, { ...filter, pageSize: SHOWN }, allowed);
  // Attempts that failed must not push the evidence out of sight.
  const finished = useRows<Media>(
    media,
    { ...filter, status: 'finished', pageSize: SHOWN },
    allowed,
  );
  const [opened, setOpened] = useState<Media>();
  if (!allowed || !data?.total) return null;
  const rows = [...(finished.data?.items ?? []), ...unfinishedAmong(data.items)];
  const cameraId = offersLive && !isCentre && can('video:watch') && data.items[0]?.cameraId;
  const heading = title ?? t('media.title');
  const wordsOf = (row: Media, name: keyof typeof media.fields) => {
    const option = optionOf(media.fields[name], row[name]);
    return option && say(option.label);
  };
  const captionOf = (row: Media) => {
    if (row.status === 'finished') return formatTime(row.takenAt ?? '');
    if (row.status !== 'failed' || !row.fault) return wordsOf(row, 'status');
    const isOffline = VIDEO_FAULTS[row.fault].reason === 'camera-offline';
    return isOffline ? t('media.cameraOffline') : wordsOf(row, 'fault');
  };
  return (
    <section aria-label={heading}>
      <SectionHead title={heading}>
        {cameraId && (
          <ScreenLink screen="video_surveillance" query={{ cameraId }}>
            {t('video.watch')}
          </ScreenLink>
        )}
        {data.total > rows.length && (
          <ScreenLink {...homeOf(media.name, filter)}>
            {t('search.all', {
              total: countOf({ count: data.total, isFloor: !data.totalIsExact }),
            })}
          </ScreenLink>
        )}
      </SectionHead>
      <div className="media-strip">
        {rows.map((row) => (
          <UnstyledButton key={row.id} className="media-card" onClick={() => setOpened(row)}>
            <Thumbnail row={row} />
            <span className="clipped">
              {wordsOf(row, 'kind')} · {row.cameraName ?? row.cameraNo}
            </span>
            <span className={row.status === 'failed' ? 'under stale' : 'under'}>
              {captionOf(row)}
            </span>
          </UnstyledButton>
        ))}
      </div>
      {opened && <MediaDialog opened={opened} onClose={() => setOpened(undefined)} />}
    </section>
  );
}

function MediaDialog({ opened, onClose }: { opened: Media; onClose(): void }) {
  const { t } = useWords();
  const row = useRow<Media>(media, opened.id).data ?? opened;
  return (
    <Dialog
      size={960}
      title={`${row.siteName} · ${row.cameraName ?? row.cameraNo}`}
      onClose={onClose}
    >
      <Stack gap="sm">
        <MediaView row={row} />
        <Group gap="xs">
          <Text size="sm" c="dimmed" mr="auto">
            {formatTime(row.takenAt ?? '')}
          </Text>
          <ScreenButton
            screen="video_surveillance"
            label={t('common.details')}
            query={{ tab: 'library', open: row.id }}
          />
          <DownloadButton row={row} />
        </Group>
      </Stack>
    </Dialog>
  );
}
