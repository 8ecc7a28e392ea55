import { Button, Group, Text, UnstyledButton } from '@mantine/core';
import { IconMessageReport } from '@tabler/icons-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { type Alarm, alarms } from '../../server/contract/resources/alarms.ts';
import { type WorkOrder, workOrders } from '../../server/contract/resources/work-orders.ts';
import { LevelBadge } from '../alarms/LevelBadge.tsx';
import { useWords } from '../i18n.ts';
import { Loaded } from '../kit/Loaded.tsx';
import { useRows } from '../kit/queries.ts';
import { SectionHead } from '../kit/RelatedRows.tsx';
import { ScreenLink } from '../kit/ScreenLink.tsx';
import { useCan } from '../shell/session.ts';
import { OrderStatus } from '../work/OrderStatus.tsx';
import { orderPath } from '../work/order-calls.ts';
import { Lines } from '../work/order-view.tsx';
import { ReportDialog } from '../work/ReportDialog.tsx';
import { formatMinute, formatPeriod } from './period.ts';

const ALARMS_SHOWN = 5;

export function OwnOrders() {
  const { t } = useWords();
  const works = useCan()('work-orders:work');
  const query = { mine: 'true', unfinished: 'true', sort: 'startsAt', pageSize: 100 };
  const orders = useRows<WorkOrder>(workOrders, query, works);
  if (!works) return null;
  return (
    <section aria-label={t('work.phone.orders')}>
      <SectionHead title={t('work.phone.orders')} />
      <Loaded query={orders} height={72}>
        {({ items }) => (
          <div className="panel phone-list">
            {items.length === 0 && (
              <Text p="md" size="sm" c="dimmed">
                {t('work.phone.noOrders')}
              </Text>
            )}
            {items.map((order) => (
              <UnstyledButton key={order.id} component={Link} href={orderPath(order.id)}>
                <Text fw={600} className="breakable">
                  {order.siteName}
                </Text>
                <Text size="sm" c="dimmed" mb={4}>
                  {order.number}
                  <br />
                  {formatPeriod(String(order.startsAt), order.endsAt)}
                </Text>
                <OrderStatus order={order} />
              </UnstyledButton>
            ))}
          </div>
        )}
      </Loaded>
    </section>
  );
}

/** The latest of the current alarms in this person's scope. */
export function OwnAlarms() {
  const { t } = useWords();
  const query = { current: 'true', pageSize: ALARMS_SHOWN };
  const { data } = useRows<Alarm>(alarms, query, useCan()('alarms:view'));
  const lines = (data?.items ?? []).map((alarm) => (
    <div key={alarm.id}>
      <Group justify="space-between" wrap="nowrap" gap="xs">
        <ScreenLink screen="alarm_record" query={{ open: alarm.id }}>
          {alarm.title}
        </ScreenLink>
        <LevelBadge level={alarm.level} />
      </Group>
      <Text size="xs" c="dimmed" className="breakable">
        {formatMinute(String(alarm.raisedAt))} · {alarm.siteName ?? alarm.device}
      </Text>
    </div>
  ));
  if (data && data.total > ALARMS_SHOWN)
    lines.push(
      <ScreenLink key="all" screen="alarm_record">
        {t('search.all', { total: data.total })}
      </ScreenLink>,
    );
  return <Lines title={t('work.phone.alarms')}>{lines}</Lines>;
}

export function ReportButton({ siteId }: { siteId?: string }) {
  const { t } = useWords();
  const [reporting, setReporting] = useState(false);
  if (!useCan()('reports:create')) return null;
  return (
    <>
      <Button
        size="md"
        variant="default"
        leftSection={<IconMessageReport size={20} />}
        onClick={() => setReporting(true)}
      >
        {t('work.reports.make')}
      </Button>
      {reporting && <ReportDialog siteId={siteId} onClose={() => setReporting(false)} />}
    </>
  );
}
