import { ActionIcon, Button, Loader } from '@mantine/core';
import {
  type Icon,
  IconArrowsDiagonal,
  IconArrowsDiagonalMinimize2,
  IconCamera,
  IconPlayerPlayFilled,
  IconPlayerRecord,
  IconPlayerStop,
  IconX,
} from '@tabler/icons-react';
import { useEffect, useState } from 'react';
import { FAILURES } from '../../../server/contract/failures.ts';
import { type Camera, cameras } from '../../../server/contract/resources/cameras.ts';
import { VIDEO_FAULTS } from '../../../server/contract/video.ts';
import { useWords } from '../../i18n.ts';
import { useRow } from '../../kit/queries.ts';
import { useCan, useIsCentre } from '../../shell/session.ts';
import { useTaking } from '../taking.ts';
import { usePreview } from './preview.ts';
import type { Place } from './wall-state.ts';

interface Props extends Place {
  isEnlarged: boolean;
  /** Absent where it has the wall to itself anyway. */
  onEnlarge?(): void;
  onStart(): void;
  onStop(): void;
  onRemove(): void;
}

export function Tile({ cameraId, run, isEnlarged, onEnlarge, onStart, onStop, onRemove }: Props) {
  const { t, say } = useWords();
  const can = useCan();
  const isCentre = useIsCentre();
  const { data: camera, error } = useRow<Camera>(cameras, cameraId);
  const { canvas, phase, message } = usePreview(cameraId, isCentre ? 0 : run);
  const { capture, record, stage, isRecording } = useTaking(cameraId);
  const isPlaying = phase.name === 'connecting' || phase.name === 'live';
  const name = camera ? [camera.siteName, camera.name ?? camera.deviceNo].join(' · ') : '';
  const cause = camera?.status === 'disabled' ? 'disabled' : camera?.fault;
  const known = error ? FAILURES['device-not-found'] : cause && VIDEO_FAULTS[cause];
  const mayWatch = can('video:watch') && !isCentre;
  const idleWords = mayWatch ? undefined : t(isCentre ? 'sync.noLiveVideo' : 'video.mayNotWatch');
  const words = message ?? (known ? say(known.message) : idleWords);

  return (
    <section
      className="tile"
      aria-label={name}
      data-phase={phase.name}
      data-enlarged={isEnlarged || undefined}
    >
      <canvas ref={canvas} onDoubleClick={onEnlarge} />
      <div className="tile-middle" role="status">
        {phase.name === 'connecting' && (
          <>
            <Loader size="sm" color="gray.4" />
            {t('video.connecting')}
          </>
        )}
        {!isPlaying && words && <p title={words}>{words}</p>}
        {!isPlaying && !error && mayWatch && (
          <Button size="xs" leftSection={<IconPlayerPlayFilled size={14} />} onClick={onStart}>
            {t(
              phase.name !== 'ended'
                ? 'video.watch'
                : phase.reason === 'time-up'
                  ? 'video.watchAgain'
                  : 'video.tryAgain',
            )}
          </Button>
        )}
      </div>
      <div className="tile-bar">
        <span className="tile-name" title={name}>
          {name}
        </span>
        {stage && (
          <span className="tile-chip" role="status" data-stage={stage}>
            {t(`video.stages.${stage}`)}
          </span>
        )}
        {phase.name === 'live' && <Countdown endsAt={phase.endsAt} />}
        <div className="tile-controls">
          {isPlaying && <Control icon={IconPlayerStop} label={t('video.stop')} onClick={onStop} />}
          {can('video:capture') && !error && (
            <>
              <Control
                icon={IconCamera}
                label={t('video.capture')}
                loading={capture.isPending}
                onClick={() => capture.mutate()}
              />
              <Control
                icon={IconPlayerRecord}
                label={t('video.record')}
                disabled={isRecording}
                onClick={() => record.mutate()}
              />
            </>
          )}
          {onEnlarge && (
            <Control
              icon={isEnlarged ? IconArrowsDiagonalMinimize2 : IconArrowsDiagonal}
              label={t(isEnlarged ? 'video.shrink' : 'video.enlarge')}
              onClick={onEnlarge}
            />
          )}
          <Control icon={IconX} label={t('video.remove')} onClick={onRemove} />
        </div>
      </div>
    </section>
  );
}

interface ControlProps {
  icon: Icon;
  label: string;
  loading?: boolean;
  disabled?: boolean;
  onClick(): void;
}

function Control({ icon: Icon, label, ...props }: ControlProps) {
  return (
    <ActionIcon
      className="tile-control"
      variant="transparent"
      aria-label={label}
      title={label}
      {...props}
    >
      <Icon size={17} stroke={1.7} />
    </ActionIcon>
  );
}

function Countdown({ endsAt }: { endsAt: number }) {
  const { t } = useWords();
  const [now, setNow] = useState(() => performance.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(performance.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.round((endsAt - now) / 1000));
  return (
    <span className="tile-chip" data-stage="live">
      {t('video.live', { seconds })}
    </span>
  );
}
