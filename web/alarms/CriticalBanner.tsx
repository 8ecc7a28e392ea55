import { ActionIcon, Alert, Button, Group, Text } from '@mantine/core';
import { useDocumentVisibility } from '@mantine/hooks';
import { IconBellRinging, IconVolume, IconVolumeOff } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import type { Page } from '../../server/contract/envelope.ts';
import { type Alarm, alarms } from '../../server/contract/resources/alarms.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { Age } from '../kit/Age.tsx';
import { ScreenLink } from '../kit/ScreenLink.tsx';
import { useCan } from '../shell/session.ts';
import { blocked, chime, muted, setMuted } from './chime.ts';

const UNANSWERED = { current: 'true', level: 'critical', status: 'pending' };
/** A hidden tab has no live stream, and must still sound. */
const HIDDEN_POLL_MS = 10_000;
const CHIME_SPACING_MS = 3000;

/** The newest critical alarm that nobody has reviewed. It sounds when one is announced or escalated. */
export function CriticalBanner() {
  const { t } = useWords();
  const mayHandle = useCan()('alarms:handle');
  const isHidden = useDocumentVisibility() !== 'visible';
  const { data } = useQuery({
    queryKey: [alarms.name, 'critical'],
    queryFn: ({ signal }) =>
      api.call<Page<Alarm>>('/alarms', {
        query: {
          ...UNANSWERED,
          notifiedAtFrom: '2000-01-01T00:00:00Z',
          sort: '-notifiedAt',
          pageSize: 1,
        },
        signal,
        inline: true,
        isNotice: true,
      }),
    refetchInterval: isHidden && HIDDEN_POLL_MS,
    refetchIntervalInBackground: true,
  });
  const [alarm] = data?.items ?? [];
  const [dismissed, setDismissed] = useState('');
  const [isMuted, isBlocked] = [muted.useValue(), blocked.useValue()];
  useChime(data && (alarm?.notifiedAt ?? ''));
  if (!data || !alarm || String(alarm.notifiedAt) <= dismissed) return null;

  const acknowledge = () =>
    api
      .call('/alarms/acknowledge', { json: { ids: [alarm.id] } })
      .catch(() => {})
      .finally(() => refresh(alarms.name));
  const Speaker = isMuted ? IconVolumeOff : IconVolume;
  return (
    <Alert
      className="banner critical"
      aria-label={t('alarms.banner.label')}
      color="red"
      py={6}
      mb="sm"
      icon={<IconBellRinging size={18} />}
      withCloseButton
      closeButtonLabel={t('alarms.banner.dismiss')}
      onClose={() => setDismissed(String(alarm.notifiedAt))}
    >
      <Group gap="4px 10px">
        <Text size="sm" flex="1 1 16rem" className="breakable">
          <ScreenLink screen="alarm_record" query={{ open: alarm.id }}>
            <strong>
              {t(alarm.siteName ? 'alarms.banner.text' : 'sync.edgeAlarm', { ...alarm })}
            </strong>
          </ScreenLink>
          {' · '}
          <Age at={String(alarm.raisedAt)} />
          {data.total > 1 && ' · '}
          {data.total > 1 && (
            <ScreenLink screen="alarm_record" query={{ level: 'critical', status: 'pending' }}>
              {t('alarms.banner.more', { count: data.total - 1 })}
            </ScreenLink>
          )}
        </Text>
        {isBlocked && !isMuted && <Text size="xs">{t('alarms.banner.blocked')}</Text>}
        <ActionIcon
          variant="subtle"
          color="gray"
          aria-label={t(isMuted ? 'alarms.banner.unmute' : 'alarms.banner.mute')}
          title={t(isMuted ? 'alarms.banner.unmute' : 'alarms.banner.mute')}
          onClick={() => setMuted(!isMuted)}
        >
          <Speaker size={17} />
        </ActionIcon>
        {mayHandle && (
          <Button key={alarm.id} size="compact-sm" variant="default" onClick={acknowledge}>
            {t('alarms.banner.acknowledge')}
          </Button>
        )}
      </Group>
    </Alert>
  );
}

/** `newest` is undefined until the first answer, whose alarms are not new. */
function useChime(newest: string | undefined) {
  const heard = useRef<{ upTo?: string; at: number }>({ at: -Infinity });
  useEffect(() => {
    const { upTo, at } = heard.current;
    if (newest === undefined || (upTo !== undefined && newest <= upTo)) return;
    const sounds = upTo !== undefined && performance.now() - at > CHIME_SPACING_MS;
    heard.current = { upTo: newest, at: sounds ? performance.now() : at };
    if (sounds) chime();
  }, [newest]);
}
