import { Button, Chip, Group, Stack, Text } from '@mantine/core';
import { IconEyeCheck, IconProgressCheck } from '@tabler/icons-react';
import { useState } from 'react';
import { ALARM_TYPES } from '../../server/contract/alarms.ts';
import { formatDuration } from '../../server/contract/durations.ts';
import {
  type Alarm,
  alarms,
  processFields,
  shelveFields,
} from '../../server/contract/resources/alarms.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { Dialog, DialogFoot } from '../kit/Dialog.tsx';
import { FieldInput } from '../kit/FieldInput.tsx';
import { FieldsDialog } from '../kit/FieldsDialog.tsx';
import { useFieldForm } from '../kit/field-form.ts';
import { DetailAction, RowAction } from '../kit/RowAction.tsx';
import { type Picked, pickedRows, type Selection } from '../kit/selection.ts';
import { useSubmit } from '../kit/submit.tsx';
import { toast } from '../shell/messages.ts';
import { useCan } from '../shell/session.ts';
import { TransferDialog } from '../work/NewOrder.tsx';

const isOpen = ({ status }: Alarm) => status === 'pending' || status === 'accessed';

const ACTIONS = {
  acknowledge: { mark: 'alarms:handle', applies: ({ status }: Alarm) => status === 'pending' },
  process: { mark: 'alarms:handle', applies: (alarm: Alarm) => isOpen(alarm) && !alarm.processed },
  lift: { mark: 'alarms:handle', applies: (alarm: Alarm) => isOpen(alarm) && alarm.processed },
  shelve: {
    mark: 'alarms:shelve',
    applies: (alarm: Alarm) => alarm.status !== 'lifted' && !alarm.shelvedUntil,
  },
  unshelve: { mark: 'alarms:shelve', applies: ({ shelvedUntil }: Alarm) => !!shelvedUntil },
} as const;

type Name = keyof typeof ACTIONS;

interface Doing {
  name: Name;
  picked: Picked;
  rows: Alarm[];
  onDone?(): void;
}

const USUAL_MINUTES = [30, 60, 240, 1440];

/** What people do about alarms, one at a time or many together. */
export function useAlarmActions() {
  const { t } = useWords();
  const can = useCan();
  const [doing, setDoing] = useState<Doing>();
  const close = () => setDoing(undefined);
  const [transfer, setTransfer] = useState<Pick<Doing, 'picked' | 'onDone'>>();

  const send = async ({ name, picked, onDone }: Doing, values: object = {}, inline = true) => {
    // More alarms may come while the dialog is open, and must not be handled unseen: `expected` sees to that.
    const { updated } = await api
      .call<{ updated: number }>(`/alarms/${name === 'lift' ? 'process' : name}`, {
        query: picked.query,
        json: { ...picked.json, ...values, ...(name === 'lift' && { lift: true }) },
        inline,
      })
      .finally(() => refresh(alarms.name));
    toast.success(t(`alarms.${name}.done`, { count: updated }));
    onDone?.();
    close();
  };
  const begin = (next: Doing) =>
    next.name === 'acknowledge' || next.name === 'unshelve'
      ? void send(next, {}, false).catch(() => {})
      : setDoing(next);
  const offered = (rows: Alarm[]) =>
    (Object.keys(ACTIONS) as Name[]).filter(
      (name) => can(ACTIONS[name].mark) && rows.some(ACTIONS[name].applies),
    );
  const buttons = (rows: Alarm[], picked: Picked, onDone?: () => void) => [
    ...offered(rows).map((name) => (
      <DetailAction
        key={name}
        label={t(`alarms.${name}.label`)}
        onClick={() => begin({ name, picked, rows, onDone })}
      />
    )),
    can('work-orders:create') && rows.some((alarm) => isOpen(alarm) && alarm.siteId) && (
      <DetailAction
        key="transfer"
        label={t('work.transfer.label')}
        onClick={() => setTransfer({ picked, onDone })}
      />
    ),
  ];
  const one = (name: Name, alarm: Alarm) =>
    begin({ name, picked: pickedRows([alarm]), rows: [alarm] });

  return {
    acknowledge: (alarm: Alarm) => one('acknowledge', alarm),
    forRow: (alarm: Alarm) =>
      offered([alarm])
        .filter((name) => name === 'acknowledge' || name === 'process')
        .map((name) => (
          <RowAction
            key={name}
            icon={name === 'process' ? IconProgressCheck : IconEyeCheck}
            label={t(`alarms.${name}.label`)}
            onClick={() => one(name, alarm)}
          />
        )),
    forDetails: (alarm: Alarm) => buttons([alarm], pickedRows([alarm])),
    forSelection: ({ rows, picked, clear }: Selection<Alarm>) =>
      buttons([...rows.values()], picked, clear),
    dialog: transfer ? (
      <TransferDialog {...transfer} onClose={() => setTransfer(undefined)} />
    ) : (
      doing &&
      (doing.name === 'shelve' ? (
        <ShelveDialog doing={doing} onSend={(values) => send(doing, values)} onClose={close} />
      ) : (
        <ProcessDialog doing={doing} onSend={(values) => send(doing, values)} onClose={close} />
      ))
    ),
  };
}

