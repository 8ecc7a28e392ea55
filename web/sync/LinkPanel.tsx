import { Button, Group, Stack, Text, Title } from '@mantine/core';
import { IconTopologyStar3 } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { Tone } from '../../server/contract/fields.ts';
import { type LinkStatus, linkFields } from '../../server/contract/sync.ts';
import type { Call } from '../api/client.ts';
import { api, queryClient } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { ConfirmDialog } from '../kit/Dialog.tsx';
import { FieldsDialog } from '../kit/FieldsDialog.tsx';
import { Status } from '../kit/FieldValue.tsx';
import { Loaded } from '../kit/Loaded.tsx';
import { Placeholder } from '../kit/Placeholder.tsx';
import { DetailAction } from '../kit/RowAction.tsx';
import { toast } from '../shell/messages.ts';
import { useCan } from '../shell/session.ts';
import { LINK, useLinkStatus } from './link-status.ts';
import { LastError, LinkFacts, Unapplied } from './link-view.tsx';

const POLL_MS = 2000;

const TONES: Record<LinkStatus['state'], Tone> = {
  alone: 'neutral',
  connecting: 'warning',
  connected: 'good',
  failing: 'bad',
};

/** Each call on the link answers with its new status. */
async function send(call: Call, path = '') {
  queryClient.setQueryData([LINK], await api.call<LinkStatus>(`/${LINK}${path}`, call));
}

/** An edge's link to its centre. */
export function LinkPanel() {
  const { t } = useWords();
  const mayEdit = useCan()('sync:edit');
  const status = useLinkStatus(POLL_MS);
  const [task, setTask] = useState<'join' | 'leave'>();
  const close = () => setTask(undefined);
  const retry = useMutation({
    mutationFn: () => send({ method: 'POST' }, '/retry'),
    onSuccess: () => toast.hint(t('sync.link.retrying')),
  });

  const alone = (
    <div className="panel">
      <Placeholder
        icon={IconTopologyStar3}
        title={t('sync.link.alone')}
        text={t('sync.link.aloneHint')}
      >
        {mayEdit && <Button onClick={() => setTask('join')}>{t('sync.link.join')}</Button>}
      </Placeholder>
    </div>
  );
  const joined = (link: LinkStatus) => (
    <Stack gap="md" maw={1100}>
      <Group gap="sm">
        <Title order={2} fz={20} className="breakable">
          {link.name ?? t('sync.link.thisEdge')}
        </Title>
        <Status tone={TONES[link.state]}>{t(`sync.link.states.${link.state}`)}</Status>
        <Group gap={8} ml="auto">
          <DetailAction label={t('sync.link.retry')} onClick={() => retry.mutate()} />
          {mayEdit && (
            <DetailAction label={t('sync.link.change')} onClick={() => setTask('join')} />
          )}
          {mayEdit && !link.fixed && (
            <DetailAction label={t('sync.link.leave')} onClick={() => setTask('leave')} />
          )}
        </Group>
      </Group>
      <LastError link={link} />
      <LinkFacts link={link} />
      <Unapplied link={link} />
    </Stack>
  );
  return (
    <Loaded query={status} height={240}>
      {(link) => (
        <>
          {link.url ? joined(link) : alone}
          {task === 'join' && <JoinDialog link={link} onClose={close} />}
          {task === 'leave' && <LeaveDialog link={link} onClose={close} />}
        </>
      )}
    </Loaded>
  );
}

interface DialogProps {
  link: LinkStatus;
  onClose(): void;
}

function JoinDialog({ link: { url, pin, fixed }, onClose }: DialogProps) {
  const { t } = useWords();
  const { url: address, ...credentials } = linkFields;
  const firstToken = { ...linkFields.token, input: 'required', note: undefined } as const;
  return (
    <FieldsDialog
      title={t(url ? 'sync.link.changeTitle' : 'sync.link.join')}
      text={url ? undefined : t('sync.link.joinText')}
      fields={{
        ...(!fixed && { url: address }),
        ...credentials,
        ...(!url && { token: firstToken }),
      }}
      initial={{ url, pin }}
      action={t(url ? 'common.save' : 'sync.link.joinAction')}
      onSend={(values) => send({ json: { url, ...values }, inline: true }).then(onClose)}
      onClose={onClose}
    />
  );
}

function LeaveDialog({ link, onClose }: DialogProps) {
  const { t } = useWords();
  return (
    <ConfirmDialog
      title={t('sync.link.leaveTitle')}
      action={t('sync.link.leave')}
      onConfirm={() => send({ method: 'DELETE', inline: true }).then(onClose)}
      onClose={onClose}
    >
      <Text size="sm">{t('sync.link.leaveText')}</Text>
      {Object.values(link.backlog).some(Boolean) && (
        <Text size="sm" c="var(--warning)">
          {t('sync.link.leaveBacklog')}
        </Text>
      )}
    </ConfirmDialog>
  );
}
