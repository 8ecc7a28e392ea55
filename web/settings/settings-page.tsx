import { Button, Skeleton, Stack, Text } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api/index.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { Placeholder } from '../kit/Placeholder.tsx';

/** Reads settings afresh, and shows their loading and error states. */
export function LoadedSettings<Data>({
  path,
  children,
}: {
  path: string;
  children(data: Data): ReactNode;
}) {
  const { t } = useWords();
  const { data, error, refetch } = useQuery({
    queryKey: ['settings', path],
    queryFn: ({ signal }) => api.call<Data>(path, { signal, inline: true }),
    gcTime: 0,
  });
  if (data) return children(data);
  if (!error) return <Skeleton h={320} maw={880} />;
  return (
    <Placeholder icon={IconAlertTriangle} title={describe(error)}>
      <Button size="xs" onClick={() => refetch()}>
        {t('common.retry')}
      </Button>
    </Placeholder>
  );
}

export function SettingsSection({
  title,
  text,
  children,
}: {
  title: string;
  text: string;
  children: ReactNode;
}) {
  return (
    <section className="panel settings">
      <Stack gap={4}>
        <Text component="h2" fw={600}>
          {title}
        </Text>
        <Text size="xs" c="dimmed">
          {text}
        </Text>
      </Stack>
      <div className="form-grid">{children}</div>
    </section>
  );
}
