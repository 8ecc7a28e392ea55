import { Group, TextInput, UnstyledButton } from '@mantine/core';
import type { GetInputPropsReturnType } from '@mantine/form';
import { useQuery } from '@tanstack/react-query';
import { signInFields, type VerificationCode } from '../../server/contract/session.ts';
import { api } from '../api/index.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';

/** A little under the code's life, so that the picture on show is always good. */
const RENEW_MS = 270_000;

/** A verification code, fetched while it is `due`. Each is good for one try, so renew it after one. */
export function useVerification(due: boolean) {
  const { t, say } = useWords();
  const { data, error, refetch } = useQuery({
    queryKey: ['verification'],
    queryFn: () => api.call<VerificationCode>('/login/getVerify', { inline: true }),
    enabled: due,
    gcTime: 0,
    refetchInterval: RENEW_MS,
  });
  return {
    verifyId: due ? data?.verifyId : undefined,
    renew: () => void (due && refetch()),
    input: (props: GetInputPropsReturnType) =>
      due && (
        <Group gap="xs" wrap="nowrap" align="flex-start" className="wide">
          <TextInput
            label={say(signInFields.verifyCode.label)}
            autoComplete="off"
            autoCapitalize="characters"
            flex={1}
            {...props}
            error={props.error ?? (error && describe(error))}
          />
          <UnstyledButton
            className="verification"
            aria-label={t('signIn.anotherCode')}
            title={t('signIn.anotherCode')}
            onClick={() => refetch()}
          >
            {data && <img src={data.image} alt="" />}
          </UnstyledButton>
        </Group>
      ),
  };
}
