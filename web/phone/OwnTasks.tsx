import { Group, Skeleton, Stack, Text, UnstyledButton } from '@mantine/core';
import { IconChevronRight } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import type { OwnTask } from '../../server/contract/access.ts';
import { labelPath } from '../../server/contract/screens.ts';
import { api } from '../api/index.ts';
import { ACCESS } from '../api/refresh.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { SectionHead } from '../kit/RelatedRows.tsx';
import { useCan } from '../shell/session.ts';
import { TaskTerms } from './TaskTerms.tsx';

const POLL_MS = 60_000;

/** The tasks that are in force for this person, or yet to begin. */
export function OwnTasks() {
  const { t } = useWords();
  const allowed = useCan()('doors:open');
  const { data, error } = useQuery({
    queryKey: [ACCESS, 'own-tasks'],
    queryFn: ({ signal }) =>
      api.call<{ items: OwnTask[] }>('/scan/tasks', { signal, inline: true }),
    enabled: allowed,
    refetchInterval: POLL_MS,
    refetchOnWindowFocus: true,
  });
  if (!allowed) return null;
  return (
    <section aria-label={t('door.tasks')}>
      <SectionHead title={t('door.tasks')} />
      <Stack gap="sm">
        {!data && !error && <Skeleton h={88} />}
        {(data ? data.items.length === 0 : error) && (
          <Text className="panel" p="md" size="sm" c="dimmed">
            {data ? t('door.noTasks') : describe(error)}
          </Text>
        )}
        {data?.items.map((task) => (
          <Task key={task.id} task={task} />
        ))}
      </Stack>
    </section>
  );
}

function Task({ task }: { task: OwnTask }) {
  const { t } = useWords();
  const unlisted = task.doorCount - task.doors.length;
  return (
    <div className="panel phone-list own-task">
      <div>
        <TaskTerms task={task} />
        {!task.byScan && <Text size="sm">{t('door.notByScan')}</Text>}
      </div>
      {task.doors.map(({ deviceNo, name, siteName }) => (
        <UnstyledButton key={deviceNo} component={Link} href={labelPath(deviceNo)}>
          <Group justify="space-between" wrap="nowrap" gap="xs">
            <div className="breakable">
              <Text size="sm">{[siteName, name].filter(Boolean).join(' · ')}</Text>
              <Text size="xs" c="dimmed">
                {deviceNo}
              </Text>
            </div>
            <IconChevronRight size={16} />
          </Group>
        </UnstyledButton>
      ))}
      {unlisted > 0 && (
        <Text size="sm" c="dimmed">
          {t('door.moreDoors', { count: unlisted })}
        </Text>
      )}
    </div>
  );
}
