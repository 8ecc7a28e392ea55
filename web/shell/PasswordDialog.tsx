import { Button, Group, Modal, Stack, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import { fieldMessages } from '../../server/contract/field-messages.ts';
import {
  passwordChangeFields as fields,
  MIN_PASSWORD_LENGTH,
} from '../../server/contract/session.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { PasswordField } from '../kit/PasswordField.tsx';
import { FormProblem, useSubmit } from '../kit/submit.tsx';
import { refreshUser, signOut } from './account.ts';
import { toast } from './messages.ts';

/** The forced first change cannot be dismissed, and does not ask for the password just typed. */
export function PasswordDialog({
  forced = false,
  onClose = () => {},
}: {
  forced?: boolean;
  onClose?(): void;
}) {
  const { t, say } = useWords();
  const form = useForm({
    initialValues: { pwd: '', newPwd: '', again: '' },
    validate: {
      pwd: (value) => (forced || value ? null : say(fieldMessages.required(fields.pwd))),
      newPwd: (value) => (value ? null : say(fieldMessages.required(fields.newPwd))),
      again: (value, { newPwd }) =>
        !value ? t('password.enterAgain') : value === newPwd ? null : t('password.differ'),
    },
  });
  const { onSubmit, pending, problem } = useSubmit(form, async ({ pwd, newPwd }) => {
    await api.call('/login/editPwd', {
      json: { pwd: forced ? newPwd : pwd, newPwd },
      inline: true,
    });
    await refreshUser();
    toast.success(t('password.changed'));
    onClose();
  });

  return (
    <Modal
      opened
      onClose={onClose}
      title={t(forced ? 'password.firstTitle' : 'password.change')}
      withCloseButton={!forced}
      closeButtonProps={{ 'aria-label': t('common.close') }}
      size="sm"
    >
      <form onSubmit={onSubmit} noValidate>
        <Stack gap="sm">
          {forced ? (
            <Text size="sm" c="dimmed">
              {t('password.firstText')}
            </Text>
          ) : (
            <PasswordField
              label={say(fields.pwd.label)}
              autoComplete="current-password"
              data-autofocus
              {...form.getInputProps('pwd')}
            />
          )}
          <PasswordField
            label={say(fields.newPwd.label)}
            description={t('password.rule', { min: MIN_PASSWORD_LENGTH })}
            autoComplete="new-password"
            data-autofocus={forced || undefined}
            {...form.getInputProps('newPwd')}
          />
          <PasswordField
            label={t('password.again')}
            autoComplete="new-password"
            {...form.getInputProps('again')}
          />
          <FormProblem problem={problem} />
          <Group justify="flex-end" mt="xs">
            <Button variant="default" onClick={forced ? signOut : onClose}>
              {t(forced ? 'shell.signOut' : 'common.cancel')}
            </Button>
            <Button type="submit" loading={pending}>
              {t('password.change')}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
