import { Alert, Box, Button, Group, Stack, Table, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import {
  BACKUP_KINDS,
  type Backup,
  type BackupList,
  backupFields,
} from '../../server/contract/upkeep.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { Copyable } from '../kit/Copyable.tsx';
import { Dialog } from '../kit/Dialog.tsx';
import { NoValue, Status } from '../kit/FieldValue.tsx';
import { downloadFrom } from '../kit/files.ts';
import { formatBytes, formatTime } from '../kit/format.ts';
import { Loaded } from '../kit/Loaded.tsx';
import { SectionHead } from '../kit/RelatedRows.tsx';
import { useCan } from '../shell/session.ts';
import { HEALTH, usePolled } from './polled.ts';
import { UpkeepForm } from './UpkeepForm.tsx';

const COLUMNS = ['made', 'kind', 'size', 'check', 'offBox'] as const;

export function BackupPanel() {
  const { t } = useWords();
  const backups = usePolled<BackupList>('/backups', (list) => (list?.running ? 700 : 5000));
  return (
    <Loaded query={backups} height={240}>
      {(list) =>
        list.available ? (
          <Stack gap="md" maw={960}>
            <Shelf list={list} />
            <UpkeepForm part="backups" fields={backupFields} />
          </Stack>
        ) : (
          <Alert maw={960}>{t('health.backups.postgres')}</Alert>
        )
      }
    </Loaded>
  );
}

function Shelf({ list }: { list: BackupList }) {
  const { t } = useWords();
  const mayEdit = useCan()('upkeep:edit');
  const [restoring, setRestoring] = useState<Backup>();
  const begin = useMutation({
    mutationFn: () => api.call('/backups', { method: 'POST' }),
    onSuccess: () => refresh(HEALTH),
  });
  const { items, running, copyFolder, failures } = list;
  return (
    <Box component="section" className="panel" p="md" aria-label={t('health.backups.list')}>
      <SectionHead title={t('health.backups.list')}>
        {mayEdit && (
          <Button size="xs" loading={running || begin.isPending} onClick={() => begin.mutate()}>
            {t('health.backups.now')}
          </Button>
        )}
      </SectionHead>
      <Text size="sm" c="dimmed" mb="xs" className="breakable">
        {copyFolder
          ? t('health.backups.copiedTo', { folder: copyFolder })
          : t('health.backups.notCopied')}
      </Text>
      {failures.map((failure) => (
        <Alert key={failure} color="red" py="xs" mb="xs">
          {failure}
        </Alert>
      ))}
      {items.length === 0 ? (
        <Text size="sm">{t(running ? 'health.backups.running' : 'health.backups.none')}</Text>
      ) : (
        <div className="rows still">
          <Table>
            <Table.Thead>
              <Table.Tr>
                {COLUMNS.map((name) => (
                  <Table.Th key={name}>{t(`health.backups.columns.${name}`)}</Table.Th>
                ))}
                <td />
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {items.map((backup) => (
                <BackupRow key={backup.id} backup={backup} onRestore={() => setRestoring(backup)} />
              ))}
            </Table.Tbody>
          </Table>
        </div>
      )}
      {restoring && (
        <RestoreSteps backup={restoring} data={list.data} onClose={() => setRestoring(undefined)} />
      )}
    </Box>
  );
}

function BackupRow({ backup, onRestore }: { backup: Backup; onRestore(): void }) {
  const { t, say } = useWords();
  const mayEdit = useCan()('upkeep:edit');
  const { id, createdAt, kind, bytes, encrypted, withFiles, fault, copiedAt, downloadedAt } =
    backup;
  const download = useMutation({
    mutationFn: () =>
      api.call<{ url: string }>(`/backups/${encodeURIComponent(id)}/link`, { method: 'POST' }),
    onSuccess: ({ url }) => downloadFrom(url),
  });
  const notes = [
    encrypted && t('health.backups.encrypted'),
    !withFiles && t('health.backups.withoutFiles'),
  ].filter(Boolean);
  return (
    <Table.Tr>
      <Table.Td title={id}>{formatTime(createdAt)}</Table.Td>
      <Table.Td>
        {say(BACKUP_KINDS[kind])}
        <small className="below">{notes.join(' · ')}</small>
      </Table.Td>
      <Table.Td>{formatBytes(bytes)}</Table.Td>
      <Table.Td title={fault ?? undefined}>
        <Status tone={fault ? 'bad' : 'good'}>
          {t(fault ? 'health.backups.bad' : 'health.backups.good')}
        </Status>
      </Table.Td>
      <Table.Td>
        {copiedAt ? (
          t('health.backups.copied')
        ) : downloadedAt ? (
          t('health.backups.downloaded')
        ) : (
          <NoValue />
        )}
      </Table.Td>
      <Table.Td className="actions">
        {mayEdit && (
          <Group gap={6} wrap="nowrap">
            <Button size="compact-xs" variant="default" onClick={() => download.mutate()}>
              {t('health.backups.download')}
            </Button>
            <Button size="compact-xs" variant="default" onClick={onRestore}>
              {t('health.backups.restore')}
            </Button>
          </Group>
        )}
      </Table.Td>
    </Table.Tr>
  );
}

/** A restore needs the appliance stopped, so it is done at the box. */
function RestoreSteps({
  backup,
  data,
  onClose,
}: {
  backup: Backup;
  data: string;
  onClose(): void;
}) {
  const { t } = useWords();
  const quoted = (path: string) =>
    /^[\w./:\\-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
  const command = `sitewarden restore --data ${quoted(data)} ${quoted(`${data}/backups/${backup.id}`)}`;
  return (
    <Dialog
      title={t('health.backups.restoreTitle', { time: formatTime(backup.createdAt) })}
      size={600}
      onClose={onClose}
    >
      <Stack gap="sm">
        {backup.fault && (
          <Alert color="red" py="xs">
            {t('health.backups.restoreBad', { fault: backup.fault })}
          </Alert>
        )}
        <Text size="sm">
          {t(backup.encrypted ? 'health.backups.restoreEncrypted' : 'health.backups.restorePlain')}
        </Text>
        <Copyable value={command} />
        <Text size="sm">{t('health.backups.restoreEffect')}</Text>
      </Stack>
    </Dialog>
  );
}
