import { Button, Group, Stack, Text, ThemeIcon } from '@mantine/core';
import { IconCheck } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { locks } from '../../server/contract/resources/locks.ts';
import { refresh } from '../api/refresh.ts';
import { problemOf } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { FormProblem } from '../kit/submit.tsx';

/** A call that changes the lock on screen. */
export function useStep<Given = void>(send: (given: Given) => Promise<unknown>) {
  const step = useMutation({ mutationFn: send, onSettled: () => refresh(locks.name) });
  return {
    ...step,
    problem: <FormProblem problem={problemOf(step.error)} />,
  };
}

export function StepButton({
  label,
  disabled,
  send,
}: {
  label: string;
  disabled?: boolean;
  send(): Promise<unknown>;
}) {
  const step = useStep(send);
  return (
    <>
      {step.problem}
      <Button size="md" disabled={disabled} loading={step.isPending} onClick={() => step.mutate()}>
        {label}
      </Button>
    </>
  );
}

interface Props {
  number: number;
  title: string;
  done: boolean;
  children?: ReactNode;
}

export function StepCard({ number, title, done, children }: Props) {
  const { t } = useWords();
  return (
    <Stack component="section" className="panel" p="md" gap="sm" aria-label={title}>
      <Group gap="xs">
        <ThemeIcon
          size={26}
          radius="xl"
          variant={done ? 'filled' : 'default'}
          color="green.9"
          fz="sm"
        >
          {done ? <IconCheck size={16} role="img" aria-label={t('phone.done')} /> : number}
        </ThemeIcon>
        <Text component="h2" fw={600}>
          {title}
        </Text>
      </Group>
      {children}
    </Stack>
  );
}
