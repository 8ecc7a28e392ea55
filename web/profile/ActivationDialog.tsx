import { Button, Group, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { User } from '../../server/contract/session.ts';
import { CallError } from '../api/client.ts';
import { api } from '../api/index.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { Dialog } from '../kit/Dialog.tsx';
import { FormProblem } from '../kit/submit.tsx';
import { refreshUser } from '../shell/account.ts';
import { toast } from '../shell/messages.ts';

/** Counts against the clock, because a hidden tab's timers run slow while its user reads mail. */
function useCountdown(initialS: number) {
  const [endsAt, setEndsAt] = useState(() => Date.now() + initialS * 1000);
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  const start = (seconds: number) => {
    setNow(Date.now());
    setEndsAt(Date.now() + seconds * 1000);
  };
  return [Math.max(0, Math.round((endsAt - now) / 1000)), start] as const;
}

export default function ActivationDialog({ user, onClose }: { user: User; onClose(): void }) {
  const { t } = useWords();
  const [waitS, startWait] = useCountdown(user.resendInS);
  const [problem, setProblem] = useState<string>();
  const onError = (error: unknown) => setProblem(describe(error));
  const send = useMutation({
    mutationFn: () =>
      api.call<{ resendInS: number }>('/user/resend-email', { json: {}, inline: true }),
    onMutate: () => setProblem(undefined),
    onSuccess({ resendInS }) {
      startWait(resendInS);
      toast.success(t('activation.sent'));
    },
    onError(error) {
      if (error instanceof CallError && error.data.retryAfterS) startWait(error.data.retryAfterS);
      onError(error);
    },
  });
  const check = useMutation({
    mutationFn: refreshUser,
    onSuccess: (info) =>
      info.user.emailChk
        ? toast.success(t('activation.doneTitle'))
        : setProblem(t('activation.notYet')),
    onError,
  });

  return (
    <Dialog title={t('activation.title')} size={460} onClose={onClose}>
      <Stack gap="sm">
        <Text size="sm">{t('activation.text', { email: user.email })}</Text>
        <Text size="xs" c="dimmed">
          {t('activation.wrongAddress')}
        </Text>
        <FormProblem problem={problem} />
        <Group justify="flex-end">
          <Button variant="default" loading={check.isPending} onClick={() => check.mutate()}>
            {t('activation.check')}
          </Button>
          <Button
            data-autofocus
            disabled={waitS > 0}
            loading={send.isPending}
            onClick={() => send.mutate()}
          >
            {waitS > 0 ? t('activation.sendIn', { seconds: waitS }) : t('activation.send')}
          </Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
