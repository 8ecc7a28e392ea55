import { Alert, Button, Checkbox, Group, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState } from 'react';
import { useSearchParams } from 'wouter';
import { FAILURES } from '../../server/contract/failures.ts';
import { fieldMessages } from '../../server/contract/field-messages.ts';
import { signInFields as fields, type SignedIn } from '../../server/contract/session.ts';
import { CallError } from '../api/client.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { lazy } from '../kit/lazy.tsx';
import { PasswordField } from '../kit/PasswordField.tsx';
import { FormProblem, useSubmit } from '../kit/submit.tsx';
import { deviceProofOf, welcome } from '../shell/account.ts';
import { useBranding } from '../shell/branding.ts';
import { visitOver } from '../shell/messages.ts';
import { ApplyLink, Doorway, ViewLink } from './Doorway.tsx';
import { useVerification } from './verification.tsx';

const ForgotPassword = lazy(() => import('./ForgotPassword.tsx'));
const Downloads = lazy(() => import('./Downloads.tsx'));
const SecondStep = lazy(() => import('./SecondStep.tsx'));
const Register = lazy(() => import('./Register.tsx'));

export function SignInPage() {
  const view = useSearchParams()[0].get('view');
  const View = view === 'forgot' ? ForgotPassword : view === 'register' ? Register : SignIn;
  return <View />;
}

function SignIn() {
  const { t, say } = useWords();
  const branding = useBranding();
  const [hasFailed, setHasFailed] = useState(false);
  const [ticket, setTicket] = useState<string>();
  const verification = useVerification(hasFailed || branding?.verification === 'always');
  const isVisitOver = visitOver.useValue();
  // An approved visitor comes from their private link, which knows their user name.
  const username = String(history.state?.username ?? '');
  const form = useForm({
    initialValues: { username, password: '', verifyCode: '', remember: false },
    validate: {
      username: (value) => (value.trim() ? null : say(fieldMessages.required(fields.username))),
      password: (value) => (value ? null : say(fieldMessages.required(fields.password))),
    },
  });
  const { onSubmit, pending, problem } = useSubmit(form, async (values) => {
    const json = {
      ...values,
      verifyId: verification.verifyId,
      device: deviceProofOf(values.username),
    };
    visitOver.set(false);
    try {
      welcome(await api.call<SignedIn>('/login', { json, inline: true }), values.remember);
    } catch (error) {
      form.setFieldValue('verifyCode', '');
      verification.renew();
      const data = error instanceof CallError ? error.data : undefined;
      if (data?.verificationDue) setHasFailed(true);
      if (!data?.ticket) throw error;
      form.setFieldValue('password', '');
      setTicket(data.ticket);
    }
  });

  if (ticket)
    return (
      <SecondStep
        ticket={ticket}
        remember={form.values.remember}
        onBack={() => setTicket(undefined)}
      />
    );
  return (
    <Doorway
      title={t('signIn.title')}
      onSubmit={onSubmit}
      foot={
        <>
          <ViewLink view="forgot">{t('forgot.link')}</ViewLink>
          {branding?.registration && <ViewLink view="register">{t('register.link')}</ViewLink>}
          {branding?.applications && <ApplyLink />}
          {(branding?.app || branding?.miniProgram) && <Downloads {...branding} />}
        </>
      }
    >
      {isVisitOver && <Alert color="yellow">{say(FAILURES['account-expired'].message)}</Alert>}
      <TextInput
        label={say(fields.username.label)}
        autoComplete="username"
        autoCapitalize="none"
        autoFocus
        {...form.getInputProps('username')}
      />
      <PasswordField
        label={say(fields.password.label)}
        autoComplete="current-password"
        {...form.getInputProps('password')}
      />
      {verification.input(form.getInputProps('verifyCode'))}
      <Group>
        <Checkbox
          label={say(fields.remember.label)}
          {...form.getInputProps('remember', { type: 'checkbox' })}
        />
      </Group>
      <FormProblem problem={problem} />
      <Button type="submit" loading={pending}>
        {t('signIn.submit')}
      </Button>
    </Doorway>
  );
}
