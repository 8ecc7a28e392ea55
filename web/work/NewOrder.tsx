import { Button, Group, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import type { Fields } from '../../server/contract/fields.ts';
import { reports } from '../../server/contract/resources/field-work.ts';
import {
  newOrderFields,
  planFields,
  type WorkOrder,
  workOrders,
} from '../../server/contract/resources/work-orders.ts';
import { text } from '../../server/contract/text.ts';
import type { Transferred } from '../../server/contract/work.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { Dialog } from '../kit/Dialog.tsx';
import { FieldsDialog } from '../kit/FieldsDialog.tsx';
import { ScreenLink } from '../kit/ScreenLink.tsx';
import type { Picked } from '../kit/selection.ts';
import { toast } from '../shell/messages.ts';
import { useCan } from '../shell/session.ts';
import { hoursOn } from './order-calls.ts';

const USUAL_HOURS = 4;
const DEVICE_TYPE_OF_ALARMS = {
  ...planFields.deviceType,
  hint: text('The alarms’ own, if left empty', '留空则按告警的设备'),
};

function usePlanFields(): Fields {
  const { emergency: _, ...ordinary } = planFields;
  return useCan()('work-orders:review') ? planFields : ordinary;
}

interface Props {
  /** What it is made from, which settles its site. */
  source?: { siteId: string | null; lockId?: string; reportId?: string };
  initial?: object;
  onClose(): void;
}

export function NewOrderDialog({ source, initial, onClose }: Props) {
  const { t } = useWords();
  const fields = usePlanFields();
  const send = async (values: object) => {
    const json = { ...values, ...source };
    const { number } = await api.call<WorkOrder>('/work-orders', { json, inline: true });
    for (const { name } of [workOrders, reports]) refresh(name);
    toast.success(t('work.made', { number }));
    onClose();
  };
  return (
    <FieldsDialog
      title={t('work.make')}
      fields={source ? fields : { siteId: newOrderFields.siteId, ...fields }}
      initial={{ endsAt: hoursOn(USUAL_HOURS), ...initial }}
      action={t('work.make')}
      wide
      onSend={send}
      onClose={onClose}
    />
  );
}

/** The third of the suggestions for a lock that is offline. */
export function OfflineOrderButton({ lock }: { lock: { id: string; siteId: string | null } }) {
  const { t } = useWords();
  const [making, setMaking] = useState(false);
  if (!useCan()('work-orders:create') || !lock.siteId) return null;
  return (
    <>
      <Button size="xs" variant="default" mt="xs" onClick={() => setMaking(true)}>
        {t('work.make')}
      </Button>
      {making && (
        <NewOrderDialog
          source={{ siteId: lock.siteId, lockId: lock.id }}
          initial={{ deviceType: 'lock', remark: t('unlock.offline.title') }}
          onClose={() => setMaking(false)}
        />
      )}
    </>
  );
}

export function TransferDialog(props: { picked: Picked; onDone?(): void; onClose(): void }) {
  const { picked, onDone, onClose } = props;
  const { t } = useWords();
  const fields = usePlanFields();
  const [result, setResult] = useState<Transferred>();
  const send = async (values: object) => {
    const call = { query: picked.query, json: { ...picked.json, ...values }, inline: true };
    setResult(await api.call<Transferred>('/alarms/transfer', call));
    refresh(workOrders.name);
    onDone?.();
  };
  if (!result)
    return (
      <FieldsDialog
        title={t('work.transfer.label')}
        text={t('work.transfer.text', { count: picked.count })}
        fields={{ ...fields, deviceType: DEVICE_TYPE_OF_ALARMS }}
        initial={{ endsAt: hoursOn(USUAL_HOURS) }}
        action={t('work.transfer.label')}
        wide
        onSend={send}
        onClose={onClose}
      />
    );
  return (
    <Dialog title={t('work.transfer.done', { count: result.items.length })} onClose={onClose}>
      <Stack gap="xs" fz="sm">
        {result.items.map(({ id, number, siteName, alarmCount }) => (
          <div key={id}>
            <ScreenLink screen="workorder_management" query={{ open: id }}>
              {number}
            </ScreenLink>{' '}
            · {siteName} · {t('work.transfer.alarms', { count: alarmCount })}
          </div>
        ))}
        {result.skipped > 0 && (
          <Text size="sm" c="dimmed">
            {t('work.transfer.skipped', { count: result.skipped })}
          </Text>
        )}
        <Group justify="flex-end">
          <Button variant="default" onClick={onClose}>
            {t('common.close')}
          </Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
