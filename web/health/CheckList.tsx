import { Box, Button, Stack, Text } from '@mantine/core';
import { IconFileZip } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { Fragment, type ReactNode, useState } from 'react';
import type { Tone } from '../../server/contract/fields.ts';
import { CHECKS, type Check, type HealthView } from '../../server/contract/upkeep.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { Copyable } from '../kit/Copyable.tsx';
import { ConfirmDialog } from '../kit/Dialog.tsx';
import { Status } from '../kit/FieldValue.tsx';
import { saveFile } from '../kit/files.ts';
import { formatBytes, formatTime } from '../kit/format.ts';
import { Loaded } from '../kit/Loaded.tsx';
import { SectionHead } from '../kit/RelatedRows.tsx';
import { useCan } from '../shell/session.ts';
import { HEALTH, usePolled } from './polled.ts';

const TONES: Record<Check['state'], Tone> = {
  ok: 'good',
  off: 'neutral',
  warning: 'warning',
  critical: 'bad',
};

/** What only a person can settle, and its call. */
const STEPS = { clock: 'confirm-clock', restore: 'review-restore' } as const;

type Step = keyof typeof STEPS;

export function CheckList() {
  const { t, say } = useWords();
  const mayEdit = useCan()('upkeep:edit');
  const [step, setStep] = useState<Step>();
  const stepOf = ({ name, state }: Check<string>) =>
    mayEdit && state === 'critical' && (name === 'clock' || name === 'restore') && name;
  return (
    <Loaded query={usePolled<HealthView>('/system-health')} height={320}>
      {(health) => (
        <Stack gap="md" maw={960}>
          <ul className="panel checks" aria-label={t('health.checks.tab')}>
            {health.checks.map((check) => {
              const own = stepOf(check);
              return (
                <li key={check.name}>
                  <strong>{say(CHECKS[check.name])}</strong>
                  <Status tone={TONES[check.state]}>{t(`health.states.${check.state}`)}</Status>
                  <span className="breakable">{check.detail}</span>
                  {own && (
                    <Button size="xs" onClick={() => setStep(own)}>
                      {t(`health.${own}.label`)}
                    </Button>
                  )}
                </li>
              );
            })}
          </ul>
          <About health={health} />
          {step && <StepDialog step={step} health={health} onClose={() => setStep(undefined)} />}
        </Stack>
      )}
    </Loaded>
  );
}

function StepDialog({
  step,
  health,
  onClose,
}: {
  step: Step;
  health: HealthView;
  onClose(): void;
}) {
  const { t } = useWords();
  const send = async () => {
    await api.call(`/system-health/${STEPS[step]}`, { method: 'POST', inline: true });
    refresh(HEALTH);
    onClose();
  };
  return (
    <ConfirmDialog
      title={t(`health.${step}.title`)}
      action={t(`health.${step}.action`)}
      harmless
      onConfirm={send}
      onClose={onClose}
    >
      <Text size="sm" fw={500}>
        {health.checks.find(({ name }) => name === step)?.detail}
      </Text>
      <Text size="sm">{t(`health.${step}.text`)}</Text>
    </ConfirmDialog>
  );
}

function About({ health }: { health: HealthView }) {
  const { t } = useWords();
  const mayEdit = useCan()('upkeep:edit');
  const bundle = useMutation({ mutationFn: () => api.file('/support-bundle').then(saveFile) });
  const { version, node, startedAt, memoryBytes, databaseBytes, fingerprint } = health;
  const facts: [string, ReactNode][] = [
    [t('health.about.version'), `${version} · Node ${node}`],
    [t('health.about.started'), formatTime(startedAt)],
    [t('health.about.memory'), formatBytes(memoryBytes)],
    [
      t('health.about.database'),
      databaseBytes === null ? 'PostgreSQL' : formatBytes(databaseBytes),
    ],
    [t('health.about.fingerprint'), fingerprint && <Copyable value={fingerprint} />],
    [
      t('health.about.metrics'),
      <Copyable key="metrics" value={`${location.origin}/api/metrics`} />,
    ],
  ];
  return (
    <Box component="section" className="panel" p="md" aria-label={t('health.about.title')}>
      <SectionHead title={t('health.about.title')}>
        {mayEdit && (
          <Button
            size="xs"
            variant="default"
            leftSection={<IconFileZip size={15} />}
            loading={bundle.isPending}
            title={t('health.about.bundleHint')}
            onClick={() => bundle.mutate()}
          >
            {t('health.about.bundle')}
          </Button>
        )}
      </SectionHead>
      <dl className="facts">
        {facts
          .filter(([, value]) => value)
          .map(([label, value]) => (
            <Fragment key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </Fragment>
          ))}
      </dl>
    </Box>
  );
}
