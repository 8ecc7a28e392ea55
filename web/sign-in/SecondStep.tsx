import { Anchor, Button, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { type SignedIn, secondStepFields } from '../../server/contract/session.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { FormProblem, useSubmit } from '../kit/submit.tsx';
import { welcome } from '../shell/account.ts';
import { Doorway } from './Doorway.tsx';

export default function SecondStep({
  ticket,
  remember,
  onBack,
}: {
  ticket: string;
  remember: boolean;
  onBack(): void;
}) {
  const { t, say } = useWords();
  const form = useForm({ initialValues: { otp: '' } });
  const { onSubmit, pending, problem } = useSubmit(form, async ({ otp }) =>
    welcome(
      await api.call<SignedIn>('/login/otp', { json: { ticket, otp }, inline: true }),
      remember,
    ),
  );
  return (
    <Doorway
      title={t('totp.title')}
      text={t('totp.ask')}
      onSubmit={onSubmit}
      foot={
        <Anchor component="button" size="sm" onClick={onBack}>
          {t('signIn.back')}
        </Anchor>
      }
    >
      <TextInput
        label={say(secondStepFields.otp.label)}
        autoComplete="one-time-code"
        autoFocus
        {...form.getInputProps('otp')}
      />
      <FormProblem problem={problem} />
      <Button type="submit" loading={pending}>
        {t('signIn.submit')}
      </Button>
    </Doorway>
  );
}
