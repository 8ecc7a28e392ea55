import { Stack } from '@mantine/core';
import {
  type Icon,
  IconActivity,
  IconBattery1,
  IconClipboardOff,
  IconClockX,
  IconListNumbers,
  IconMoonStars,
  IconRoute,
} from '@tabler/icons-react';
import { FIGURES } from '../../../server/contract/figures.ts';
import { INDICATORS } from '../../../server/contract/indicators.ts';
import {
  type Finding,
  findings,
  RULES,
  type Rule,
} from '../../../server/contract/resources/findings.ts';
import { useWords } from '../../i18n.ts';
import { Age } from '../../kit/Age.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { homeOf, ScreenButton } from '../../kit/ScreenLink.tsx';
import { useCan } from '../../shell/session.ts';
import { ListCard, TREND, TrendCard } from '../dashboard/cards.tsx';
import { formatFigure } from '../format.ts';
import { listOfFigure } from '../links.tsx';
import { Card, Nothing } from '../parts/Card.tsx';
import { FeedRow } from '../parts/feeds.tsx';
import { Shares } from '../parts/Shares.tsx';
import { Tile } from '../parts/Tile.tsx';
import { useCounts, useStatistics } from '../queries.ts';
import { useStatuses } from './statuses.ts';

const ICONS: Record<Rule, Icon> = {
  'no-order': IconClipboardOff,
  'unusual-hour': IconMoonStars,
  travel: IconRoute,
  gap: IconListNumbers,
  clock: IconClockX,
  flapping: IconActivity,
  battery: IconBattery1,
};

export default function AnomaliesPage() {
  const { t } = useWords();
  const seesAlarms = useCan()('alarms:view');
  return (
    <Stack gap="sm">
      {seesAlarms && <Statuses />}
      <section className="figures" aria-label={t('anomalies.findings')}>
        <header>
          <h2>{t('anomalies.findings')}</h2>
          <p>{t('anomalies.findingsHint')}</p>
        </header>
        <div className="card-row">
          <Rules />
          <LatestFindings />
        </div>
      </section>
      {seesAlarms && <AlarmPatterns />}
    </Stack>
  );
}

function Statuses() {
  const { t, say } = useWords();
  const mayTransfer = useCan()('work-orders:create');
  return (
    <section className="figures" aria-label={t('anomalies.statuses')}>
      <header>
        <h2>{t('anomalies.statuses')}</h2>
        <p />
        {mayTransfer && (
          <ScreenButton
            screen="Alarm_center_details"
            label={t('anomalies.transfer')}
            query={{ tab: 'alarms', status: 'pending' }}
          />
        )}
      </header>
      <div className="stats stages">
        {useStatuses().map(({ status, label, tone, count, filters }) => (
          <Tile
            key={status}
            label={say(label)}
            tone={tone}
            value={count}
            to={{ screen: 'Alarm_center_details', query: { tab: 'alarms', ...filters } }}
          >
            {t(`anomalies.about.${status}`)}
          </Tile>
        ))}
      </div>
    </section>
  );
}

function RuleIcon({ rule, isLit }: { rule: Rule; isLit: boolean }) {
  const Drawn = ICONS[rule];
  return (
    <span className="rule-icon" data-tone={isLit ? 'warning' : 'neutral'}>
      <Drawn size={18} stroke={1.7} />
    </span>
  );
}

function Rules() {
  const { t, say, language } = useWords();
  const query = useCounts('anomalies');
  return (
    <Card title={t('anomalies.toCheck')} span={5}>
      <Loaded query={query}>
        {({ rules }) => (
          <div className="feed">
            {(Object.keys(RULES) as Rule[]).map((rule) => (
              <FeedRow
                key={rule}
                to={listOfFigure(FIGURES.anomalies.rules, rule)}
                lead={<RuleIcon rule={rule} isLit={!!rules?.[rule]} />}
                title={say(RULES[rule])}
                note={t(`anomalies.rules.${rule}`)}
                tail={
                  <b className="rule-count" data-tone={rules?.[rule] ? 'warning' : 'neutral'}>
                    {formatFigure('count', rules?.[rule] ?? 0, language)}
                  </b>
                }
              />
            ))}
          </div>
        )}
      </Loaded>
    </Card>
  );
}

function LatestFindings() {
  const { t } = useWords();
  const { filters } = FIGURES.anomalies.rules;
  const row = ({ id, title, siteName, device, evidence, at }: Finding) => (
    <FeedRow
      key={id}
      to={homeOf(findings.name, { ...filters, open: id })}
      title={`${title} · ${siteName} · ${device}`}
      note={evidence}
      tail={<Age at={String(at)} />}
    />
  );
  return (
    <ListCard<Finding> title={t('anomalies.latest')} resource={findings} filters={filters} span={7}>
      {(items) =>
        items.length > 0 ? (
          <div className="feed wraps">{items.map(row)}</div>
        ) : (
          <Nothing>{t('anomalies.none')}</Nothing>
        )
      }
    </ListCard>
  );
}

function AlarmPatterns() {
  const { t } = useWords();
  const month = useStatistics('alarms', TREND);
  const indicator = INDICATORS.alarms.alarms;
  return (
    <div className="card-row">
      <TrendCard section="alarms" indicator={indicator} />
      {(['type', 'site'] as const).map((by) => (
        <Card key={by} title={t(`anomalies.most.${by}`)} span={4}>
          <Loaded query={month}>
            {(sums) => <Shares sums={sums} by={by} indicator={indicator} most={6} />}
          </Loaded>
        </Card>
      ))}
    </div>
  );
}
