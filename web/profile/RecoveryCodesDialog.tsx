import { useWords } from '../i18n.ts';
import { ShownOnceDialog } from '../kit/ShownOnceDialog.tsx';
import { recoveryCodes } from './recovery-codes.ts';

export default function RecoveryCodesDialog({ codes }: { codes: string[] }) {
  const { t } = useWords();
  return (
    <ShownOnceDialog
      title={t('totp.codesTitle')}
      text={t('totp.codesText')}
      secret={codes.join('\n')}
      size={440}
      onClose={() => recoveryCodes.set(undefined)}
    />
  );
}
