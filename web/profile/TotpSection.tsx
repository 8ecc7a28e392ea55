import { Group, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import { passwordProofFields, type TotpSetup, type User } from '../../server/contract/session.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import type { FormValues } from '../kit/FieldInput.tsx';
import { FieldsDialog } from '../kit/FieldsDialog.tsx';
import { Status } from '../kit/FieldValue.tsx';
import { DetailAction } from '../kit/RowAction.tsx';
import { refreshUser } from '../shell/account.ts';
import { recoveryCodes } from './recovery-codes.ts';
import TotpSetupDialog from './TotpSetupDialog.tsx';

/** The calls under /login/totp that need the password. */
type Step = 'begin' | 'recovery-codes' | 'disable';

export function TotpSection({ user }: { user: User }) {
  const { t } = useWords();
  const [step, setStep] = useState<Step>();
  const [offer, setOffer] = useState<TotpSetup>();
  const labels: Record<Step, string> = {
    begin: t('totp.setUp'),
    'recovery-codes': t('totp.newCodes'),
    // A role that requires it asks for a new set-up at once.
    disable: user.totpRequired ? t('totp.move') : t('totp.turnOff'),
  };
  const send = async (json: FormValues) => {
    const reply = await api.call<TotpSetup | { recoveryCodes: string[] } | null>(
      `/login/totp/${step}`,
      { json, inline: true },
    );
    setStep(undefined);
    if (reply && 'secret' in reply) return setOffer(reply);
    recoveryCodes.set(reply?.recoveryCodes);
    await refreshUser();
  };
  const offered: Step[] = user.totp ? ['recovery-codes', 'disable'] : ['begin'];

  return (
    <Stack gap="xs">
      <Group gap="sm">
        <Text size="sm" fw={600}>
          {t('totp.title')}
        </Text>
        <Status tone={user.totp ? 'good' : 'neutral'}>
          {user.totp ? t('totp.on') : t('totp.off')}
        </Status>
      </Group>
      <Text size="sm" c="dimmed">
        {user.totp ? t('totp.codesLeft', { left: user.recoveryCodesLeft }) : t('totp.about')}
      </Text>
      <Group gap="xs">
        {offered.map((name) => (
          <DetailAction key={name} label={labels[name]} onClick={() => setStep(name)} />
        ))}
      </Group>
      {step && (
        <FieldsDialog
          title={labels[step]}
          fields={passwordProofFields}
          action={t('common.continue')}
          onSend={send}
          onClose={() => setStep(undefined)}
        />
      )}
      {offer && <TotpSetupDialog offer={offer} onClose={() => setOffer(undefined)} />}
    </Stack>
  );
}
