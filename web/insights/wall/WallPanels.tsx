import {
  IconBell,
  IconBuildingBroadcastTower,
  IconClockExclamation,
  IconDoor,
  IconLockOpen,
  IconUsers,
} from '@tabler/icons-react';
import { memo } from 'react';
import { LEVELS, type Level } from '../../../server/contract/alarms.ts';
import { FIGURES } from '../../../server/contract/figures.ts';
import { INDICATORS } from '../../../server/contract/indicators.ts';
import { sites } from '../../../server/contract/resources/sites.ts';
import { useWords } from '../../i18n.ts';
import { FieldValue } from '../../kit/FieldValue.tsx';
import { formatShare } from '../../kit/format.ts';
import { homeOf } from '../../kit/ScreenLink.tsx';
import { formatFigure, NO_FIGURE } from '../format.ts';
import { listOfFigure, listOfSum, Opens } from '../links.tsx';
import { Card, Nothing } from '../parts/Card.tsx';
import { HourChart, TrendChart } from '../parts/charts.tsx';
import { FleetBars, onlineOf, PowerBar } from '../parts/Fleet.tsx';
import { AlarmFeed, FeedRow, OpeningFeed } from '../parts/feeds.tsx';
import { Shares } from '../parts/Shares.tsx';
import { Tile } from '../parts/Tile.tsx';
import type { Snapshot } from './snapshot.ts';
import { WallMap } from './WallMap.tsx';

const COUNTED = [
  ['alarms', IconBell, 'bad'],
  ['doorsOpen', IconDoor, 'warning'],
  ['onSite', IconUsers, undefined],
  ['overdueOrders', IconClockExclamation, 'bad'],
] as const;

/** Apart from the page, whose clock draws it again every second. */
export const WallPanels = memo(function Panels({ snapshot }: { snapshot: Snapshot }) {
  const { t } = useWords();
  const { attention, fleet, openings, points } = snapshot;
  if (!attention && !fleet && !openings && !points) return <Nothing>{t('wall.noRights')}</Nothing>;
  return (
    <div className="wall-body">
      <Condition {...snapshot} />
      <div className="wall-column">
        <div className="stats">
          {points && (
            <Tile
              label={t('wall.sites')}
              icon={IconBuildingBroadcastTower}
              value={points.length}
              to={homeOf(sites.name, {})}
            />
          )}
          {openings && (
            <Tile
              label={t('wall.openingsToday')}
              icon={IconLockOpen}
              value={openings.total.openings}
              to={listOfSum(openings, INDICATORS.openings.openings)}
            />
          )}
          {COUNTED.map(
            ([name, icon, tone]) =>
              attention?.[name] !== undefined && (
                <Tile
                  key={name}
                  label={t(`dashboard.figures.${name}`)}
                  icon={icon}
                  tone={tone}
                  value={attention[name]}
                  to={listOfFigure(FIGURES.attention[name])}
                />
              ),
          )}
        </div>
        {points && <WallMap points={points} />}
        {openings && (
          <div className="card-row wall-openings">
            <Card title={t('wall.byHour')} span={7}>
              <HourChart sums={openings} />
            </Card>
            <Card title={t('wall.byMethod')} span={4}>
              <Shares sums={openings} by="method" indicator={INDICATORS.openings.openings} />
            </Card>
          </div>
        )}
      </div>
      <Events {...snapshot} />
    </div>
  );
});

function Condition({ fleet, power, withoutMains, availability }: Snapshot) {
  const { t, say, language } = useWords();
  const { rate, expected, offline } = onlineOf(Object.values(fleet ?? {}));
  const uptime = INDICATORS.availability.availability;
  return (
    <div className="wall-column">
      {fleet && (
        <Card title={t('wall.onlineRate')}>
          <div className="wall-rate">
            <svg viewBox="0 0 100 100" aria-hidden>
              <circle cx="50" cy="50" r="44" />
              <circle cx="50" cy="50" r="44" pathLength={1} strokeDasharray={`${rate ?? 0} 1`} />
            </svg>
            <p>
              <strong>{rate === null ? NO_FIGURE : formatShare(rate)}</strong>
              {t('wall.inTouch', {
                online: (expected - offline).toLocaleString(language),
                expected: expected.toLocaleString(language),
              })}
            </p>
          </div>
          <div className="splits">
            <FleetBars fleet={fleet} />
          </div>
        </Card>
      )}
      {power && Object.keys(power).length > 0 && (
        <Card title={t('wall.power')}>
          <PowerBar power={power} />
          <div className="feed">
            {withoutMains?.map((site) => (
              <FeedRow
                key={site.id}
                to={homeOf(sites.name, { open: site.id })}
                title={site.name}
                tail={<FieldValue resource={sites} name="power" row={site} />}
              />
            ))}
          </div>
        </Card>
      )}
      {availability && (
        <Card
          className="wall-grows"
          title={t('dashboard.inMonth', { label: say(uptime.label) })}
          aside={
            <Opens to={listOfSum(availability, uptime)}>
              <strong>{formatFigure('share', uptime.value(availability.total), language)}</strong>
            </Opens>
          }
        >
          <TrendChart sums={availability} indicator={uptime} />
        </Card>
      )}
    </div>
  );
}

function Events({ attention, alarmFeed, openingFeed }: Snapshot) {
  const { t, say } = useWords();
  const unshown = (attention?.alarms ?? 0) - (alarmFeed?.length ?? 0);
  return (
    <div className="wall-column">
      {alarmFeed && (
        <Card
          className="wall-grows"
          title={t('wall.alarmFeed')}
          aside={
            unshown > 0 && (
              <Opens to={listOfFigure(FIGURES.attention.alarms)}>
                {t('insights.more', { count: unshown })}
              </Opens>
            )
          }
        >
          <div className="wall-levels">
            {(Object.keys(LEVELS) as Level[]).map((level) => (
              <Opens key={level} to={listOfFigure(FIGURES.attention.alarmLevels, level)}>
                <strong
                  data-tone={attention?.alarmLevels?.[level] ? LEVELS[level].tone : 'neutral'}
                >
                  {attention?.alarmLevels?.[level] ?? 0}
                </strong>
                {say(LEVELS[level].label)}
              </Opens>
            ))}
          </div>
          <AlarmFeed items={alarmFeed} />
        </Card>
      )}
      {openingFeed && (
        <Card title={t('insights.latestOpenings')}>
          <OpeningFeed items={openingFeed} />
        </Card>
      )}
    </div>
  );
}
