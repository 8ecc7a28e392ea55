import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import { IconLockOpen } from '@tabler/icons-react';
import { useState } from 'react';
import {
  type StepName,
  UNDER_WAY,
  type WorkOrder,
  workOrders,
} from '../../server/contract/resources/work-orders.ts';
import { isUnsecured, type OrderDetails, type OrderDoor } from '../../server/contract/work.ts';
import { CallError } from '../api/client.ts';
import { useWords } from '../i18n.ts';
import { FieldValue, Status } from '../kit/FieldValue.tsx';
import { Loaded } from '../kit/Loaded.tsx';
import { PendingNote } from '../kit/PendingNote.tsx';
import { useRow } from '../kit/queries.ts';
import { SectionHead } from '../kit/RelatedRows.tsx';
import { useCan } from '../shell/session.ts';
import { OrderFiles } from '../work/files.tsx';
import { OrderStatus } from '../work/OrderStatus.tsx';
import { useOrderDetails } from '../work/order-calls.ts';
import {
  crewNames,
  LockdownNote,
  OrderAlarms,
  OrderOpenings,
  OrderTimeline,
} from '../work/order-view.tsx';
import { StepDialog } from '../work/StepDialog.tsx';
import { ReportButton } from './OwnWork.tsx';
import { formatMinute, formatPeriod } from './period.ts';
import { ScannedDoor } from './ScannedDoor.tsx';
import { SignInForm } from './SignInForm.tsx';

export function OrderScreen({ id }: { id: string }) {
  const { t } = useWords();
  const query = useRow<WorkOrder>(workOrders, id);
  // What was read outlives a failure, which suits a weak signal but not an order that was taken away.
  if (query.error instanceof CallError && query.error.reason === 'not-found')
    return <Alert color="yellow">{t('work.phone.notCrew')}</Alert>;
  return <Loaded query={query}>{(order) => <Order order={order} />}</Loaded>;
}

/** The reviewer's refusal, until time is asked for or granted again. */
function timeRefused({ timeline }: OrderDetails) {
  const last = timeline.findLast(({ action, until }) => until || action === 'order-refuse-time');
  return last?.action === 'order-refuse-time' ? last : undefined;
}

function Order({ order }: { order: WorkOrder }) {
  const { t } = useWords();
  const details = useOrderDetails(order);
  const works = useCan()('work-orders:work') && !!order.mine;
  const isUnderWay = UNDER_WAY.includes(order.status);
  const graceUntil = !isUnderWay && details.data?.accessUntil;
  const sentBack = details.data?.timeline.findLast(({ action }) => action === 'order-send-back');
  const refused = details.data && timeRefused(details.data);
  return (
    <>
      <PendingNote of={order.id} />
      <Stack className="panel breakable" p="md" gap={4}>
        <Text fw={600} fz="lg">
          {order.siteName}
        </Text>
        {details.data?.location && <Text size="sm">{details.data.location}</Text>}
        <Text size="sm" c="dimmed">
          {order.number} · <FieldValue resource={workOrders} name="type" row={order} />
          {order.deviceNo && ` · ${order.deviceNo}`}
          <br />
          {formatPeriod(String(order.startsAt), order.endsAt)}
          <br />
          {crewNames(order)}
        </Text>
        <OrderStatus order={order} />
        {order.remark && (
          <Text size="sm" className="as-typed">
            {order.remark}
          </Text>
        )}
      </Stack>
      {isUnderWay && !order.mine && (
        <Alert color="yellow" py="xs">
          {t('work.phone.notCrew')}
        </Alert>
      )}
      {(isUnderWay || graceUntil) && <LockdownNote order={order} />}
      {isUnderWay && refused && (
        <Alert color="yellow" py="xs" title={t('work.steps.refuse-time.done')}>
          {refused.note}
        </Alert>
      )}
      {isUnderWay && sentBack && (
        <Alert color="yellow" py="xs" title={t('work.marks.returned')}>
          {sentBack.note}
        </Alert>
      )}
      {isUnderWay && order.overdue && (
        <Alert color="red" py="xs">
          {t('work.phone.overdue')}
        </Alert>
      )}
      {graceUntil && (
        <Alert py="xs">{t('work.phone.grace', { time: formatMinute(graceUntil) })}</Alert>
      )}
      <Loaded query={details}>
        {(known) => (
          <>
            {works && isUnderWay && !known.onSite && <SignInForm order={order} details={known} />}
            <Doors doors={known.doors} />
            {works && isUnderWay && <Steps order={order} details={known} />}
            {works && order.unfinished && <ReportButton siteId={order.siteId} />}
            <OrderAlarms {...known} />
            <OrderFiles order={order} files={known.files} mayAdd={works && !!order.unfinished} />
            <OrderOpenings {...known} />
            <OrderTimeline {...known} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Doors({ doors }: { doors: OrderDoor[] }) {
  const { t } = useWords();
  const [chosen, setChosen] = useState<string>();
  const opens = useCan()('doors:open');
  if (doors.length === 0) return null;
  return (
    <section aria-label={t('work.phone.doors')}>
      <SectionHead title={t('work.phone.doors')} />
      <Stack gap="xs">
        {doors.map((door) => (
          <Stack key={door.id} gap="xs">
            <Group className="panel" p="sm" justify="space-between" wrap="nowrap">
              <div className="breakable">
                <Text size="sm">{[door.name, door.deviceNo].filter(Boolean).join(' · ')}</Text>
                {isUnsecured(door) && <Status tone="warning">{t('work.phone.unsecured')}</Status>}
              </div>
              {opens && (
                <Button
                  flex="none"
                  variant={chosen === door.id ? 'default' : 'light'}
                  leftSection={chosen !== door.id && <IconLockOpen size={18} />}
                  onClick={() => setChosen(chosen === door.id ? undefined : door.id)}
                >
                  {t(chosen === door.id ? 'work.phone.hide' : 'work.phone.open')}
                </Button>
              )}
            </Group>
            {chosen === door.id && <ScannedDoor deviceNo={door.deviceNo} />}
          </Stack>
        ))}
      </Stack>
    </section>
  );
}

function Steps({ order, details }: { order: WorkOrder; details: OrderDetails }) {
  const { t } = useWords();
  const [step, setStep] = useState<StepName>();
  const button = (name: StepName) => (
    <Button
      size="md"
      px={8}
      variant={name === 'complete' ? 'filled' : 'default'}
      onClick={() => setStep(name)}
    >
      {t(`work.steps.${name}.label`)}
    </Button>
  );
  return (
    <>
      {order.status === 'executing' && button('complete')}
      <Group grow gap="xs">
        {button('ask-time')}
        {details.onSite && button('leave')}
      </Group>
      {step && (
        <StepDialog
          name={step}
          order={order}
          doors={details.doors}
          onClose={() => setStep(undefined)}
        />
      )}
    </>
  );
}
