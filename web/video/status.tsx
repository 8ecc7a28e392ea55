import { Alert } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { FAILURES } from '../../server/contract/failures.ts';
import { media } from '../../server/contract/resources/media.ts';
import { INSTALL_FFMPEG, VIDEO_FAULTS, type VideoStatus } from '../../server/contract/video.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { useIsCentre } from '../shell/session.ts';

/** While ffmpeg is missing, so that the notice goes by itself. */
const LOOK_AGAIN_MS = 10_000;

export function useVideoStatus(): VideoStatus | undefined {
  return useQuery({
    queryKey: [media.name, 'status'],
    queryFn: ({ signal }) => api.call<VideoStatus>('/video/status', { signal, inline: true }),
    refetchInterval: ({ state }) => (state.data?.ffmpeg === null ? LOOK_AGAIN_MS : false),
  }).data;
}

/** What keeps every camera from working, if anything does. */
export function VideoNotice() {
  const { t, say } = useWords();
  const status = useVideoStatus();
  // At a centre it is the edges that run ffmpeg.
  const isMissing = !useIsCentre() && status?.ffmpeg === null;
  if (!isMissing && !status?.full) return null;
  return (
    <Alert
      color="yellow"
      mb="md"
      icon={<IconAlertTriangle size={18} />}
      title={isMissing ? say(FAILURES['no-ffmpeg'].message) : t('media.full')}
    >
      {say(isMissing ? INSTALL_FFMPEG : VIDEO_FAULTS['no-space'].advice)}
    </Alert>
  );
}
