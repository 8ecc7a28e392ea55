import { Button, Text } from '@mantine/core';
import { useState } from 'react';
import { type Lock, locks } from '../../server/contract/resources/locks.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { ConfirmDialog } from '../kit/Dialog.tsx';
import { rowPath } from '../kit/queries.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { ScreenButton } from '../kit/ScreenLink.tsx';
import { useCan } from '../shell/session.ts';
import { lockRenderers, useLockSections } from './lock-view.tsx';
import { SecretDialog } from './SecretDialog.tsx';
import { useUnlock } from './use-unlock.tsx';

type IssuedLock = Lock & { secret?: string };

export default function LocksPage() {
  const { t } = useWords();
  const can = useCan();
  const unlock = useUnlock();
  const [issued, setIssued] = useState<IssuedLock>();
  const [reissuing, setReissuing] = useState<Lock>();

  const reissue = async (lock: Lock) => {
    const { secret } = await api.call<{ secret: string }>(`${rowPath(locks, lock.id)}/secret`, {
      method: 'POST',
      inline: true,
    });
    setReissuing(undefined);
    setIssued({ ...lock, secret });
  };
  return (
    <>
      <ResourceScreen<IssuedLock>
        resource={locks}
        searchHint={t('locks.search')}
        empty={{ title: t('locks.empty'), text: t('locks.emptyHint') }}
        filters={['siteId', 'type', 'online']}
        renderers={lockRenderers}
        sections={useLockSections()}
        rowActions={(lock) => unlock.button(lock, { compact: true })}
        detailActions={(lock) => (
          <>
            {unlock.button(lock)}
            <ScreenButton screen="records_query" query={{ lockId: lock.id }} />
            {can('locks:secret') && (
              <Button size="xs" variant="default" onClick={() => setReissuing(lock)}>
                {t('secret.reissue')}
              </Button>
            )}
          </>
        )}
        onCreated={setIssued}
      />
      {unlock.dialog}
      {reissuing && (
        <ConfirmDialog
          title={t('secret.reissueTitle', { deviceNo: reissuing.deviceNo })}
          action={t('secret.reissue')}
          onConfirm={() => reissue(reissuing)}
          onClose={() => setReissuing(undefined)}
        >
          <Text size="sm">{t('secret.reissueText')}</Text>
        </ConfirmDialog>
      )}
      {issued?.secret && (
        <SecretDialog
          deviceNo={issued.deviceNo}
          secret={issued.secret}
          epoch={issued.epoch}
          onClose={() => setIssued(undefined)}
        />
      )}
    </>
  );
}
