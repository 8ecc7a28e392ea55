import { Button, Skeleton, Text } from '@mantine/core';
import {
  IconDownload,
  IconPhoto,
  IconPhotoOff,
  IconPlayerPlayFilled,
  IconVideo,
} from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { type Media, media } from '../../server/contract/resources/media.ts';
import { VIDEO_FAULTS } from '../../server/contract/video.ts';
import { api } from '../api/index.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { usePicture } from '../kit/picture-address.ts';
import { rowPath } from '../kit/queries.ts';

export function Thumbnail({ row }: { row: Media }) {
  const { id, kind, status } = row;
  const address = usePicture(`${rowPath(media, id)}/thumbnail`, status === 'finished' ? id : null);
  const Blank =
    status === 'failed' || status === 'removed'
      ? IconPhotoOff
      : kind === 'clip'
        ? IconVideo
        : IconPhoto;
  return (
    <span className="thumbnail">
      {address ? <img src={address} alt="" /> : <Blank size={20} stroke={1.4} />}
      {address && kind === 'clip' && <IconPlayerPlayFilled className="playable" />}
    </span>
  );
}

/** A player cannot send the token, so it gets a link of its own. */
function useLink({ id, status }: Media) {
  return useQuery({
    queryKey: ['media-links', id],
    queryFn: ({ signal }) =>
      api.call<{ url: string }>(`${rowPath(media, id)}/link`, {
        method: 'POST',
        signal,
        inline: true,
      }),
    enabled: status === 'finished',
    staleTime: 'static',
    gcTime: 0,
  });
}

export function DownloadButton({ row }: { row: Media }) {
  const { t } = useWords();
  const url = useLink(row).data?.url;
  if (!url || row.status !== 'finished') return null;
  return (
    <Button
      component="a"
      href={`${url}?download=true`}
      download
      size="xs"
      variant="default"
      leftSection={<IconDownload size={15} />}
    >
      {t('media.download')}
    </Button>
  );
}

/** The picture, the clip with its controls, or why there is neither. */
export function MediaView({ row }: { row: Media }) {
  const { t, say } = useWords();
  const { data, error } = useLink(row);
  const [isBroken, setBroken] = useState(false);
  const { kind, status, fault } = row;
  const note = (words: string) => (
    <Text className="panel" size="sm" p="md">
      {words}
    </Text>
  );
  if (status === 'failed' && fault) return note(say(VIDEO_FAULTS[fault].message));
  if (status !== 'finished')
    return note(t(status === 'removed' ? 'media.removed' : 'media.underWay'));
  if (error || isBroken) return note(error ? describe(error) : t('media.broken'));
  if (!data) return <Skeleton className="media-frame" />;
  const shared = { className: 'media-frame', src: data.url, onError: () => setBroken(true) };
  return kind === 'clip' ? (
    <video {...shared} controls autoPlay muted playsInline />
  ) : (
    <img {...shared} alt={t('media.pictureOf', { camera: row.cameraName ?? row.cameraNo })} />
  );
}
