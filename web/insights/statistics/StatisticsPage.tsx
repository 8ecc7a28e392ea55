import { Stack } from '@mantine/core';
import { useSearchParams } from 'wouter';
import { energyDays } from '../../../server/contract/resources/energy.ts';
import { periodFields } from '../../../server/contract/statistics.ts';
import { useWords } from '../../i18n.ts';
import { ResourceScreen } from '../../kit/ResourceScreen.tsx';
import { ScreenTabs } from '../../kit/ScreenTabs.tsx';
import { useStatistics } from '../queries.ts';
import { Sections } from './Sections.tsx';
import { Toolbar } from './Toolbar.tsx';

export default function StatisticsPage() {
  const { t } = useWords();
  const energy = (
    <ResourceScreen
      resource={energyDays}
      searchHint={t('statistics.energy.search')}
      empty={{ title: t('statistics.energy.empty'), text: t('statistics.energy.emptyHint') }}
    />
  );
  return (
    <ScreenTabs
      shared={['siteId', 'districtId', 'customerId']}
      tabs={[
        { name: 'figures', label: t('statistics.tabs.figures'), content: <Figures /> },
        { name: 'energy', label: t('statistics.tabs.energy'), content: energy },
      ]}
    />
  );
}

function Figures() {
  const [search] = useSearchParams();
  const question = Object.fromEntries(
    [...search].filter(([name, value]) => value && Object.hasOwn(periodFields, name)),
  );
  // Everyone who is here may read this section, and it says which days are meant.
  const { data, error } = useStatistics('energy', question);
  return (
    <Stack gap="sm">
      <Toolbar question={question} sums={data} error={error} />
      {(data || !error) && <Sections question={question} />}
    </Stack>
  );
}
