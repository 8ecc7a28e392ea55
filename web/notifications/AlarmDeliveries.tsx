import { type Delivery, deliveries } from '../../server/contract/resources/notifications.ts';
import { useWords } from '../i18n.ts';
import { RelatedRows } from '../kit/RelatedRows.tsx';

/** Who was told of one alarm. Absent for a user who may not see the delivery log. */
export function AlarmDeliveries({ alarmId, isEdges }: { alarmId: string; isEdges: boolean }) {
  const { t } = useWords();
  return (
    <RelatedRows<Delivery>
      resource={deliveries}
      screen="notifications"
      title={t('notifications.ofAlarm')}
      filter={{ alarmId }}
      columns={['createdAt', 'kind', 'recipient', 'status']}
      renderers={{ recipient: ({ recipient, channelName }) => recipient ?? channelName }}
      empty={t(isEdges ? 'sync.noticesAtEdge' : 'notifications.noneOfAlarm')}
    />
  );
}
