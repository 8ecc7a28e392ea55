import { Box, Button, Text } from '@mantine/core';
import { useState } from 'react';
import { type KeyState, rotationFields } from '../../server/contract/upkeep.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { Copyable } from '../kit/Copyable.tsx';
import { FieldsDialog } from '../kit/FieldsDialog.tsx';
import { NoValue, Status } from '../kit/FieldValue.tsx';
import { formatTime } from '../kit/format.ts';
import { Loaded } from '../kit/Loaded.tsx';
import { SectionHead } from '../kit/RelatedRows.tsx';
import { toast } from '../shell/messages.ts';
import { useCan } from '../shell/session.ts';
import { HEALTH, usePolled } from './polled.ts';

export function KeyPanel() {
  const { t } = useWords();
  const mayEdit = useCan()('upkeep:edit');
  const [rotating, setRotating] = useState(false);
  const rotate = async (json: object) => {
    await api.call('/signing-key/rotate', { json, inline: true });
    refresh(HEALTH);
    setRotating(false);
    toast.success(t('health.key.done'));
  };
  const lagging = (count: number) => (count > 0 ? <Status tone="warning">{count}</Status> : 0);
  return (
    <Loaded query={usePolled<KeyState>('/signing-key', () => 3000)} height={240}>
      {({ kid, publicKey, adoptedAt, locks }) => (
        <Box
          component="section"
          className="panel"
          p="md"
          maw={960}
          aria-label={t('health.key.tab')}
        >
          <SectionHead title={t('health.key.tab')}>
            {mayEdit && (
              <Button size="xs" variant="default" onClick={() => setRotating(true)}>
                {t('health.key.rotate')}
              </Button>
            )}
          </SectionHead>
          <Text size="sm" c="dimmed" mb="xs">
            {t('health.key.text')}
          </Text>
          <dl className="facts">
            <dt>{t('health.key.kid')}</dt>
            <dd className="code">{kid}</dd>
            <dt>{t('health.key.publicKey')}</dt>
            <dd>
              <Copyable value={publicKey} />
            </dd>
            <dt>{t('health.key.since')}</dt>
            <dd>{adoptedAt ? formatTime(adoptedAt) : <NoValue />}</dd>
            <dt>{t('health.key.current')}</dt>
            <dd>{locks.current}</dd>
            <dt>{t('health.key.behind')}</dt>
            <dd>{lagging(locks.behind)}</dd>
            <dt>{t('health.key.unable')}</dt>
            <dd>{lagging(locks.unable)}</dd>
          </dl>
          {rotating && (
            <FieldsDialog
              title={t('health.key.rotateTitle')}
              text={t('health.key.rotateText')}
              fields={locks.unable > 0 ? rotationFields : { leaked: rotationFields.leaked }}
              action={t('health.key.rotate')}
              onSend={rotate}
              onClose={() => setRotating(false)}
            />
          )}
        </Box>
      )}
    </Loaded>
  );
}
