import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import { IconUserCheck } from '@tabler/icons-react';
import { useState } from 'react';
import { type Command, commands } from '../../server/contract/resources/commands.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { ConfirmDialog } from '../kit/Dialog.tsx';
import { Facts } from '../kit/Facts.tsx';
import { FieldValue, Status } from '../kit/FieldValue.tsx';
import { rowPath, useRows } from '../kit/queries.ts';
import { useCan, useSession } from '../shell/session.ts';
import { announceOutcome } from './announce-outcome.ts';

const SHOWN = 3;
const WAITING = { status: 'awaiting-approval', sort: 'sentAt', pageSize: 50 };

interface Review {
  command: Command;
  verdict: 'approve' | 'decline';
}

/** Other people's unlocks that wait for a second person, the oldest first. */
export function ApprovalBanner() {
  const { t } = useWords();
  const ownId = useSession()?.user.id;
  const allowed = useCan()('locks:approve');
  const { data } = useRows<Command>(commands, WAITING, allowed, true);
  const [review, setReview] = useState<Review>();
  const waiting = (allowed && data?.items.filter(({ userId }) => userId !== ownId)) || [];
  return (
    <>
      {waiting.length > 0 && (
        <Alert
          className="banner approvals"
          color="yellow"
          py="xs"
          icon={<IconUserCheck size={18} />}
        >
          <Stack gap={6}>
            {waiting.slice(0, SHOWN).map((command) => (
              <Request
                key={command.id}
                command={command}
                onReview={(verdict) => setReview({ command, verdict })}
              />
            ))}
            {waiting.length > SHOWN && t('approval.more', { count: waiting.length - SHOWN })}
          </Stack>
        </Alert>
      )}
      {review && <ReviewDialog {...review} onClose={() => setReview(undefined)} />}
    </>
  );
}

function Request({
  command,
  onReview,
}: {
  command: Command;
  onReview(verdict: Review['verdict']): void;
}) {
  const { t } = useWords();
  const { userName: name, lockName, deviceNo, siteName: site } = command;
  return (
    <Group gap="6px 8px">
      <Text size="sm" flex="1 1 16rem" className="breakable">
        <strong>{t('approval.asks', { name, door: lockName ?? deviceNo, site })}</strong>
        {' · '}
        <FieldValue resource={commands} name="reason" row={command} />
      </Text>
      {command.override && <Status tone="warning">{t('approval.override')}</Status>}
      {(['approve', 'decline'] as const).map((verdict) => (
        <Button
          key={verdict}
          size="compact-sm"
          variant={verdict === 'approve' ? 'filled' : 'default'}
          onClick={() => onReview(verdict)}
        >
          {t(`approval.${verdict}.label`)}
        </Button>
      ))}
    </Group>
  );
}

/** It asks once more, since the banner's lines move up as others deal with them. */
function ReviewDialog({ command, verdict, onClose }: Review & { onClose(): void }) {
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
