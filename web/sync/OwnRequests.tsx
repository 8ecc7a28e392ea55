import { Group, Popover, Stack, Text } from '@mantine/core';
import { IconClockPause } from '@tabler/icons-react';
import { useEffect } from 'react';
import { MAX_PAGE_SIZE } from '../../server/contract/envelope.ts';
import {
  type EdgeRequest,
  edgeRequests,
  ownRequests,
} from '../../server/contract/resources/edges.ts';
import { pendingByTarget } from '../api/pending.ts';
import { useWords } from '../i18n.ts';
import { Age } from '../kit/Age.tsx';
import { useRows } from '../kit/queries.ts';
import { useCan } from '../shell/session.ts';
import { subjectOf, useOutcomes } from './outcomes.ts';
import { WithdrawButton } from './WithdrawButton.tsx';

const PENDING = { status: 'pending', pageSize: MAX_PAGE_SIZE };

/** At a centre: what the user has asked of edges that they have yet to confirm. Absent while there is nothing. */
export default function OwnRequests({ userId }: { userId: string }) {
  const { t } = useWords();
  const { data } = useRows<EdgeRequest>(ownRequests, PENDING);
  const seesAll = useCan()('sync:view');
  const everyones = useRows<EdgeRequest>(edgeRequests, PENDING, seesAll, true).data;
  useOutcomes(userId, data?.items);
  useRowMarks((seesAll ? everyones : data)?.items);
  if (!data?.total) return null;
  const label = t('sync.own.count', { count: data.total });
  return (
    <Popover position="bottom-end" shadow="md" width={350} trapFocus returnFocus>
      <Popover.Target>
        <button type="button" className="header-notice" aria-label={label} title={label}>
          <IconClockPause size={15} />
          {data.total}
        </button>
      </Popover.Target>
      <Popover.Dropdown>
        <Text size="sm" fw={600}>
          {label}
        </Text>
        <Text size="xs" c="dimmed" mb="sm">
          {t('sync.own.text')}
        </Text>
        <Stack gap="xs" className="scrolling">
          {data.items.map((request) => (
            <Group key={request.id} wrap="nowrap" justify="space-between" gap="xs">
              <div className="breakable">
                <Text size="sm">{subjectOf(request)}</Text>
                <Text size="xs" c="dimmed">
                  {request.edgeName} · <Age at={String(request.createdAt)} />
                </Text>
              </div>
              <WithdrawButton resource={ownRequests} request={request} />
            </Group>
          ))}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}

function useRowMarks(requests: EdgeRequest[] | undefined) {
  useEffect(() => {
    const byTarget = new Map<string | null, EdgeRequest[]>();
    for (const request of requests ?? [])
      byTarget.set(request.targetId, [...(byTarget.get(request.targetId) ?? []), request]);
    pendingByTarget.set(byTarget);
    return () => pendingByTarget.set(new Map());
  }, [requests]);
}
