import { Button, Group, Modal, type ModalProps, Stack } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { FormProblem } from './submit.tsx';

/** Above the details drawer, from which dialogs are opened too. */
const DIALOG_LAYER = 250;

/** Open for as long as it is rendered. The focus then goes back to where it came from. */
export function Dialog(props: Omit<ModalProps, 'opened'>) {
  const { t } = useWords();
  const [opener] = useState(document.activeElement);
  useEffect(() => () => (opener instanceof HTMLElement ? opener.focus() : undefined), [opener]);
  return (
    <Modal
      opened
      zIndex={DIALOG_LAYER}
      closeButtonProps={{ 'aria-label': t('common.close') }}
      {...props}
    />
  );
}

export function DialogButtons({ onCancel, children }: { onCancel(): void; children: ReactNode }) {
  const { t } = useWords();
  return (
    <Group justify="flex-end" mt="xs">
      <Button variant="default" onClick={onCancel}>
        {t('common.cancel')}
      </Button>
      {children}
    </Group>
  );
}

interface ConfirmProps {
  title: string;
  /** The verb on the button. */
  action: string;
  onConfirm(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

/** Asks before something that cannot be undone, and stays open to say why if it fails. */
export function ConfirmDialog({ title, action, onConfirm, onClose, children }: ConfirmProps) {
  const confirm = useMutation({ mutationFn: onConfirm });
  return (
    <Dialog title={title} onClose={onClose}>
      <Stack gap="sm" fz="sm">
        {children}
        <FormProblem problem={confirm.error ? describe(confirm.error) : undefined} />
        <DialogButtons onCancel={onClose}>
          <Button color="red.9" loading={confirm.isPending} onClick={() => confirm.mutate()}>
            {action}
          </Button>
        </DialogButtons>
      </Stack>
    </Dialog>
  );
}