interface DialogProps {
  doing: Doing;
  onSend(values: object): Promise<void>;
  onClose(): void;
}

function Subject({ doing: { picked, rows } }: Pick<DialogProps, 'doing'>) {
  const { t } = useWords();
  const [only] = picked.count === 1 ? rows : [];
  return (
    <Text size="sm" fw={600} className="breakable">
      {only
        ? [only.title, only.device, only.siteName].filter(Boolean).join(' · ')
        : t('alarms.many', { count: picked.count })}
    </Text>
  );
}

function ProcessDialog({ doing, onSend, onClose }: DialogProps) {
  const { t } = useWords();
  const { name, rows } = doing;
  const lasts = rows.some(({ active, type }) => active && type && !ALARM_TYPES[type].momentary);
  return (
    <FieldsDialog
      title={t(`alarms.${name}.label`)}
      text={name === 'lift' ? t('alarms.lift.text') : lasts ? t('alarms.process.lasts') : undefined}
      fields={lasts && name === 'process' ? processFields : { opinion: processFields.opinion }}
      initial={name === 'lift' ? rows[0] : undefined}
      action={t(`alarms.${name}.label`)}
      onSend={onSend}
      onClose={onClose}
    >
      <Subject doing={doing} />
    </FieldsDialog>
  );
}

function ShelveDialog({ doing, onSend, onClose }: DialogProps) {
  const { t, language } = useWords();
  const form = useFieldForm(shelveFields, { minutes: 60 });
  const { onSubmit, pending, problem } = useSubmit(form, onSend);
  return (
    <Dialog title={t('alarms.shelve.label')} size={460} onClose={onClose}>
      <form onSubmit={onSubmit} noValidate>
        <Stack gap="sm">
          <Subject doing={doing} />
          <Text size="sm">{t('alarms.shelve.text')}</Text>
          <Chip.Group
            value={String(form.values.minutes)}
            onChange={(minutes) => form.setFieldValue('minutes', minutes)}
          >
            <Group gap={6}>
              {USUAL_MINUTES.map((minutes) => (
                <Chip key={minutes} size="xs" value={String(minutes)}>
                  {formatDuration(minutes * 60, language)}
                </Chip>
              ))}
            </Group>
          </Chip.Group>
          <div className="form-grid">
            {Object.entries(shelveFields).map(([name, field]) => (
              <FieldInput key={name} form={form} name={name} field={field} />
            ))}
          </div>
          <DialogFoot problem={problem} onCancel={onClose}>
            <Button type="submit" loading={pending}>
              {t('alarms.shelve.label')}
            </Button>
          </DialogFoot>
        </Stack>
      </form>
    </Dialog>
  );
}
