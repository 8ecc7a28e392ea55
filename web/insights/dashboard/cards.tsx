import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { FIGURES } from '../../../server/contract/figures.ts';
import type { Indicator } from '../../../server/contract/indicators.ts';
import type { Resource, Row } from '../../../server/contract/resource.ts';
import { type Alarm, alarms } from '../../../server/contract/resources/alarms.ts';
import { type OpenRecord, openRecords } from '../../../server/contract/resources/open-records.ts';
import { type Site, sites } from '../../../server/contract/resources/sites.ts';
import { type WorkOrder, workOrders } from '../../../server/contract/resources/work-orders.ts';
import type { Filters, SectionName } from '../../../server/contract/statistics.ts';
import { useWords } from '../../i18n.ts';
import { FieldValue } from '../../kit/FieldValue.tsx';
import { formatShare } from '../../kit/format.ts';
import { Loaded } from '../../kit/Loaded.tsx';
import { useRows } from '../../kit/queries.ts';
import { homeOf, ScreenLink } from '../../kit/ScreenLink.tsx';
import { formatMinute } from '../../phone/period.ts';
import { PHONE_HOME } from '../../shell/menu.ts';
import { useCan } from '../../shell/session.ts';
import { OrderStatus } from '../../work/OrderStatus.tsx';
import { formatFigure } from '../format.ts';
import { listOfSum } from '../links.tsx';
import { Card, Nothing } from '../parts/Card.tsx';
import { TrendChart } from '../parts/charts.tsx';
import { FleetBars, onlineOf, PowerBar } from '../parts/Fleet.tsx';
import { AlarmFeed, FeedRow, OpeningFeed } from '../parts/feeds.tsx';
import { useCounts, useStatistics } from '../queries.ts';

export const TREND = { period: '30d' };
const SHOWN = 6;

interface ListProps<Item> {
  title: string;
  resource: Resource;
  filters?: Filters;
  sort?: string;
  span?: number;
  aside?: ReactNode;
  children(items: Item[]): ReactNode;
}

/** The first rows of a list. Absent for a user who may not read it. */
export function ListCard<Item extends Row>({
  title,
  resource,
  filters = {},
  sort,
  span,
  aside,
  children,
}: ListProps<Item>) {
  const { t } = useWords();
  const rows = useRows<Item>(
    resource,
    { ...filters, sort, pageSize: SHOWN, counted: 'false' },
    useCan()(resource.marks.view),
  );
  if (!rows.isEnabled) return null;
  const all = !!rows.data?.total && (
    <ScreenLink {...homeOf(resource.name, filters)}>{t('dashboard.seeAll')}</ScreenLink>
  );
  return (
    <Card title={title} span={span} aside={aside ?? all}>
      <Loaded query={rows}>{({ items }) => children(items)}</Loaded>
    </Card>
  );
}

export function AlarmsCard() {
  const { t } = useWords();
  return (
    <ListCard<Alarm>
      title={t('dashboard.urgentAlarms')}
      resource={alarms}
      filters={FIGURES.attention.alarms.filters}
      sort="-urgency"
      span={7}
    >
      {(items) => <AlarmFeed items={items} />}
    </ListCard>
  );
}

export function OpeningsCard() {
  const { t } = useWords();
  return (
    <ListCard<OpenRecord> title={t('insights.latestOpenings')} resource={openRecords} span={5}>
      {(items) => <OpeningFeed items={items} />}
    </ListCard>
  );
}

export function FavouritesCard() {
  const { t } = useWords();
  const row = (site: Site) => (
    <FeedRow
      key={site.id}
      to={homeOf(sites.name, { open: site.id })}
      title={site.name}
      note={[site.districtName, site.code].filter(Boolean).join(' · ')}
      tail={
        <FieldValue
          resource={sites}
          name={site.power === 'failed' ? 'power' : 'health'}
          row={site}
        />
      }
    />
  );
  return (
    <ListCard<Site>
      title={t('dashboard.favourites')}
      resource={sites}
      filters={{ favourite: 'true' }}
      sort="name"
      span={7}
    >
      {(items) =>
        items.length > 0 ? (
          <div className="feed">{items.map(row)}</div>
        ) : (
          <Nothing>{t('favourites.emptyHint')}</Nothing>
        )
      }
    </ListCard>
  );
}

export function OwnOrdersCard() {
  const { t } = useWords();
  const row = (order: WorkOrder) => (
    <FeedRow
      key={order.id}
      to={homeOf(workOrders.name, { open: order.id })}
      title={order.siteName}
      note={[order.number, order.remark].filter(Boolean).join(' · ')}
      tail={
        <>
          <OrderStatus order={order} />
          {t('dashboard.due', { time: formatMinute(order.endsAt) })}
        </>
      }
    />
  );
  const phone = (
    <Anchor component={Link} href={PHONE_HOME} inherit>
      {t('dashboard.phone')}
    </Anchor>
  );
  return (
    <ListCard<WorkOrder>
      title={t('dashboard.figures.ownOrders')}
      resource={workOrders}
      filters={FIGURES.attention.ownOrders.filters}
      sort="endsAt"
      span={5}
      aside={phone}
    >
      {(items) =>
        items.length > 0 ? (
          <div className="feed">{items.map(row)}</div>
        ) : (
          <Nothing>{t('dashboard.noOrders')}</Nothing>
        )
      }
    </ListCard>
  );
}

export function FleetCard() {
  const { t } = useWords();
  const [fleet, power] = [useCounts('fleet'), useCounts('power').data?.power];
  if (!fleet.isEnabled) return null;
  const { rate } = onlineOf(Object.values(fleet.data ?? {}));
  const online = rate !== null && <span>{t('dashboard.online', { rate: formatShare(rate) })}</span>;
  return (
    <Card title={t('dashboard.fleet')} span={5} aside={online}>
      <Loaded query={fleet}>
        {(counts) =>
          rate === null && !Object.values(counts).some((split) => split?.unknown) ? (
            <Nothing>{t('insights.noDevices')}</Nothing>
          ) : (
            <div className="splits">
              <FleetBars fleet={counts} />
              {power && <PowerBar power={power} />}
            </div>
          )
        }
      </Loaded>
    </Card>
  );
}

export function TrendCard<Name extends SectionName>({
  section,
  indicator,
  span = 4,
}: {
  section: Name;
  indicator: Indicator<Name>;
  span?: number;
}) {
  const { t, say, language } = useWords();
  const query = useStatistics(section, TREND);
  if (!query.isEnabled) return null;
  const { data } = query;
  const total = data && (
    <ScreenLink {...listOfSum(data, indicator)}>
      <strong>{formatFigure(indicator.unit, indicator.value(data.total), language)}</strong>
    </ScreenLink>
  );
  return (
    <Card title={t('dashboard.inMonth', { label: say(indicator.label) })} span={span} aside={total}>
      <Loaded query={query}>
        {(sums) => <TrendChart sums={{ ...sums, previous: null }} indicator={indicator} />}
      </Loaded>
    </Card>
  );
}
