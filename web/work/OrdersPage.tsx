import { Button, Stack } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { signIns } from '../../server/contract/resources/field-work.ts';
import {
  STEPS,
  type StepName,
  stepApplies,
  type WorkOrder,
  workOrders,
} from '../../server/contract/resources/work-orders.ts';
import { useWords } from '../i18n.ts';
import { NoValue } from '../kit/FieldValue.tsx';
import { Loaded } from '../kit/Loaded.tsx';
import { useRow } from '../kit/queries.ts';
import { RelatedRows } from '../kit/RelatedRows.tsx';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { DetailAction } from '../kit/RowAction.tsx';
import { formatMinute } from '../phone/period.ts';
import { useCan } from '../shell/session.ts';
import { OrderFiles } from './files.tsx';
import { NewOrderDialog } from './NewOrder.tsx';
import { OrderStatus } from './OrderStatus.tsx';
import { orderPath, useOrderDetails } from './order-calls.ts';
import { OrderAlarms, OrderOpenings, OrderTimeline } from './order-view.tsx';
import { StepDialog } from './StepDialog.tsx';

const REVIEWERS_STEPS = (Object.keys(STEPS) as StepName[]).filter(
  (name) => STEPS[name].by === 'reviewer',
);

const SECTIONS = {
  job: ['siteId', 'districtId', 'type', 'deviceType', 'source', 'lockId', 'remark'],
  crew: ['leadId', 'crewIds', 'startsAt', 'endsAt', 'askedUntil', 'askedReason', 'taskId'],
  outcome: ['completedAt', 'result', 'leftOpen', 'opinion', 'reviewerId', 'createdBy', 'createdAt'],
};

export default function OrdersPage() {
  const { t } = useWords();
  const can = useCan();
  const [making, setMaking] = useState(false);
  const [step, setStep] = useState<{ name: StepName; order: WorkOrder }>();
  const latest = useRow<WorkOrder>(workOrders, step?.order.id).data;
  const actions = (order: WorkOrder) => (
    <>
      {can('work-orders:review') &&
        REVIEWERS_STEPS.filter((name) => stepApplies(name, order)).map((name) => (
          <DetailAction
            key={name}
            label={t(`work.steps.${name}.label`)}
            onClick={() => setStep({ name, order })}
          />
        ))}
      {order.mine && (
        <Button component={Link} href={orderPath(order.id)} size="xs" variant="default">
          {t('work.workIt')}
        </Button>
      )}
    </>
  );
  return (
    <>
      <ResourceScreen<WorkOrder>
        resource={workOrders}
        searchHint={t('work.search')}
        empty={{ title: t('work.empty'), text: t('work.emptyHint') }}
        filters={['status', 'siteId', 'districtId', 'overdue', 'unreviewed']}
        tools={
          can('work-orders:create') && (
            <Button size="xs" leftSection={<IconPlus size={16} />} onClick={() => setMaking(true)}>
              {t('work.make')}
            </Button>
          )
        }
        renderers={{
          status: (order) => <OrderStatus order={order} />,
          crewIds: ({ people }) => people ?? <NoValue />,
          startsAt: ({ startsAt }) => formatMinute(String(startsAt)),
          endsAt: ({ endsAt }) => formatMinute(endsAt),
        }}
        detailsWidth={600}
        sections={(Object.keys(SECTIONS) as (keyof typeof SECTIONS)[]).map((name) => ({
          title: t(`work.sections.${name}`),
          fields: SECTIONS[name],
          onlyFilled: true,
        }))}
        omitted={Object.keys(workOrders.fields)}
        meaningless={({ leftOpen }) => (leftOpen ? [] : ['leftOpen'])}
        lead={(order) => <OrderStatus order={order} />}
        tail={(order) => <Progress order={order} />}
        detailActions={actions}
      />
      {making && <NewOrderDialog onClose={() => setMaking(false)} />}
      {step && (
        <StepDialog
          name={step.name}
          order={latest ?? step.order}
          onClose={() => setStep(undefined)}
        />
      )}
    </>
  );
}

function Progress({ order }: { order: WorkOrder }) {
  const { t } = useWords();
  const plans = useCan()(['work-orders:create', 'work-orders:review']);
  return (
    <Loaded query={useOrderDetails(order)}>
      {(details) => (
        <Stack gap="lg">
          <OrderAlarms {...details} />
          {order.taskId && (
            <RelatedRows
              resource={signIns}
              screen="Sign_record"
              title={t('work.signIns.title')}
              filter={{ orderId: order.id }}
              columns={['createdAt', 'userId', 'position', 'presence']}
              empty={t('work.signIns.empty')}
            />
          )}
          <OrderOpenings {...details} />
          <OrderFiles order={order} files={details.files} mayAdd={plans && !!order.unfinished} />
          <OrderTimeline {...details} />
        </Stack>
      )}
    </Loaded>
  );
}
