import { Box, Button, Group, Modal, type ModalProps, Stack } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { lastDeferral } from '../api/pending.ts';
import { problemOf } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { lazy } from './lazy.tsx';
import { openDialogs } from './open-dialogs.ts';
import { FormProblem } from './submit.tsx';

const EdgePicker = lazy(() => import('../sync/EdgePicker.tsx'));

/** Above the details drawer, from which dialogs are opened too. */
const DIALOG_LAYER = 250;

/** Open for as long as it is rendered. The focus then goes back to where it came from. */
export function Dialog(props: Omit<ModalProps, 'opened'>) {
  const { t } = useWords();
  const [opener] = useState(document.activeElement);
  const [beneath] = useState(openDialogs);
  useEffect(() => () => (opener instanceof HTMLElement ? opener.focus() : undefined), [opener]);
  useClosingOnDeferral(props.onClose);
  return (
    <Modal
      opened
      zIndex={DIALOG_LAYER}
      closeButtonProps={{ 'aria-label': t('common.close') }}
      {...props}
      // Escape belongs to the dialog on top.
      onClose={() => openDialogs() > beneath + 1 || props.onClose()}
    />
  );
}

/** A dialog's work is over once its call waits for an edge. While it is open, nothing else can make one. */
function useClosingOnDeferral(onClose: () => void) {
  const [openedAt] = useState(() => performance.now());
  const isDeferred = (lastDeferral.useValue()?.calledAt ?? 0) > openedAt;
  const close = useEffectEvent(onClose);
  useEffect(() => void (isDeferred && close()), [isDeferred]);
}

interface FootProps {
  problem: string | undefined;
  /** What stands at the other end from the buttons. */
  aside?: ReactNode;
  cancelLabel?: string;
  onCancel(): void;
  children: ReactNode;
}

/** The buttons, and what went wrong. It stays in view however long the form above it is. */
export function DialogFoot({ problem, aside, cancelLabel, onCancel, children }: FootProps) {
  const { t } = useWords();
  return (
    <Stack className="dialog-foot" gap="sm">
      <FormProblem problem={problem} />
      {problem === t('sync.filter.needed') && <EdgePicker inDialog />}
      <Group justify="flex-end">
        {aside && <Box mr="auto">{aside}</Box>}
        <Button variant="default" onClick={onCancel}>
          {cancelLabel ?? t('common.cancel')}
        </Button>
        {children}
      </Group>
    </Stack>
  );
}

interface ConfirmProps {
  title: string;
  /** The verb on the button. */
  action: string;
  /** It takes nothing away, so its button is not red. */
  harmless?: boolean;
  ready?: boolean;
  onConfirm(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

/** Asks before acting, and stays open to say why if it fails. */
export function ConfirmDialog({
  title,
  action,
  harmless,
  ready = true,
  onConfirm,
  onClose,
  children,
}: ConfirmProps) {
  const confirm = useMutation({ mutationFn: onConfirm });
  return (
    <Dialog title={title} onClose={onClose}>
      <Stack gap="sm" fz="sm">
        {children}
        <DialogFoot problem={problemOf(confirm.error)} onCancel={onClose}>
          <Button
            color={harmless ? undefined : 'red.9'}
            disabled={!ready}
            loading={confirm.isPending}
            onClick={() => confirm.mutate()}
          >
            {action}
          </Button>
        </DialogFoot>
      </Stack>
    </Dialog>
  );
}
