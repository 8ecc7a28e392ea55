import { Text } from '@mantine/core';
import { useState } from 'react';
import { type Gateway, gateways } from '../../server/contract/resources/gateways.ts';
import { locks } from '../../server/contract/resources/locks.ts';
import { CurrentAlarms } from '../alarms/CurrentAlarms.tsx';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { ConfirmDialog } from '../kit/Dialog.tsx';
import { rowPath } from '../kit/queries.ts';
import { RelatedRows } from '../kit/RelatedRows.tsx';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { DetailAction } from '../kit/RowAction.tsx';
import { ScreenButton } from '../kit/ScreenLink.tsx';
import { ShownOnceDialog } from '../kit/ShownOnceDialog.tsx';
import { lockRenderers } from '../locks/lock-view.tsx';
import { LockSetupFacts } from '../locks/SecretDialog.tsx';
import { useCan } from '../shell/session.ts';
import { gatewayRenderers, POWER_FIELDS } from './gateway-view.tsx';
import { useIo } from './use-io.tsx';

export function GatewayList() {
  const { t } = useWords();
  const mayRenew = useCan()('locks:secret');
  const io = useIo('gateways');
  const [renewing, setRenewing] = useState<Gateway>();
  const [issued, setIssued] = useState<Gateway>();
  const renew = async (gateway: Gateway) => {
    const path = `${rowPath(gateways, gateway.id)}/secret`;
    const { secret } = await api.call<{ secret: string }>(path, { method: 'POST', inline: true });
    setRenewing(undefined);
    setIssued({ ...gateway, secret });
  };
  return (
    <>
      <ResourceScreen<Gateway>
        resource={gateways}
        searchHint={t('gateways.search')}
        empty={{ title: t('gateways.empty'), text: t('gateways.emptyHint') }}
        filters={['siteId', 'districtId', 'presence']}
        renderers={gatewayRenderers}
        sections={[
          {
            fields: [
              'name',
              'siteId',
              'cabinetId',
              'presence',
              'lastSeenAt',
              'buffered',
              'parameterState',
            ],
          },
          { title: t('gateways.power'), fields: [...POWER_FIELDS, 'readingsAt'] },
          { title: t('io.action'), fields: ['di', 'do', 'ioState'] },
        ]}
        omitted={['deviceNo', 'lockCount']}
        rowActions={io.rowButton}
        detailActions={(gateway) => (
          <>
            {io.button(gateway)}
            <ScreenButton screen="Off_linere_cording" query={{ gatewayId: gateway.id }} />
            {mayRenew && (
              <DetailAction label={t('life.secrets.label')} onClick={() => setRenewing(gateway)} />
            )}
          </>
        )}
        lead={({ id }) => (
          <>
            <CurrentAlarms of={{ deviceId: id }} />
            <RelatedRows
              resource={locks}
              screen="Electronic_lock_management"
              title={t('locks.tab')}
              filter={{ gatewayId: id, retired: 'false' }}
              columns={['deviceNo', 'name', 'presence', 'doorState']}
              sort="deviceNo"
              renderers={lockRenderers}
              empty={t('gateways.noLocks')}
            />
          </>
        )}
        onCreated={setIssued}
      />
      {io.dialog}
      {renewing && (
        <ConfirmDialog
          title={t('life.secrets.title', { what: renewing.deviceNo })}
          action={t('life.secrets.label')}
          onConfirm={() => renew(renewing)}
          onClose={() => setRenewing(undefined)}
        >
          <Text size="sm">{t('gateways.renewText')}</Text>
        </ConfirmDialog>
      )}
      {issued && (
        <ShownOnceDialog
          title={t('secret.title', { deviceNo: issued.deviceNo })}
          text={t('gateways.shownOnce')}
          secret={issued.secret ?? ''}
          size={660}
          onClose={() => setIssued(undefined)}
        >
          <LockSetupFacts siteId={issued.siteId} deviceNo={issued.deviceNo} />
        </ShownOnceDialog>
      )}
    </>
  );
}
