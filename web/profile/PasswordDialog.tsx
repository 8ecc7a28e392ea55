import { Button, Stack, Text } from '@mantine/core';
import { passwordChangeFields as fields } from '../../server/contract/session.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { Dialog, DialogFoot } from '../kit/Dialog.tsx';
import { FieldInput } from '../kit/FieldInput.tsx';
import { useFieldForm } from '../kit/field-form.ts';
import { useSubmit } from '../kit/submit.tsx';
import { keepDeviceProof, refreshUser, signOut } from '../shell/account.ts';
import { toast } from '../shell/messages.ts';
import { LanguageSwitch } from '../shell/Preferences.tsx';

/** The forced first change cannot be dismissed, and does not ask for the password just typed. */
export default function PasswordDialog({
  forced = false,
  onClose = () => {},
}: {
  forced?: boolean;
  onClose?(): void;
}) {
  const { t } = useWords();
  const form = useFieldForm(forced ? { newPwd: fields.newPwd } : fields);
  const { onSubmit, pending, problem } = useSubmit(form, async ({ pwd, newPwd }) => {
    const { device } = await api.call<{ device: string }>('/login/editPwd', {
      json: { pwd: forced ? newPwd : pwd, newPwd },
      inline: true,
    });
    keepDeviceProof((await refreshUser()).user.username, device);
    toast.success(t('password.changed'));
    onClose();
  });

  return (
    <Dialog
      onClose={onClose}
      title={t(forced ? 'password.firstTitle' : 'password.change')}
      withCloseButton={!forced}
      size={440}
    >
      <form onSubmit={onSubmit} noValidate>
        <Stack gap="sm">
          {forced ? (
            <Text size="sm" c="dimmed">
              {t('password.firstText')}
            </Text>
          ) : (
            <FieldInput form={form} name="pwd" field={fields.pwd} focus />
          )}
          <FieldInput form={form} name="newPwd" field={fields.newPwd} focus={forced} />
          <DialogFoot
            aside={forced && <LanguageSwitch />}
            problem={problem}
            cancelLabel={forced ? t('shell.signOut') : undefined}
            onCancel={forced ? signOut : onClose}
          >
            <Button type="submit" loading={pending}>
              {t('password.change')}
            </Button>
          </DialogFoot>
        </Stack>
      </form>
    </Dialog>
  );
}
