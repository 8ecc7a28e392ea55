import { Text } from '@mantine/core';
import { forgotPasswordFields } from '../../server/contract/session.ts';
import { useWords } from '../i18n.ts';
import { useBranding } from '../shell/branding.ts';
import { BackToSignIn, Doorway } from './Doorway.tsx';
import { VerifiedForm } from './VerifiedForm.tsx';

export default function ForgotPassword() {
  const { t } = useWords();
  if (useBranding()?.mail === false) {
    return (
      <Doorway title={t('forgot.title')} text={t('forgot.noMail')} foot={<BackToSignIn />}>
        <Text size="sm">{t('forgot.administrator')}</Text>
        <code className="code">sitewarden reset-password --data DIR</code>
      </Doorway>
    );
  }
  return (
    <VerifiedForm
      path="/login/forgot"
      fields={forgotPasswordFields}
      title={t('forgot.title')}
      text={t('forgot.text')}
      action={t('forgot.submit')}
      done={{ title: t('forgot.sentTitle'), text: t('forgot.sent') }}
    />
  );
}
