import { Stack } from '@mantine/core';
import { type Command, commands } from '../../server/contract/resources/commands.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { ConfirmDialog } from '../kit/Dialog.tsx';
import { Facts } from '../kit/Facts.tsx';
import { rowPath } from '../kit/queries.ts';
import { announceOutcome } from './announce-outcome.ts';

export interface Review {
  command: Command;
  verdict: 'approve' | 'decline';
}

/** It asks once more, since the banner's lines move up as others deal with them. */
export default function ReviewDialog({ command, verdict, onClose }: Review & { onClose(): void }) {
  const { t } = useWords();
  const send = async () => {
    const reviewed = await api
      .call<Command>(`${rowPath(commands, command.id)}/${verdict}`, {
        method: 'POST',
        inline: true,
      })
      .finally(() => refresh(commands.name));
    if (verdict === 'approve') announceOutcome(reviewed);
    onClose();
  };
  const facts = [
    'lockId',
    'lockName',
    'siteId',
    'userName',
    'reason',
    'admitted',
    'override',
  ] as const;
  return (
    <ConfirmDialog
      title={t(`approval.${verdict}.title`)}
      action={t(`approval.${verdict}.confirm`)}
      harmless={verdict === 'approve'}
      onConfirm={send}
      onClose={onClose}
    >
      <Stack className="panel" p="sm">
        <Facts resource={commands} row={command} fields={facts.filter((name) => command[name])} />
      </Stack>
      {t(`approval.${verdict}.text`)}
    </ConfirmDialog>
  );
}
