import { useWords } from '../i18n.ts';
import { ScreenButton } from '../kit/ScreenLink.tsx';

/** The operation log of what an account did, and of what was done to it. */
export function LogButtons({ id }: { id: string }) {
  const { t } = useWords();
  return (
    <>
      <ScreenButton
        screen="operation_log"
        query={{ actorId: id }}
        label={t('accounts.itsActions')}
      />
      <ScreenButton
        screen="operation_log"
        query={{ targetId: id }}
        label={t('accounts.itsHistory')}
      />
    </>
  );
}
