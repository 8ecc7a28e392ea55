import { UnstyledButton } from '@mantine/core';
import {
  IconBell,
  IconChecklist,
  IconClockExclamation,
  IconDoor,
  IconRadar2,
  IconRubberStamp,
  IconUsers,
} from '@tabler/icons-react';
import { type Counts, type Dashboard, FIGURES } from '../../../server/contract/figures.ts';
import { INDICATORS } from '../../../server/contract/indicators.ts';
import { useWords } from '../../i18n.ts';
import { Loaded } from '../../kit/Loaded.tsx';
import { MenuButton } from '../../kit/MenuButton.tsx';
import { listOfFigure, useAddress } from '../links.tsx';
import { IndicatorTile, Tile, TileFace } from '../parts/Tile.tsx';
import { useCounts, useStatistics } from '../queries.ts';
import { TREND } from './cards.tsx';

const APPROVALS = [
  'unlocksToApprove',
  'applications',
  'ordersToApprove',
  'ordersToConfirm',
  'reports',
  'registrations',
] as const;

const { attention } = FIGURES;

/** What needs this user now. */
export function Attention({ suits }: Pick<Dashboard, 'suits'>) {
  const { t } = useWords();
  const query = useCounts('attention');
  if (!query.isEnabled) return null;
  const tiles = (counts: Counts<'attention'>) => {
    const { alarms, pendingAlarms = 0, alarmLevels, overstaying } = counts;
    const tile = (
      name: 'ownOrders' | 'overdueOrders' | 'doorsOpen' | 'onSite' | 'findings',
      look: Pick<Parameters<typeof Tile>[0], 'icon' | 'tone' | 'children'>,
    ) =>
      counts[name] !== undefined && (
        <Tile
          label={t(`dashboard.figures.${name}`)}
          value={counts[name]}
          to={listOfFigure(attention[name])}
          {...look}
        />
      );
    return (
      <section className="stats" aria-label={t('dashboard.attention')}>
        {suits === 'technician' && tile('ownOrders', { icon: IconChecklist })}
        {alarms !== undefined && (
          <Tile
            label={t('dashboard.figures.alarms')}
            icon={IconBell}
            tone="bad"
            value={alarms}
            to={listOfFigure(attention.alarms)}
          >
            {alarms > 0 &&
              t('dashboard.alarmsNote', {
                pending: pendingAlarms,
                critical: alarmLevels?.critical ?? 0,
              })}
          </Tile>
        )}
        <Approvals counts={counts} />
        {tile('overdueOrders', { icon: IconClockExclamation, tone: 'bad' })}
        {tile('doorsOpen', { icon: IconDoor, tone: 'warning' })}
        {tile('onSite', {
          icon: IconUsers,
          children: !!overstaying && (
            <span data-tone="bad">{t('dashboard.overstaying', { count: overstaying })}</span>
          ),
        })}
        {tile('findings', { icon: IconRadar2, tone: 'warning' })}
        {suits === 'customer' && <Service />}
      </section>
    );
  };
  return (
    <Loaded query={query} height={104}>
      {tiles}
    </Loaded>
  );
}

/** They are in several lists, so it opens a menu of those. */
function Approvals({ counts }: { counts: Counts<'attention'> }) {
  const { t } = useWords();
  const addressOf = useAddress();
  const kinds = APPROVALS.filter((name) => counts[name] !== undefined);
  if (kinds.length === 0) return null;
  const waiting = kinds.filter((name) => counts[name]);
  const entries = kinds.map((name) => ({
    label: t(`dashboard.figures.${name}`),
    aside: <strong>{counts[name]}</strong>,
    action: addressOf(listOfFigure(attention[name])),
  }));
  return (
    <MenuButton label={t('dashboard.figures.approvals')} align="start" entries={entries}>
      {(opener) => (
        <UnstyledButton {...opener} className="panel stat">
          <TileFace
            label={t('dashboard.figures.approvals')}
            icon={IconRubberStamp}
            tone="warning"
            value={waiting.reduce((sum, name) => sum + (counts[name] ?? 0), 0)}
          >
            {waiting.length > 0 && t('dashboard.yoursToDecide')}
          </TileFace>
        </UnstyledButton>
      )}
    </MenuButton>
  );
}

function Service() {
  const { t, say } = useWords();
  const [availability, alarms] = [
    useStatistics('availability', TREND),
    useStatistics('alarms', TREND),
  ];
  const [uptime, repair] = [INDICATORS.availability.availability, INDICATORS.alarms.timeToRepair];
  const label = (words: string) => t('dashboard.inMonth', { label: words });
  return (
    <>
      {availability.isEnabled && (
        <IndicatorTile
          indicator={uptime}
          sums={availability.data}
          label={label(say(uptime.label))}
        />
      )}
      {alarms.isEnabled && (
        <IndicatorTile indicator={repair} sums={alarms.data} label={label(say(repair.label))} />
      )}
    </>
  );
}
