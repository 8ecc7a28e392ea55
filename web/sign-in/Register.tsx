import { FAILURES } from '../../server/contract/failures.ts';
import { registrationFields } from '../../server/contract/session.ts';
import { useWords } from '../i18n.ts';
import { useBranding } from '../shell/branding.ts';
import { BackToSignIn, Doorway } from './Doorway.tsx';
import { VerifiedForm } from './VerifiedForm.tsx';

export default function Register() {
  const { t, say } = useWords();
  const branding = useBranding();
  const title = t('register.title');
  if (branding?.registration === false)
    return (
      <Doorway
        title={title}
        text={say(FAILURES['registration-closed'].message)}
        foot={<BackToSignIn />}
      />
    );
  return (
    <VerifiedForm
      wide
      path="/login/register"
      fields={registrationFields}
      title={title}
      text={t('register.text')}
      action={t('register.submit')}
      done={{
        title: t('register.sentTitle'),
        text: branding?.mail ? t('register.sent') : t('register.sentNoMail'),
      }}
    />
  );
}
