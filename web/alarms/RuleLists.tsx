import { Select } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { Level } from '../../server/contract/alarms.ts';
import type { Row } from '../../server/contract/resource.ts';
import {
  type AlarmRule,
  alarmRules,
  alarmTypes,
  type RulePoint,
} from '../../server/contract/resources/alarm-rules.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { NoValue } from '../kit/FieldValue.tsx';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { LevelBadge } from './LevelBadge.tsx';

const level = (row: Row) => <LevelBadge level={row.level as Level} />;

export function TypeList() {
  const { t } = useWords();
  const minutes = ({ escalateMin }: Row) =>
    escalateMin ? t('alarmTypes.minutes', { minutes: escalateMin }) : <NoValue />;
  return (
    <ResourceScreen
      resource={alarmTypes}
      searchHint={t('alarmTypes.search')}
      empty={{ title: t('alarms.empty.all'), text: '' }}
      renderers={{ level, escalateMin: minutes }}
      form={{ foot: (_values, row) => row?.id === 'threshold' && t('alarmTypes.ofRules') }}
    />
  );
}

export function RuleList() {
  const { t, say } = useWords();
  const { data: points = [] } = useQuery({
    queryKey: ['profiles', 'rule-points'],
    queryFn: async ({ signal }) =>
      (await api.call<{ items: RulePoint[] }>('/alarm-rules/points', { signal, inline: true }))
        .items,
  });
  const pointOf = (rule: AlarmRule) => points.find(({ point }) => point === rule.point);
  const withUnit = (name: 'limit' | 'hysteresis') => (rule: AlarmRule) =>
    `${rule[name]} ${pointOf(rule)?.unit ?? ''}`.trim();
  return (
    <ResourceScreen<AlarmRule>
      resource={alarmRules}
      searchHint={t('alarmRules.search')}
      empty={{ title: t('alarmRules.empty'), text: t('alarmRules.emptyHint') }}
      renderers={{
        level,
        point: (rule) => pointOf(rule)?.label ?? rule.point,
        limit: withUnit('limit'),
        hysteresis: withUnit('hysteresis'),
      }}
      form={{
        own: {
          point: (form) => (
            <Select
              label={say(alarmRules.fields.point.label)}
              withAsterisk
              searchable
              data={points.map(({ point, label, unit }) => ({
                value: point,
                label: unit ? `${label} (${unit})` : label,
              }))}
              {...form.getInputProps('point')}
              value={String(form.values.point ?? '') || null}
              onChange={(point) => form.setFieldValue('point', point ?? '')}
            />
          ),
        },
      }}
    />
  );
}
