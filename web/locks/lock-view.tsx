import { Box } from '@mantine/core';
import { OWN_DIALECT } from '../../server/contract/dialects.ts';
import { applies, optionOf } from '../../server/contract/fields.ts';
import { lockAddressFields } from '../../server/contract/resources/lock-address.ts';
import {
  commissioningFields,
  FAR_FROM_SITE_M,
  lockLifeFields,
} from '../../server/contract/resources/lock-life.ts';
import { lockHealthFields, lockReadingFields } from '../../server/contract/resources/lock-state.ts';
import { type Lock, locks } from '../../server/contract/resources/locks.ts';
import { ParameterStateLink } from '../alarm-settings/ParameterStateLink.tsx';
import { CurrentAlarms } from '../alarms/CurrentAlarms.tsx';
import { Limits } from '../dialects/Limits.tsx';
import { useWords } from '../i18n.ts';
import { Age } from '../kit/Age.tsx';
import type { DetailsLayout } from '../kit/DetailsDrawer.tsx';
import { FieldValue, NoValue, type Renderers, Status } from '../kit/FieldValue.tsx';
import { ScreenLink } from '../kit/ScreenLink.tsx';
import { LockPhoto } from './LockPhoto.tsx';

/** What an offline lock last said is shown without its colour, and marked as no longer current. */
export function ReportedValue({ lock, name }: { lock: Lock; name: keyof typeof locks.fields }) {
  const { t, say } = useWords();
  const value = <FieldValue resource={locks} name={name} row={lock} />;
  if (lock.online || lock[name] === null || lock[name] === 'unknown') return value;
  const option = optionOf(locks.fields[name], lock[name]);
  return (
    <Box component="span" c="dimmed" className="last-known" title={t('locks.lastKnown')}>
      {option ? <Status tone="neutral">{say(option.label)}</Status> : value}
    </Box>
  );
}

export const isLockedDown = ({ lockdown }: Lock) =>
  lockdown === 'ordered' || lockdown === 'confirmed' || lockdown === 'appliance-only';

/** Nothing, for a lock that no lockdown concerns. */
export function Lockdown({ lock }: { lock: Lock }) {
  if (!lock.lockdown || lock.lockdown === 'none') return null;
  return <FieldValue resource={locks} name="lockdown" row={lock} />;
}

export function LastSeen({ lock }: { lock: Lock }) {
  const { t } = useWords();
  return lock.lastSeenAt ? <Age at={lock.lastSeenAt} /> : t('locks.neverSeen');
}

/** How far from its site the installer stood. Too far suggests the wrong site, or a wrong position for it. */
export function OffSite({ lock: { offSiteM, accuracyM } }: { lock: Lock }) {
  const { t } = useWords();
  if (offSiteM === null) return <NoValue />;
  const distance = offSiteM < 1000 ? `${offSiteM} m` : `${(offSiteM / 1000).toFixed(1)} km`;
  const words = accuracyM === null ? t('locks.byHand', { distance }) : distance;
  return offSiteM > FAR_FROM_SITE_M ? <Status tone="warning">{words}</Status> : words;
}

function Problems({
  lock,
  name,
  tab,
}: {
  lock: Lock;
  name: 'missingEvents' | 'setAsideCount';
  tab: string;
}) {
  if (!lock[name]) return lock.lastSeenAt ? '0' : <NoValue />;
  return (
    <ScreenLink screen="device_diagnostics" query={{ tab, lockId: lock.id }}>
      <Status tone="warning">{lock[name]}</Status>
    </ScreenLink>
  );
}

function Broker({ lock }: { lock: Lock }) {
  const { t } = useWords();
  if (!lock.brokerId && applies(locks.fields.brokerId, lock)) return t('dialects.ownBroker');
  return <FieldValue resource={locks} name="brokerId" row={lock} />;
}

const REPORTED = [
  'lockState',
  'doorState',
  'abnormal',
  ...Object.keys(lockReadingFields),
] as (keyof typeof locks.fields)[];

export const lockRenderers: Renderers<Lock> = {
  ...Object.fromEntries(
    REPORTED.map((name) => [name, (lock: Lock) => <ReportedValue lock={lock} name={name} />]),
  ),
  brokerId: (lock) => <Broker lock={lock} />,
  parameterState: (lock) => <ParameterStateLink resource={locks} device={lock} />,
  offSiteM: (lock) => <OffSite lock={lock} />,
  lastSeenAt: (lock) => <LastSeen lock={lock} />,
  missingEvents: (lock) => <Problems lock={lock} name="missingEvents" tab="gaps" />,
  setAsideCount: (lock) => <Problems lock={lock} name="setAsideCount" tab="messages" />,
};

const OF_ANY_LOCK = ['battery', 'readingsAt', 'setAsideCount'];
const OF_OWN_LOCKS = [
  ...Object.keys({ ...lockReadingFields, ...lockHealthFields }),
  ...['sleepsUntil', 'ioState', 'bluetooth'],
].filter((name) => !OF_ANY_LOCK.includes(name));

export function useLockLayout(): DetailsLayout<Lock> {
  const { t } = useWords();
  const { status: _, ...life } = lockLifeFields;
  const evidence = Object.keys(commissioningFields);
  return {
    sections: [
      {
        fields: [
          'name',
          'siteId',
          'districtId',
          'type',
          'dialect',
          'cabinetId',
          'gatewayId',
          'passive',
          'status',
        ],
      },
      {
        title: t('locks.state'),
        fields: [
          'presence',
          'lockState',
          'doorState',
          'stateAt',
          'lastSeenAt',
          'sleepsUntil',
          'abnormal',
          'forced',
          'lockdown',
          'parameterState',
        ],
      },
      { title: t('dialects.address'), fields: Object.keys(lockAddressFields) },
      { title: t('locks.life'), fields: [...Object.keys(life), ...evidence], onlyFilled: true },
      { title: t('locks.readings'), fields: Object.keys(lockReadingFields) },
      { title: t('locks.health'), fields: Object.keys(lockHealthFields) },
    ],
    meaningless: ({ dialect }) => (dialect === OWN_DIALECT ? [] : OF_OWN_LOCKS),
    lead: (lock) => (
      <>
        <CurrentAlarms of={{ deviceId: lock.id }} />
        <Limits dialect={lock.dialect} />
        <LockPhoto lock={lock} />
      </>
    ),
  };
}
