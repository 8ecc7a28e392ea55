import { Button, Input, Progress, Stack, Text } from '@mantine/core';
import { useEffect, useRef, useState } from 'react';
import { inputFields } from '../../server/contract/resource.ts';
import {
  iconFields,
  MAX_PACKAGE_MB,
  NOT_A_PACKAGE,
  PACKAGE_TOO_LARGE,
  packageUploadFields,
  platformOf,
  releaseFields,
  type UpgradePackage,
  upgradePackages,
} from '../../server/contract/resources/packages.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { Dialog, DialogFoot } from '../kit/Dialog.tsx';
import { FieldInput } from '../kit/FieldInput.tsx';
import { FileDrop } from '../kit/FileDrop.tsx';
import { useFieldForm } from '../kit/field-form.ts';
import { formOf } from '../kit/files.ts';
import { formatBytes } from '../kit/format.ts';
import { PictureInput } from '../kit/PictureInput.tsx';
import { useObjectUrl } from '../kit/picture-address.ts';
import { useSubmit } from '../kit/submit.tsx';
import { toast } from '../shell/messages.ts';

const FIELDS = { file: packageUploadFields.file, ...releaseFields };

interface Props {
  onUploaded(row: UpgradePackage): void;
  onClose(): void;
}

/** Closing it gives up an upload that is under way. */
export function UploadDialog({ onUploaded, onClose }: Props) {
  const { t, say } = useWords();
  const form = useFieldForm(FIELDS);
  const [file, setFile] = useState<File>();
  const [icon, setIcon] = useState<Blob | null>(null);
  const [share, setShare] = useState(0);
  const sending = useRef<AbortController>(null);
  useEffect(() => () => sending.current?.abort(), []);

  const choose = ([chosen]: [File, ...File[]]) => {
    if (!platformOf(chosen.name)) return form.setFieldError('file', say(NOT_A_PACKAGE));
    if (chosen.size > MAX_PACKAGE_MB * 2 ** 20)
      return form.setFieldError('file', say(PACKAGE_TOO_LARGE));
    setFile(chosen);
    form.setFieldValue('file', chosen.name);
    const [guessed] = /\d+(\.\d+){1,3}/.exec(chosen.name) ?? [];
    if (guessed && !form.values.version) form.setFieldValue('version', guessed);
  };
  const { onSubmit, pending, problem } = useSubmit(form, async (values) => {
    const typed = Object.keys(releaseFields).map((name) => [name, String(values[name] ?? '')]);
    sending.current = new AbortController();
    setShare(0);
    const body = formOf({ ...Object.fromEntries(typed), icon, file });
    const row = await api.upload<UpgradePackage>(
      `/${upgradePackages.name}`,
      body,
      setShare,
      sending.current.signal,
    );
    refresh(upgradePackages.name);
    toast.success(t('packages.uploaded'));
    onUploaded(row);
  });
  return (
    <Dialog
      title={t('packages.upload')}
      size={640}
      onClose={onClose}
      closeOnEscape={!form.isDirty()}
    >
      <form onSubmit={onSubmit} noValidate>
        <Stack gap="sm">
          <FileDrop
            accept=".apk,.exe"
            hint={t('packages.fileHint', { max: MAX_PACKAGE_MB })}
            chosen={file?.name}
            busy={pending}
            onFiles={choose}
          />
          {form.errors.file && <Input.Error role="alert">{form.errors.file}</Input.Error>}
          <div className="form-grid">
            {inputFields(releaseFields).map(([name, field]) => (
              <FieldInput key={name} form={form} name={name} field={field} disabled={pending} />
            ))}
          </div>
          <PictureInput
            field={iconFields.icon}
            address={useObjectUrl(icon)}
            onChange={async (picture) => setIcon(picture)}
          />
          {pending && file && (
            <div>
              <Progress value={share * 100} aria-label={t('packages.upload')} />
              <Text size="xs" c="dimmed" mt={4}>
                {t('packages.sent', {
                  sent: formatBytes(Math.round(share * file.size)),
                  size: formatBytes(file.size),
                })}
              </Text>
            </div>
          )}
          <DialogFoot problem={problem} onCancel={onClose}>
            <Button type="submit" loading={pending}>
              {t('packages.send')}
            </Button>
          </DialogFoot>
        </Stack>
      </form>
    </Dialog>
  );
}
