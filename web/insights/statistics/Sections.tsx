import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { DIMENSIONS, INDICATORS, type Indicator } from '../../../server/contract/indicators.ts';
import {
  type Filters,
  SECTIONS,
  type SectionName,
  type Statistics,
} from '../../../server/contract/statistics.ts';
import { useWords } from '../../i18n.ts';
import { Loaded } from '../../kit/Loaded.tsx';
import { Card } from '../parts/Card.tsx';
import { HourChart, TrendChart } from '../parts/charts.tsx';
import { Shares } from '../parts/Shares.tsx';
import { IndicatorTile } from '../parts/Tile.tsx';
import { useStatistics } from '../queries.ts';

interface Of<Name extends SectionName> {
  sums: Statistics<Name>;
  indicator: Indicator<Name>;
}

/** Nothing for a single day, which has no trend. */
function Trend<Name extends SectionName>({
  sums,
  indicator,
  span = 8,
}: Of<Name> & { span?: number }) {
  const { t, say } = useWords();
  if (sums.days.length < 2) return null;
  const key = (
    <span className="plot-key">
      <i /> {t('statistics.thisPeriod')} <i className="earlier" /> {t('statistics.periodBefore')}
    </span>
  );
  return (
    <Card
      title={t('statistics.trend', { label: say(indicator.label) })}
      span={span}
      aside={span > 4 && key}
      className="tall"
    >
      <TrendChart sums={sums} indicator={indicator} />
    </Card>
  );
}

function By<Name extends SectionName>({
  by,
  title,
  ...of
}: Of<Name> & { by: string; title?: string }) {
  const { t, say, language } = useWords();
  const dimension = DIMENSIONS[by]?.[language].toLowerCase();
  return (
    <Card
      title={title ?? t('statistics.by', { label: say(of.indicator.label), dimension })}
      span={4}
      aside={of.indicator.unit === 'share' && <span>{t('statistics.barIsLoss')}</span>}
    >
      <Shares by={by} {...of} />
    </Card>
  );
}

interface SectionProps<Name extends SectionName> {
  name: Name;
  query: UseQueryResult<Statistics<Name>>;
  /** Those that are not among the headlines. */
  figures?: Indicator<Name>[];
  children(sums: Statistics<Name>): ReactNode;
}

function Section<Name extends SectionName>({
  name,
  query,
  figures = [],
  children,
}: SectionProps<Name>) {
  const { t, say } = useWords();
  if (!query.isEnabled) return null;
  const title = say(SECTIONS[name].title);
  return (
    <section className="figures" aria-label={title} aria-busy={query.isPlaceholderData}>
      <header>
        <h2>{title}</h2>
        <p>{t(`statistics.about.${name}`)}</p>
        <div className="figures-more">
          {figures.map((indicator) => (
            <IndicatorTile key={indicator.behind} indicator={indicator} sums={query.data} />
          ))}
        </div>
      </header>
      <Loaded query={query} height={240}>
        {children}
      </Loaded>
    </section>
  );
}

export function Sections({ question }: { question: Filters }) {
  const { t } = useWords();
  const openings = useStatistics('openings', question);
  const availability = useStatistics('availability', question);
  const alarms = useStatistics('alarms', question);
  const orders = useStatistics('orders', question);
  const energy = useStatistics('energy', question);
  const {
    openings: opened,
    availability: up,
    alarms: raised,
    orders: ordered,
    energy: used,
  } = INDICATORS;
  const { orders: made = 0, completed = 0, cancelled = 0 } = orders.data?.total ?? {};
  const stillOpen = made - completed - cancelled;
  const headline = <Name extends SectionName>(
    query: UseQueryResult<Statistics<Name>>,
    indicator: Indicator<Name>,
    label?: string,
  ) => query.isEnabled && <IndicatorTile indicator={indicator} sums={query.data} label={label} />;

  return (
    <>
      <div className="stats headlines" aria-busy={energy.isPlaceholderData}>
        {headline(openings, opened.openings)}
        {headline(availability, up.availability)}
        {headline(alarms, raised.alarms)}
        {headline(alarms, raised.timeToAcknowledge, t('statistics.toAcknowledge'))}
        {headline(alarms, raised.timeToRepair, t('statistics.toRepair'))}
        {orders.isEnabled && (
          // Orders that are still open would make any comparison a fall.
          <IndicatorTile
            indicator={ordered.completion}
            sums={orders.data}
            note={stillOpen > 0 ? t('statistics.stillOpen', { count: stillOpen }) : undefined}
          />
        )}
        {headline(energy, used.energy)}
      </div>
      <Section name="openings" query={openings} figures={[opened.illegal]}>
        {(sums) => (
          <>
            <div className="card-row">
              <Trend sums={sums} indicator={opened.openings} />
              <By sums={sums} indicator={opened.openings} by="method" />
            </div>
            <div className="card-row">
              <Card title={t('statistics.byHour')} span={4} className="tall">
                <HourChart sums={sums} />
              </Card>
              <By sums={sums} indicator={opened.openings} by="district" />
              <By
                sums={sums}
                indicator={opened.openings}
                by="site"
                title={t('statistics.top.openings')}
              />
            </div>
          </>
        )}
      </Section>
      <Section name="availability" query={availability} figures={[up.outages, up.downtime]}>
        {(sums) => (
          <>
            <div className="card-row">
              <Trend sums={sums} indicator={up.availability} />
              <By
                sums={sums}
                indicator={up.availability}
                by="district"
                title={t('statistics.top.districts')}
              />
            </div>
            <div className="card-row">
              <Trend sums={sums} indicator={up.outages} span={4} />
              <By sums={sums} indicator={up.downtime} by="cause" />
              <By
                sums={sums}
                indicator={up.downtime}
                by="site"
                title={t('statistics.top.availability')}
              />
            </div>
          </>
        )}
      </Section>
      <Section name="alarms" query={alarms}>
        {(sums) => (
          <>
            <div className="card-row">
              <Trend sums={sums} indicator={raised.alarms} />
              <By sums={sums} indicator={raised.alarms} by="type" />
            </div>
            <div className="card-row">
              <By sums={sums} indicator={raised.alarms} by="level" />
              <By sums={sums} indicator={raised.timeToAcknowledge} by="level" />
              <By sums={sums} indicator={raised.timeToRepair} by="level" />
            </div>
          </>
        )}
      </Section>
      <Section
        name="orders"
        query={orders}
        figures={[ordered.orders, ordered.late, ordered.timeToComplete]}
      >
        {(sums) => (
          <div className="card-row">
            <By sums={sums} indicator={ordered.orders} by="status" />
            <By sums={sums} indicator={ordered.orders} by="type" />
            <By sums={sums} indicator={ordered.timeToComplete} by="type" />
          </div>
        )}
      </Section>
      <Section name="energy" query={energy}>
        {(sums) => (
          <div className="card-row">
            <Trend sums={sums} indicator={used.energy} />
            <By sums={sums} indicator={used.energy} by="site" title={t('statistics.top.energy')} />
          </div>
        )}
      </Section>
    </>
  );
}
