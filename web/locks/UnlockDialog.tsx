import { Alert, Button, Group, List, Stack, Text } from '@mantine/core';
import { IconLockOpen, IconPlugConnectedX, IconShieldLock, IconZzz } from '@tabler/icons-react';
import { useState } from 'react';
import { type Command, unlockFields } from '../../server/contract/resources/commands.ts';
import { type Lock, locks } from '../../server/contract/resources/locks.ts';
import { CallError } from '../api/client.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { Limit } from '../dialects/Limits.tsx';
import { useWords } from '../i18n.ts';
import { Dialog, DialogFoot } from '../kit/Dialog.tsx';
import { FieldInput } from '../kit/FieldInput.tsx';
import { FieldValue } from '../kit/FieldValue.tsx';
import { useFieldForm } from '../kit/field-form.ts';
import { rowPath, useRow } from '../kit/queries.ts';
import { useSubmit } from '../kit/submit.tsx';
import { OfflineOrderButton } from '../work/NewOrder.tsx';
import { CommandProgress } from './CommandProgress.tsx';
import { isLockedDown, LastSeen, Lockdown, ReportedValue } from './lock-view.tsx';

/** Asks for confirmation and a reason, then follows the command to its end. */
export function UnlockDialog({ target, onClose }: { target: Lock; onClose(): void }) {
  const { t } = useWords();
  const lock = useRow<Lock>(locks, target.id).data ?? target;
  const [command, setCommand] = useState<Command>();
  const [unreachable, setUnreachable] = useState(false);
  // Only a refusal tells whether this person's role may override.
  const [mayOverride, setMayOverride] = useState<boolean>();
  const offersOverride = isLockedDown(lock) && mayOverride !== false;
  const form = useFieldForm(unlockFields);
  const { onSubmit, pending, problem } = useSubmit(form, async (values) => {
    try {
      setCommand(
        await api.call<Command>(`${rowPath(locks, lock.id)}/unlock`, {
          json: { ...values, override: offersOverride && values.override },
          inline: true,
        }),
      );
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      if (error.reason === 'device-offline') return setUnreachable(true);
      if (error.data.cause === 'lockdown') {
        setMayOverride(error.data.mayOverride === true);
        refresh(locks.name);
      }
      throw error;
    }
  });
  const startOver = () => {
    setCommand(undefined);
    setUnreachable(false);
    form.setFieldValue('override', false);
  };

  const confirmation = (
    <form onSubmit={onSubmit} noValidate>
      <Stack gap="sm">
        <Text size="sm">{t('unlock.confirm')}</Text>
        {lock.secondApproval && <Text size="sm">{t('unlock.needsSecond')}</Text>}
        <Limit dialect={lock.dialect} of="relocks" />
        <FieldInput form={form} name="reason" field={unlockFields.reason} focus />
        <FieldInput form={form} name="admitted" field={unlockFields.admitted} />
        {isLockedDown(lock) && (
          <Alert color="yellow" py="xs" icon={<IconShieldLock size={18} />}>
            {t(offersOverride ? 'unlock.lockdown' : 'unlock.lockdownBinds')}
          </Alert>
        )}
        {offersOverride && <FieldInput form={form} name="override" field={unlockFields.override} />}
        <DialogFoot problem={problem} onCancel={onClose}>
          <Button type="submit" loading={pending} leftSection={<IconLockOpen size={16} />}>
            {t('unlock.submit')}
          </Button>
        </DialogFoot>
      </Stack>
    </form>
  );
  return (
    <Dialog title={t('unlock.title')} size={480} onClose={onClose}>
      <Stack>
        <LockSummary lock={lock} />
        {command && <CommandProgress sent={command} onRetry={startOver} onClose={onClose} />}
        {!command &&
          (unreachable || !lock.online ? (
            <OfflineAdvice lock={lock} onRetry={startOver} onClose={onClose} />
          ) : (
            confirmation
          ))}
      </Stack>
    </Dialog>
  );
}

function LockSummary({ lock }: { lock: Lock }) {
  return (
    <Stack className="panel" p="sm" gap={4}>
      <Text fw={600}>{lock.siteName}</Text>
      <Text size="sm" c="dimmed">
        {[lock.name, lock.deviceNo].filter(Boolean).join(' · ')}
      </Text>
      <Group gap="4px 16px" mt={2}>
        <FieldValue resource={locks} name="presence" row={lock} />
        <ReportedValue lock={lock} name="lockState" />
        <ReportedValue lock={lock} name="doorState" />
        <Lockdown lock={lock} />
      </Group>
    </Stack>
  );
}

function OfflineAdvice({
  lock,
  onRetry,
  onClose,
}: {
  lock: Lock;
  onRetry(): void;
  onClose(): void;
}) {
  const { t, say } = useWords();
  return (
    <>
      {lock.presence === 'sleeping' ? (
        <Alert icon={<IconZzz size={20} />} title={t('door.sleeping.title')}>
          {t('unlock.sleeping')}
        </Alert>
      ) : lock.presence === 'unknown' ? (
        <Alert
          color="yellow"
          icon={<IconPlugConnectedX size={20} />}
          title={t('sync.silent.title')}
        >
          {t('sync.silent.unlock')}
        </Alert>
      ) : (
        <Alert
          color="yellow"
          icon={<IconPlugConnectedX size={20} />}
          title={t('unlock.offline.title')}
        >
          <Text size="sm" mb={6}>
            {t('unlock.offline.text')}
          </Text>
          <List type="ordered" size="sm" spacing={2}>
            <List.Item>{t('unlock.offline.power')}</List.Item>
            <List.Item>{t('unlock.offline.network')}</List.Item>
            <List.Item>{t('unlock.offline.workOrder')}</List.Item>
          </List>
          <OfflineOrderButton lock={lock} />
        </Alert>
      )}
      <Group gap="xs">
        <Text size="xs" c="dimmed" mr="auto">
          {say(locks.fields.lastSeenAt.label)} · <LastSeen lock={lock} />
        </Text>
        {lock.online && <Button onClick={onRetry}>{t('common.retry')}</Button>}
        <Button variant="default" onClick={onClose}>
          {t('common.close')}
        </Button>
      </Group>
    </>
  );
}
