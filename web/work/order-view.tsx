import { Alert, Group, Stack, Text, Timeline } from '@mantine/core';
import type { ReactNode } from 'react';
import type { WorkOrder } from '../../server/contract/resources/work-orders.ts';
import { ORDER_ACTIONS, type OrderDetails } from '../../server/contract/work.ts';
import { useWords } from '../i18n.ts';
import { Status } from '../kit/FieldValue.tsx';
import { formatTime } from '../kit/format.ts';
import { SectionHead } from '../kit/RelatedRows.tsx';
import { ScreenLink } from '../kit/ScreenLink.tsx';
import { formatMinute } from '../phone/period.ts';

export const crewNames = ({ leadName, people }: WorkOrder) =>
  [leadName, people].filter(Boolean).join(' · ');

export function LockdownNote({ order }: { order: WorkOrder }) {
  const { t } = useWords();
  if (!order.lockedDown) return null;
  return (
    <Alert color="yellow" py="xs">
      {t('work.lockedDown')}
    </Alert>
  );
}

export function Lines({ title, children }: { title: string; children: ReactNode[] }) {
  if (children.length === 0) return null;
  return (
    <section aria-label={title}>
      <SectionHead title={title} />
      <Stack className="panel" p="sm" gap={6} fz="sm">
        {children}
      </Stack>
    </section>
  );
}

export function OrderAlarms({ alarms }: Pick<OrderDetails, 'alarms'>) {
  const { t } = useWords();
  return (
    <Lines title={t('work.alarms')}>
      {alarms.map(({ id, title, device, active }) => (
        <Group key={id} justify="space-between" gap="xs">
          <span>
            <ScreenLink screen="alarm_record" query={{ tab: 'all', open: id }}>
              {title}
            </ScreenLink>{' '}
            · {device}
          </span>
          <Status tone={active ? 'bad' : 'good'}>
            {t(active ? 'work.active' : 'work.cleared')}
          </Status>
        </Group>
      ))}
    </Lines>
  );
}

export function OrderOpenings({ openings }: Pick<OrderDetails, 'openings'>) {
  const { t } = useWords();
  return (
    <Lines title={t('work.openings')}>
      {openings.map(({ id, openedAt, deviceNo, userName, illegal }) => (
        <Group key={id} gap="0 12px">
          <ScreenLink screen="records_query" query={{ open: id }}>
            <time dateTime={openedAt}>{formatTime(openedAt)}</time>
          </ScreenLink>
          <span>{[deviceNo, userName].filter(Boolean).join(' · ')}</span>
          {illegal && <Status tone="bad">{t('work.illegal')}</Status>}
        </Group>
      ))}
    </Lines>
  );
}

export function OrderTimeline({ timeline }: Pick<OrderDetails, 'timeline'>) {
  const { t, say } = useWords();
  return (
    <section aria-label={t('work.timeline')}>
      <SectionHead title={t('work.timeline')} />
      <Timeline active={timeline.length} bulletSize={12} lineWidth={2} ml={4}>
        {timeline.map(({ id, at, action, userName, note, until }, place) => (
          <Timeline.Item key={id} mt={place > 0 ? 'sm' : 0}>
            <Text size="sm" fw={600} lh={1.1} mb={2}>
              {say(ORDER_ACTIONS[action])}
            </Text>
            <Text size="xs" c="dimmed">
              {[formatTime(at), userName].filter(Boolean).join(' · ')}
            </Text>
            {until && (
              <Text size="xs" c="dimmed">
                {t('work.until', { time: formatMinute(until) })}
              </Text>
            )}
            {note && (
              <Text size="sm" className="as-typed">
                {note}
              </Text>
            )}
          </Timeline.Item>
        ))}
      </Timeline>
    </section>
  );
}
