import { Alert, Box, Button, Group, Stack } from '@mantine/core';
import { IconKey } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useWords } from '../i18n.ts';
import { Copyable } from './Copyable.tsx';
import { Dialog } from './Dialog.tsx';

interface Props {
  title: string;
  /** What the secret is for. */
  text: string;
  secret: string;
  size?: number;
  onClose(): void;
  children?: ReactNode;
}

/** A secret that can never be shown again, so only its one button closes it. */
export function ShownOnceDialog({ title, text, secret, size = 560, onClose, children }: Props) {
  const { t } = useWords();
  return (
    <Dialog
      title={title}
      size={size}
      onClose={onClose}
      closeOnEscape={false}
      withCloseButton={false}
    >
      <Stack>
        <Alert icon={<IconKey size={18} />} py="xs">
          {text}
        </Alert>
        <Box className="panel" p="sm">
          <Copyable value={secret} className="secret" />
        </Box>
        {children}
        <Group justify="flex-end">
          <Button onClick={onClose}>{t('secret.saved')}</Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
