import { Button, Group, Stack, Text } from '@mantine/core';
import { IconPlugConnected } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useRef } from 'react';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import type { FieldForm } from './FieldInput.tsx';
import { placeErrors } from './submit.tsx';

/** Tries the settings in `asked` without saving them. Errors go beside the fields of `form`. */
export function useConnectionTest<Result>(path: string, asked: object, form?: FieldForm) {
  const place = (error: unknown) => placeErrors(error, form?.values ?? {});
  const test = useMutation({
    mutationFn: (json: object) => api.call<Result>(path, { json, inline: true }),
    onMutate: () => form?.clearErrors(),
    onError: (error) => form?.setErrors(place(error).beside),
  });
  // A result says nothing of values that were typed after it.
  const isCurrent = JSON.stringify(test.variables) === JSON.stringify(asked);
  return {
    result: isCurrent ? test.data : undefined,
    problem: isCurrent && test.error ? place(test.error).problem : undefined,
    isPending: test.isPending,
    run: () => test.mutate(asked),
  };
}

interface Props {
  test: ReturnType<typeof useConnectionTest>;
  /** What stands beside the button. */
  note: ReactNode;
  children: ReactNode;
}

export function TestPanel({ test: { result, isPending, run }, note, children }: Props) {
  const { t } = useWords();
  const panel = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (result) panel.current?.scrollIntoView({ block: 'nearest' });
  }, [result]);
  return (
    <Stack ref={panel} gap="sm" className="tester">
      <Group wrap="nowrap">
        <Button
          variant="default"
          flex="none"
          leftSection={<IconPlugConnected size={16} />}
          loading={isPending}
          onClick={run}
        >
          {t('connectionTest.action')}
        </Button>
        <Text size="xs" c="dimmed" role="status">
          {note}
        </Text>
      </Group>
      {children}
    </Stack>
  );
}
