import { Button, FileButton, Stack } from '@mantine/core';
import { IconCamera } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useRef } from 'react';
import type { ImageField } from '../../server/contract/fields.ts';
import type { Attachment } from '../../server/contract/resources/applications.ts';
import { signInFields } from '../../server/contract/resources/field-work.ts';
import { type WorkOrder, workOrders } from '../../server/contract/resources/work-orders.ts';
import { isDeferred } from '../api/client.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { formOf, snapshotOf } from '../kit/files.ts';
import { fitPicture } from '../kit/pictures.ts';
import { rowPath } from '../kit/queries.ts';
import { SectionHead } from '../kit/RelatedRows.tsx';
import { FormProblem } from '../kit/submit.tsx';
import { AttachedFile } from '../visits/Attachments.tsx';
import { takeStep } from './order-calls.ts';

const PICTURE: ImageField = { ...signInFields.photo, maxKb: 500 };

interface PickProps {
  label: string;
  /** Takes only pictures, and makes them fit this field. */
  only?: ImageField;
  busy?: boolean;
  onPick(file: File): void;
}

/** A picture is scaled down here, before it goes over a weak signal. */
export function PickFile({ label, only, busy, onPick }: PickProps) {
  const { t } = useWords();
  const forget = useRef<() => void>(null);
  const fit = useMutation({
    async mutationFn(file: File) {
      forget.current?.();
      if (!only && file.type === 'application/pdf') return onPick(await snapshotOf(file));
      onPick(new File([await fitPicture(only ?? PICTURE, file)], file.name));
    },
  });
  return (
    <>
      <FileButton
        resetRef={forget}
        accept={only ? 'image/*' : 'image/*,application/pdf'}
        inputProps={{ 'aria-label': label }}
        onChange={(file) => file && fit.mutate(file)}
      >
        {(opener) => (
          <Button
            size="md"
            fz="sm"
            variant="default"
            leftSection={<IconCamera size={18} />}
            loading={busy || fit.isPending}
            {...opener}
          >
            {label}
          </Button>
        )}
      </FileButton>
      <FormProblem problem={fit.error ? t('phone.notPicture') : undefined} />
    </>
  );
}

export function FileList({ path, files }: { path: string; files: Attachment[] }) {
  return files.map((file) => (
    <AttachedFile key={file.id} file={file} path={`${path}/attachments?file=${file.id}`} />
  ));
}

/** An upload that fails keeps its picture, to be sent again without being taken again. */
export function OrderFiles(props: { order: WorkOrder; files: Attachment[]; mayAdd: boolean }) {
  const { order, files, mayAdd } = props;
  const { t } = useWords();
  const upload = useMutation({
    mutationFn: (attachment: File) =>
      takeStep(order, 'attachments', { form: formOf({ attachment }) }),
  });
  if (!mayAdd && files.length === 0) return null;
  return (
    <section aria-label={t('work.files')}>
      <SectionHead title={t('work.files')} />
      <Stack gap="sm">
        <FileList path={rowPath(workOrders, order.id)} files={files} />
        {upload.error && !isDeferred(upload.error) && (
          <>
            <FormProblem problem={describe(upload.error)} />
            <Button size="md" onClick={() => upload.mutate(upload.variables)}>
              {t('work.sendAgain')}
            </Button>
          </>
        )}
        {mayAdd && (
          <PickFile label={t('work.addFile')} busy={upload.isPending} onPick={upload.mutate} />
        )}
      </Stack>
    </section>
  );
}
