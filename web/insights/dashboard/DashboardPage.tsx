import { Button, Stack } from '@mantine/core';
import { IconBuildingBroadcastTower } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import type { Dashboard } from '../../../server/contract/figures.ts';
import { INDICATORS } from '../../../server/contract/indicators.ts';
import { api } from '../../api/index.ts';
import { COUNTS } from '../../api/refresh.ts';
import { useWords } from '../../i18n.ts';
import { Loaded } from '../../kit/Loaded.tsx';
import { Placeholder } from '../../kit/Placeholder.tsx';
import { PHONE_HOME } from '../../shell/menu.ts';
import { useCan } from '../../shell/session.ts';
import { Attention } from './Attention.tsx';
import {
  AlarmsCard,
  FavouritesCard,
  FleetCard,
  OpeningsCard,
  OwnOrdersCard,
  TrendCard,
} from './cards.tsx';
import { SetupChecklist } from './SetupChecklist.tsx';

const TRENDS = (
  <>
    <TrendCard section="openings" indicator={INDICATORS.openings.openings} />
    <TrendCard section="alarms" indicator={INDICATORS.alarms.alarms} />
    <TrendCard section="availability" indicator={INDICATORS.availability.availability} />
  </>
);

/** Rows of cards. A card that its reader may not see is absent, and the rest of its row widens. */
const BOARDS = {
  operator: (
    <>
      <div className="card-row">
        <AlarmsCard />
        <FleetCard />
      </div>
      <div className="card-row">{TRENDS}</div>
      <div className="card-row">
        <FavouritesCard />
        <OpeningsCard />
      </div>
    </>
  ),
  technician: (
    <>
      <div className="card-row">
        <OwnOrdersCard />
        <AlarmsCard />
      </div>
      <div className="card-row">
        <FavouritesCard />
        <FleetCard />
      </div>
    </>
  ),
  customer: (
    <>
      <div className="card-row">{TRENDS}</div>
      <div className="card-row">
        <OpeningsCard />
        <AlarmsCard />
      </div>
      <div className="card-row">
        <FavouritesCard />
        <FleetCard />
      </div>
    </>
  ),
};

export default function DashboardPage() {
  const { t } = useWords();
  const opensDoors = useCan()('doors:open');
  const dashboard = useQuery({
    queryKey: [COUNTS, 'dashboard'],
    queryFn: ({ signal }) => api.call<Dashboard>('/dashboard', { signal, inline: true }),
  });
  return (
    <Loaded query={dashboard} height={320}>
      {({ suits, hasSites, setup }) => {
        const setsUp = 'site' in setup;
        // A technician may have orders at sites beyond their scope.
        const hasBoard = hasSites || suits === 'technician';
        return (
          <Stack gap="sm">
            {opensDoors && (
              <Button component={Link} href={PHONE_HOME} hiddenFrom="sm" size="md">
                {t('dashboard.scan')}
              </Button>
            )}
            {setsUp && <SetupChecklist steps={setup} canHide={hasSites} />}
            {!setsUp && !hasBoard && (
              <div className="panel">
                <Placeholder
                  icon={IconBuildingBroadcastTower}
                  title={t('dashboard.noSites')}
                  text={t('dashboard.noSitesHint')}
                />
              </div>
            )}
            {hasBoard && <Attention suits={suits} />}
            {hasBoard && BOARDS[suits]}
          </Stack>
        );
      }}
    </Loaded>
  );
}
