import { Anchor, Group, Skeleton, Stack, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useMutation, useQuery } from '@tanstack/react-query';
import {
  type Application,
  type Attachment,
  applications,
} from '../../server/contract/resources/applications.ts';
import { api } from '../api/index.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { saveFile } from '../kit/files.ts';
import { usePicture } from '../kit/picture-address.ts';
import { rowPath } from '../kit/queries.ts';
import { SectionHead } from '../kit/RelatedRows.tsx';
import { FormProblem } from '../kit/submit.tsx';

/** What an applicant attached. Pictures are shown; a PDF from a stranger is only ever downloaded. */
export function Attachments({ application, small }: { application: Application; small?: boolean }) {
  const { t } = useWords();
  const path = `${rowPath(applications, application.id)}/attachments`;
  const hasAny = !!application.attachmentCount;
  const { data, error } = useQuery({
    queryKey: [applications.name, 'attachments', application.id],
    queryFn: ({ signal }) => api.call<{ items: Attachment[] }>(path, { signal, inline: true }),
    enabled: hasAny,
  });
  if (!hasAny) return null;
  const files = data?.items.map((file) => (
    <AttachedFile key={file.id} file={file} path={`${path}?file=${file.id}`} small={small} />
  ));
  return (
    <section aria-label={t('visits.attachments')}>
      {!small && <SectionHead title={t('visits.attachments')} />}
      {!data && !error && <Skeleton h={24} />}
      <FormProblem problem={error ? describe(error) : undefined} />
      {small ? <Group gap="4px 16px">{files}</Group> : <Stack gap="sm">{files}</Stack>}
    </section>
  );
}

export function AttachedFile({
  file,
  path,
  small,
}: {
  file: Attachment;
  path: string;
  small?: boolean;
}) {
  const picture = usePicture(path, !small && file.type.startsWith('image/') ? file.id : null);
  const download = useMutation({ mutationFn: async () => saveFile(await api.file(path)) });
  return (
    <Stack gap={4}>
      <Group gap={6} wrap="nowrap">
        <Anchor
          component="button"
          type="button"
          size="sm"
          ta="left"
          className="breakable"
          onClick={() => download.isPending || download.mutate()}
        >
          <IconDownload size={14} className="in-text" /> {file.name}
        </Anchor>
        <Text size="xs" c="dimmed" flex="none">
          {Math.ceil(file.size / 1024)} KB
        </Text>
      </Group>
      {picture && <img className="lock-photo" src={picture} alt={file.name} />}
    </Stack>
  );
}
