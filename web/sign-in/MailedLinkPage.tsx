import { Button, Loader } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Link } from 'wouter';
import { passwordResetFields } from '../../server/contract/session.ts';
import { api } from '../api/index.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { FieldInput } from '../kit/FieldInput.tsx';
import { useFieldForm } from '../kit/field-form.ts';
import { FormProblem, useSubmit } from '../kit/submit.tsx';
import { keepDeviceProof } from '../shell/account.ts';
import { clearSession, useSession } from '../shell/session.ts';
import { BackToSignIn, Doorway, ViewLink } from './Doorway.tsx';

const { newPwd } = passwordResetFields;

/** Where a mailed link lands, whether or not anyone is signed in. */
export default function MailedLinkPage({
  activates,
  token,
}: {
  activates: boolean;
  token: string;
}) {
  const { t } = useWords();
  const path = activates ? '/user/activate-email' : '/login/reset/check';
  const { data, error, isPending } = useQuery({
    queryKey: ['mailed-link', token],
    queryFn: () => api.call<{ username: string } | null>(path, { json: { token }, inline: true }),
    gcTime: 0,
  });
  const title = activates ? t('activation.title') : t('reset.title');

  if (isPending) {
    return (
      <Doorway title={title}>
        <Loader size="sm" mx="auto" />
      </Doorway>
    );
  }
  if (error) {
    const again = !activates && <ViewLink view="forgot">{t('reset.again')}</ViewLink>;
    return (
      <Doorway title={title} foot={<BackToSignIn />}>
        <FormProblem problem={describe(error)} />
        {again}
      </Doorway>
    );
  }
  if (data) return <NewPassword token={token} username={data.username} />;
  return <Finished title={t('activation.doneTitle')} text={t('activation.done')} />;
}

function NewPassword({ token, username }: { token: string; username: string }) {
  const { t } = useWords();
  const [done, setDone] = useState(false);
  const signedInAs = useSession()?.user.username;
  const form = useFieldForm({ newPwd });
  const { onSubmit, pending, problem } = useSubmit(form, async (values) => {
    const { device } = await api.call<{ device: string }>('/login/reset', {
      json: { ...values, token },
      inline: true,
    });
    keepDeviceProof(username, device);
    if (signedInAs === username) clearSession();
    setDone(true);
  });
  if (done) return <Finished title={t('password.changed')} text={t('reset.done', { username })} />;
  return (
    <Doorway title={t('reset.title')} text={t('reset.text', { username })} onSubmit={onSubmit}>
      <FieldInput form={form} name="newPwd" field={newPwd} focus />
      <FormProblem problem={problem} />
      <Button type="submit" loading={pending}>
        {t('password.change')}
      </Button>
    </Doorway>
  );
}

function Finished({ title, text }: { title: string; text: string }) {
  const { t } = useWords();
  return (
    <Doorway title={title} text={text}>
      <Button component={Link} href="/login">
        {useSession() ? t('shell.home') : t('signIn.submit')}
      </Button>
    </Doorway>
  );
}
