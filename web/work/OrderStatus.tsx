import { Badge, Group } from '@mantine/core';
import { type WorkOrder, workOrders } from '../../server/contract/resources/work-orders.ts';
import { useWords } from '../i18n.ts';
import { FieldValue } from '../kit/FieldValue.tsx';

const MARKS = ['emergency', 'unreviewed', 'returned', 'overdue', 'askedUntil'] as const;

/** The status, and whatever else about an order asks for attention. */
export function OrderStatus({ order }: { order: WorkOrder }) {
  const { t } = useWords();
  return (
    <Group gap="2px 6px">
      <FieldValue resource={workOrders} name="status" row={order} />
      {MARKS.filter((name) => order[name]).map((name) => (
        <Badge
          key={name}
          size="sm"
          tt="none"
          flex="none"
          color={name === 'emergency' || name === 'overdue' ? 'red.9' : 'gray.7'}
        >
          {t(`work.marks.${name}`)}
        </Badge>
      ))}
    </Group>
  );
}
