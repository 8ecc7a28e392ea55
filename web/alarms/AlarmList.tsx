import { Group, Stack } from '@mantine/core';
import { useMediaQuery } from '@mantine/hooks';
import { type Alarm, alarms } from '../../server/contract/resources/alarms.ts';
import { useWords } from '../i18n.ts';
import { FieldValue } from '../kit/FieldValue.tsx';
import { keeperOf } from '../kit/keepers.tsx';
import { RelatedRows } from '../kit/RelatedRows.tsx';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { ScreenButton } from '../kit/ScreenLink.tsx';
import { AlarmDeliveries } from '../notifications/AlarmDeliveries.tsx';
import { MediaStrip } from '../video/MediaStrip.tsx';
import { AlarmCounts } from './AlarmCounts.tsx';
import { useAlarmActions } from './alarm-actions.tsx';
import { alarmRenderers } from './alarm-view.tsx';
import { LevelBadge } from './LevelBadge.tsx';

const VIEWS = {
  current: { name: 'current', filters: { current: 'true' } },
  shelved: {
    name: 'shelved',
    filters: { quiet: 'shelved' },
    columns: ['shelvedUntil', 'level', 'title', 'device', 'siteId', 'active', 'shelveReason'],
  },
  all: undefined,
};

const PHONE_COLUMNS = ['title', 'siteId'];

const SECTIONS = {
  condition: [
    'type',
    'detail',
    'value',
    'battery',
    'raisedAt',
    'clearedAt',
    'count',
    'firstRaisedAt',
    'rootId',
  ],
  place: ['device', 'deviceKind', 'cabinetId', 'siteId', 'districtId'],
  handling: [
    'orderId',
    'processed',
    'acknowledgerId',
    'acknowledgedAt',
    'processorId',
    'processedAt',
    'opinion',
    'liftedAt',
  ],
  notices: ['quiet', 'shelvedUntil', 'shelveReason', 'flapping', 'notifiedAt', 'escalation'],
};

export function AlarmList({ view }: { view: keyof typeof VIEWS }) {
  const { t } = useWords();
  const actions = useAlarmActions();
  const isPhone = useMediaQuery('(max-width: 36em)', false, { getInitialValueInEffect: false });
  const sections = (Object.keys(SECTIONS) as (keyof typeof SECTIONS)[]).map((name) => ({
    title: t(`alarms.sections.${name}`),
    fields: SECTIONS[name],
    onlyFilled: true,
  }));
  return (
    <Stack gap="sm">
      {view === 'current' && <AlarmCounts />}
      <ResourceScreen<Alarm>
        resource={alarms}
        view={
          isPhone
            ? { filters: {}, ...VIEWS[view], name: view, columns: PHONE_COLUMNS }
            : VIEWS[view]
        }
        searchHint={t('alarms.search')}
        empty={{ title: t(`alarms.empty.${view}`), text: t(`alarms.emptyHint.${view}`) }}
        filters={[
          'type',
          'siteId',
          'status',
          ...(view === 'all' ? ['raisedAt', 'level'] : ['districtId']),
        ]}
        renderers={alarmRenderers}
        detailsWidth={560}
        sections={sections}
        omitted={Object.keys(alarms.fields)}
        meaningless={({ count, flapping, escalation }) => [
          ...(count === 1 ? ['firstRaisedAt'] : []),
          ...(flapping ? [] : ['flapping']),
          ...(escalation ? [] : ['escalation']),
        ]}
        lead={(alarm) => (
          <>
            <Group gap="md">
              <LevelBadge level={alarm.level} />
              <FieldValue resource={alarms} name="active" row={alarm} />
              <FieldValue resource={alarms} name="status" row={alarm} />
            </Group>
            {alarm.lockId && <MediaStrip filter={{ alarmId: alarm.id }} offersLive />}
          </>
        )}
        tail={({ id, affected, ...alarm }) => (
          <>
            {!!affected && (
              <RelatedRows
                resource={alarms}
                title={t('alarms.sections.behind')}
                filter={{ rootId: id }}
                columns={['device', 'raisedAt', 'active']}
                renderers={alarmRenderers}
                empty=""
              />
            )}
            <AlarmDeliveries alarmId={id} isEdges={!!keeperOf(alarm)} />
          </>
        )}
        rowActions={actions.forRow}
        selectionActions={actions.forSelection}
        detailActions={(alarm) => (
          <>
            {actions.forDetails(alarm)}
            {alarm.recordId && (
              <ScreenButton
                screen="records_query"
                label={t('alarms.record')}
                query={{ open: alarm.recordId }}
              />
            )}
          </>
        )}
      />
      {actions.dialog}
    </Stack>
  );
}
