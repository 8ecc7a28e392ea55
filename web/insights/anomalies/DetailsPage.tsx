import { Stack } from '@mantine/core';
import { shallowEqual } from '@mantine/hooks';
import { alarms } from '../../../server/contract/resources/alarms.ts';
import { AlarmList } from '../../alarms/AlarmList.tsx';
import { useWords } from '../../i18n.ts';
import { Count } from '../../kit/Count.tsx';
import { useListState } from '../../kit/list-state.ts';
import { ScreenTabs } from '../../kit/ScreenTabs.tsx';
import { useCan } from '../../shell/session.ts';
import { FindingList } from './FindingList.tsx';
import { useStatuses } from './statuses.ts';

export default function DetailsPage() {
  const { t } = useWords();
  const found = { name: 'findings', label: t('anomalies.findings'), content: <FindingList /> };
  const raised = { name: 'alarms', label: t('anomalies.alarms'), content: <AlarmsByStatus /> };
  return (
    <ScreenTabs
      shared={['siteId', 'districtId']}
      tabs={useCan()('alarms:view') ? [raised, found] : [found]}
    />
  );
}

function AlarmsByStatus() {
  const { t, say } = useWords();
  const list = useListState(alarms);
  const noFilters = Object.fromEntries(Object.keys(list.filters).map((name) => [name, null]));
  return (
    <Stack gap="sm">
      <div className="counts">
        {useStatuses().map(({ status, label, tone, count, filters }) => (
          <Count
            key={status}
            label={status === 'lifted' ? t('dashboard.inMonth', { label: say(label) }) : say(label)}
            value={count}
            tone={tone}
            pressed={shallowEqual(filters, list.filters)}
            onClick={() => list.change({ ...noFilters, ...filters })}
          />
        ))}
      </div>
      <AlarmList view="all" />
    </Stack>
  );
}
