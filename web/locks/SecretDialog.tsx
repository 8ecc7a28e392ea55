import { Alert, Button, Group, Stack } from '@mantine/core';
import { IconCheck, IconCopy, IconKey } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Fragment, useRef, useState } from 'react';
import type { LockSetup } from '../../server/contract/resources/locks.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { Dialog } from '../kit/Dialog.tsx';

interface Props {
  deviceNo: string;
  secret: string;
  /** The epoch that the lock last used, if it has been heard from. */
  epoch: number | null;
  onClose(): void;
}

/** Everything that an installer puts into the lock. The secret can never be shown again. */
export function SecretDialog({ deviceNo, secret, epoch, onClose }: Props) {
  const { t } = useWords();
  const secretElement = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState(false);
  const { data: setup } = useQuery({
    queryKey: ['lock-setup'],
    queryFn: () => api.call<LockSetup>('/locks/setup'),
  });
  const settings = [
    [t('secret.broker'), setup && `${location.hostname}:${setup.mqttPort}`],
    [t('secret.user'), deviceNo],
    [t('secret.kid'), setup?.kid],
    [t('secret.publicKey'), setup?.publicKey],
    ...(epoch ? [[t('secret.epoch'), String(epoch + 1)]] : []),
  ];

  // The clipboard API is missing on plain HTTP, which is how a new appliance is reached.
  const copy = () => {
    if (secretElement.current) getSelection()?.selectAllChildren(secretElement.current);
    setCopied(document.execCommand('copy'));
  };
  return (
    <Dialog
      title={t('secret.title', { deviceNo })}
      size={600}
      onClose={onClose}
      closeOnEscape={false}
      withCloseButton={false}
    >
      <Stack>
        <Alert icon={<IconKey size={18} />} py="xs">
          {t('secret.shownOnce')}
        </Alert>
        <Group className="panel" p="sm" justify="space-between">
          <code ref={secretElement} className="secret">
            {secret}
          </code>
          <Button
            size="xs"
            variant="default"
            leftSection={copied ? <IconCheck size={15} /> : <IconCopy size={15} />}
            onClick={copy}
          >
            {t(copied ? 'secret.copied' : 'secret.copy')}
          </Button>
        </Group>
        <dl className="facts">
          {settings.map(([label, value]) => (
            <Fragment key={label}>
              <dt>{label}</dt>
              <dd className="code">{value}</dd>
            </Fragment>
          ))}
        </dl>
        <Group justify="flex-end">
          <Button onClick={onClose}>{t('secret.saved')}</Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
