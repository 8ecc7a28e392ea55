import { Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Fragment } from 'react';
import { type Dialect, OWN_DIALECT } from '../../server/contract/dialects.ts';
import type { LockSetup } from '../../server/contract/resources/locks.ts';
import { sites } from '../../server/contract/resources/sites.ts';
import { EDGE_FILTER } from '../../server/contract/sync.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { Copyable } from '../kit/Copyable.tsx';
import { keeperOf } from '../kit/keepers.tsx';
import { useRow } from '../kit/queries.ts';
import { ShownOnceDialog } from '../kit/ShownOnceDialog.tsx';
import { useIsCentre } from '../shell/session.ts';

interface Props {
  deviceNo: string;
  secret: string;
  /** The epoch that the lock last used, if it has been heard from. */
  epoch: number | null;
  dialect: Dialect;
  passive: boolean;
  gatewayId: string | null;
  siteId: string | null;
  onClose(): void;
}

/** Everything that an installer puts into the lock. The secret can never be shown again. */
export function SecretDialog(props: Props) {
  const { deviceNo, secret, epoch, dialect, passive, gatewayId, onClose } = props;
  const { t } = useWords();
  const connects = !passive && !gatewayId;
  const ofOwn = connects ? 'secret.shownOnce' : 'secret.signsOnly';
  const ofOther = dialect === 'zigbee2mqtt' ? 'dialects.bridgeSecret' : 'dialects.secret';
  return (
    <ShownOnceDialog
      title={t('secret.title', { deviceNo })}
      text={t(dialect === OWN_DIALECT ? ofOwn : ofOther)}
      secret={secret}
      size={660}
      onClose={onClose}
    >
      <LockSetupFacts
        siteId={props.siteId}
        deviceNo={deviceNo}
        epoch={epoch}
        dialect={dialect}
        connects={connects}
      />
    </ShownOnceDialog>
  );
}

type SetupProps = Partial<Pick<Props, 'deviceNo' | 'epoch' | 'dialect' | 'siteId'>> & {
  connects?: boolean;
};

/** What a lock or gateway needs besides its secret. */
export function LockSetupFacts(props: SetupProps) {
  const { deviceNo, epoch, dialect = OWN_DIALECT, connects = true } = props;
  const { t } = useWords();
  const isCentre = useIsCentre();
  const site = useRow(sites, isCentre ? props.siteId : null);
  const edge = site.data && keeperOf(site.data)?.edgeId;
  const { data: setup, isError } = useQuery({
    queryKey: ['lock-setup', edge],
    queryFn: () =>
      api.call<LockSetup>('/locks/setup', { query: { [EDGE_FILTER]: edge }, inline: isCentre }),
    enabled: !site.isLoading,
  });
  // Only the device's own edge has the key that it needs.
  if (isCentre && (isError || site.isError)) return <Text size="sm">{t('sync.setup.atEdge')}</Text>;
  const at = (port: number) => (isCentre ? String(port) : `${location.hostname}:${port}`);
  const plain = [t(isCentre ? 'sync.setup.port' : 'secret.broker'), setup && at(setup.mqttPort)];
  const secured = setup?.mqttsPort
    ? [
        [t(isCentre ? 'secret.tlsPort' : 'secret.tlsBroker'), at(setup.mqttsPort)],
        [t('secret.fingerprint'), setup.certificate],
      ]
    : [];
  const brokers = setup?.mqttPort === 0 ? secured : [plain, ...secured];
  const isOwn = dialect === OWN_DIALECT;
  const signing = [
    [t('secret.kid'), setup?.kid],
    [t('secret.publicKey'), setup?.publicKey],
    ...(epoch ? [[t('secret.epoch'), String(epoch + 1)]] : []),
  ];
  const settings = [
    ...(connects ? brokers : []),
    ...(connects && deviceNo ? [[t(isOwn ? 'secret.user' : 'dialects.user'), deviceNo]] : []),
    ...(isOwn ? signing : []),
  ];
  return (
    <dl className="facts">
      {settings.map(([label, value]) => (
        <Fragment key={label}>
          <dt>{label}</dt>
          <dd>{value && <Copyable value={value} />}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
