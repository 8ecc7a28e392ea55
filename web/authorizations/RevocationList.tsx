import { Text } from '@mantine/core';
import { optionOf } from '../../server/contract/fields.ts';
import type { Row } from '../../server/contract/resource.ts';
import {
  exposures,
  type Revocation,
  revocations,
} from '../../server/contract/resources/revocations.ts';
import { useWords } from '../i18n.ts';
import { FieldValue, type Renderers } from '../kit/FieldValue.tsx';
import { formatTime } from '../kit/format.ts';
import { KeeperMark } from '../kit/keepers.tsx';
import { RelatedRows } from '../kit/RelatedRows.tsx';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { Confirmations } from './Confirmations.tsx';

const renderers: Renderers<Revocation> = { confirmedCount: (row) => <Confirmations {...row} /> };
const TONES = { exposed: 'bad', confirmed: 'good', lapsed: 'neutral' };

export function RevocationList() {
  const { t } = useWords();
  return (
    <ResourceScreen<Revocation>
      resource={revocations}
      searchHint={t('revocations.search')}
      empty={{ title: t('revocations.empty'), text: t('revocations.emptyHint') }}
      renderers={renderers}
      sections={[
        {
          fields: Object.keys(revocations.fields).filter(
            (name) => !['cause', 'subject', 'lockCount'].includes(name),
          ),
          onlyFilled: true,
        },
      ]}
      omitted={['cause', 'lockCount']}
      lead={(revocation) => <Outlook {...revocation} />}
      tail={(revocation) => <Exposures {...revocation} />}
    />
  );
}

function Outlook({ state, lockCount, confirmedCount, exposedUntil }: Revocation) {
  const { t } = useWords();
  const count = (lockCount ?? 0) - (confirmedCount ?? 0);
  const time = exposedUntil ? formatTime(exposedUntil) : '';
  return (
    <Text className="verdict" data-tone={TONES[state ?? 'lapsed']}>
      {lockCount && state
        ? t(`revocations.${state}`, { count, time })
        : t('revocations.nothingOut')}
    </Text>
  );
}

function Exposures({ id, lockCount }: Revocation) {
  const { t } = useWords();
  if (!lockCount) return null;
  return (
    <RelatedRows
      resource={exposures}
      title={t('revocations.locks')}
      filter={{ revocationId: id }}
      // Locks that have confirmed have no such time, and so come last.
      sort="-exposedUntil"
      columns={['lockId', 'state', 'exposedUntil']}
      renderers={EXPOSURE}
      empty={t('revocations.noLocks')}
    />
  );
}

const EXPOSURE: Renderers<Row> = {
  lockId: (row) => (
    <>
      <FieldValue resource={exposures} name="lockId" row={row} />
      <small className="below">
        <FieldValue resource={exposures} name="siteId" row={row} />
      </small>
    </>
  ),
  state: (row) => (
    <>
      <FieldValue resource={exposures} name="state" row={row} />
      {row.state !== 'confirmed' && <Presence row={row} />}
    </>
  ),
};

/** Why a lock has not heard yet. */
function Presence({ row }: { row: Row }) {
  const { say } = useWords();
  const option = optionOf(exposures.fields.presence, row.presence);
  return <small className="below">{option && say(option.label)}</small>;
}

const WITH_EDGE: Renderers<Revocation> = {
  ...renderers,
  cause: (row) => (
    <>
      <FieldValue resource={revocations} name="cause" row={row} />
      <KeeperMark resource={revocations} row={row} />
    </>
  ),
};

/** Those of one key or task. */
export function RelatedRevocations({ filter }: { filter: Record<string, string> }) {
  const { t } = useWords();
  return (
    <RelatedRows<Revocation>
      resource={revocations}
      screen="authorization_management"
      title={t('revocations.tab')}
      filter={filter}
      columns={['cause', 'state', 'confirmedCount']}
      renderers={WITH_EDGE}
      empty={t('revocations.empty')}
    />
  );
}
