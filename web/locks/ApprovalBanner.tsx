import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import { IconUserCheck } from '@tabler/icons-react';
import { useState } from 'react';
import { type Command, commands } from '../../server/contract/resources/commands.ts';
import { useWords } from '../i18n.ts';
import { FieldValue, Status } from '../kit/FieldValue.tsx';
import { lazy } from '../kit/lazy.tsx';
import { useRows } from '../kit/queries.ts';
import { useCan, useSession } from '../shell/session.ts';
import type { Review } from './ReviewDialog.tsx';

const ReviewDialog = lazy(() => import('./ReviewDialog.tsx'));

const SHOWN = 3;
const WAITING = { status: 'awaiting-approval', sort: 'sentAt', pageSize: 50 };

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
