import { Button, Group, Stack, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import type { NewVersion } from '../../server/contract/resources/packages.ts';
import { useWords } from '../i18n.ts';
import { Dialog } from '../kit/Dialog.tsx';
import { formatBytes, formatTime } from '../kit/format.ts';

interface Props {
  info: NewVersion;
  isChecking: boolean;
  onDownload(): void;
  onLater(): void;
  onSkip(): void;
}

export default function NewVersionDialog({ info, isChecking, onDownload, onLater, onSkip }: Props) {
  const { t } = useWords();
  const { forced } = info;
  return (
    <Dialog
      title={t('newVersion.title', { name: info.appName, version: info.version })}
      withCloseButton={!forced}
      closeOnEscape={!forced}
      closeOnClickOutside={false}
      onClose={onLater}
    >
      <Stack gap="sm">
        <Text size="xs" c="dimmed">
          {t('newVersion.about', {
            time: formatTime(info.createTime),
            size: formatBytes(info.size),
          })}
        </Text>
        {info.remark && (
          <Text size="sm" className="release-notes">
            {info.remark}
          </Text>
        )}
        {forced && (
          <Text size="sm" fw={600}>
            {t('newVersion.forced')}
          </Text>
        )}
        <Group justify="flex-end" gap="xs">
          {!forced && (
            <>
              <Button variant="subtle" color="gray" mr="auto" px="xs" onClick={onSkip}>
                {t('newVersion.skip')}
              </Button>
              <Button variant="default" onClick={onLater}>
                {t('newVersion.later')}
              </Button>
            </>
          )}
          <Button
            leftSection={<IconDownload size={16} />}
            loading={isChecking}
            onClick={onDownload}
          >
            {t('media.download')}
          </Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
