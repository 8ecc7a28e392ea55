import { Checkbox, Text } from '@mantine/core';
import { useState } from 'react';
import type { Row } from '../../server/contract/resource.ts';
import { accounts } from '../../server/contract/resources/accounts.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { ConfirmDialog } from '../kit/Dialog.tsx';
import { useListState } from '../kit/list-state.ts';
import { rowPath } from '../kit/queries.ts';
import { toast } from '../shell/messages.ts';

export function EraseDialog({ account, onClose }: { account: Row; onClose(): void }) {
  const { t } = useWords();
  const list = useListState(accounts);
  const [understood, setUnderstood] = useState(false);
  const erase = async () => {
    await api.call(`${rowPath(accounts, account.id)}/erase`, { method: 'POST', inline: true });
    onClose();
    list.open(null);
    refresh(accounts.name);
    toast.success(t('accounts.erase.done'));
  };
  return (
    <ConfirmDialog
      title={t('accounts.erase.title', { name: account.name })}
      action={t('accounts.erase.label')}
      ready={understood}
      onConfirm={erase}
      onClose={onClose}
    >
      <Text size="sm">{t('accounts.erase.text')}</Text>
      <Checkbox
        label={t('accounts.erase.understood')}
        checked={understood}
        onChange={({ currentTarget }) => setUnderstood(currentTarget.checked)}
      />
    </ConfirmDialog>
  );
}
