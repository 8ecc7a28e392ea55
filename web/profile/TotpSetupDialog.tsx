import { Button, Group, Skeleton, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type TotpSetup, totpConfirmFields } from '../../server/contract/session.ts';
import { api } from '../api/index.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { Copyable } from '../kit/Copyable.tsx';
import { Dialog, DialogFoot } from '../kit/Dialog.tsx';
import { FieldInput } from '../kit/FieldInput.tsx';
import { useFieldForm } from '../kit/field-form.ts';
import { useSubmit } from '../kit/submit.tsx';
import { refreshUser, signOut } from '../shell/account.ts';
import { LanguageSwitch } from '../shell/Preferences.tsx';
import { recoveryCodes } from './recovery-codes.ts';

/** Asking again keeps the appliance's offer alive, and gives the same secret. */
const RENEW_MS = 5 * 60_000;

/** Without `onClose` it is the role's demand, which fetches its own secret and cannot be dismissed. */
export default function TotpSetupDialog({
  offer,
  onClose,
}: {
  offer?: TotpSetup;
  onClose?(): void;
}) {
  const { t } = useWords();
  const demanded = useQuery({
    queryKey: ['totp-setup'],
    queryFn: () => api.call<TotpSetup>('/login/totp/begin', { json: {}, inline: true }),
    enabled: !offer,
    gcTime: 0,
    refetchInterval: RENEW_MS,
  });
  const setup = offer ?? demanded.data;
  const form = useFieldForm(totpConfirmFields);
  const { onSubmit, pending, problem } = useSubmit(form, async (json) => {
    const issued = await api.call<{ recoveryCodes: string[] }>('/login/totp/confirm', {
      json,
      inline: true,
    });
    onClose?.();
    recoveryCodes.set(issued.recoveryCodes);
    await refreshUser();
  });

  return (
    <Dialog
      title={t('totp.setUp')}
      size={520}
      onClose={() => onClose?.()}
      withCloseButton={!!onClose}
    >
      <form onSubmit={onSubmit} noValidate>
        <Stack gap="sm">
          {!onClose && <Text size="sm">{t('totp.required')}</Text>}
          <Group wrap="nowrap" align="flex-start">
            {setup ? (
              <img className="qr" src={setup.image} alt={t('totp.qr')} />
            ) : (
              <Skeleton w={168} h={168} flex="none" />
            )}
            <Stack gap="xs" miw={0}>
              <Text size="sm">{t('totp.scan')}</Text>
              <Text size="xs" c="dimmed">
                {t('totp.orType')}
              </Text>
              {setup && <Copyable value={setup.secret} />}
            </Stack>
          </Group>
          <FieldInput form={form} name="otp" field={totpConfirmFields.otp} focus />
          <DialogFoot
            aside={!onClose && <LanguageSwitch />}
            problem={problem ?? (demanded.error ? describe(demanded.error) : undefined)}
            cancelLabel={onClose ? undefined : t('shell.signOut')}
            onCancel={onClose ?? signOut}
          >
            <Button type="submit" loading={pending}>
              {t('totp.turnOn')}
            </Button>
          </DialogFoot>
        </Stack>
      </form>
    </Dialog>
  );
}
