import { Text } from '@mantine/core';
import { optionOf } from '../../server/contract/fields.ts';
import { type Alarm, alarms } from '../../server/contract/resources/alarms.ts';
import { useWords } from '../i18n.ts';
import { FieldValue, NoValue, type Renderers } from '../kit/FieldValue.tsx';
import { keeperOf } from '../kit/keepers.tsx';
import { ScreenLink } from '../kit/ScreenLink.tsx';
import { LevelBadge } from './LevelBadge.tsx';

const valueText = ({ value, unit }: Alarm) =>
  value === null ? null : `${value} ${unit ?? ''}`.trim();

/** Its name, and under that whatever else an operator must know at a glance. */
function Title({ alarm }: { alarm: Alarm }) {
  const { t, say } = useWords();
  const { title, detail, affected, flapping, escalation, status } = alarm;
  const quiet = optionOf(alarms.fields.quiet, alarm.quiet);
  const remarks = [
    detail !== title && detail,
    valueText(alarm),
    !!affected && t('alarms.behind', { count: affected }),
    flapping && say(alarms.fields.flapping.label),
    !!escalation && status === 'pending' && t('alarms.escalated', { count: escalation }),
    quiet && say(quiet.label),
    alarm.processed && status !== 'lifted' && say(alarms.fields.processed.yes.label),
  ].filter(Boolean);
  return (
    <span className="alarm-title" title={[title, ...remarks].join(' · ')}>
      <Text span inherit fw={status === 'pending' ? 600 : undefined}>
        {title}
      </Text>
      {remarks.length > 0 && (
        <Text span size="xs" c="dimmed">
          {remarks.join(' · ')}
        </Text>
      )}
    </span>
  );
}

export const alarmRenderers: Renderers<Alarm> = {
  level: ({ level }) => <LevelBadge level={level} />,
  title: (alarm) => <Title alarm={alarm} />,
  value: (alarm) => valueText(alarm) ?? <NoValue />,
  device(alarm) {
    if (alarm.deviceKind === 'edge')
      return (
        <ScreenLink screen="central_sync" query={{ open: String(alarm.deviceId) }}>
          <FieldValue resource={alarms} name="device" row={alarm} />
        </ScreenLink>
      );
    if (alarm.deviceKind === 'appliance' && !keeperOf(alarm))
      return (
        <ScreenLink screen="system_health">
          <FieldValue resource={alarms} name="device" row={alarm} />
        </ScreenLink>
      );
    const name = (['lockId', 'gatewayId', 'controllerId', 'cameraId'] as const).find(
      (link) => alarm[link],
    );
    return <FieldValue resource={alarms} name={name ?? 'device'} row={alarm} />;
  },
};
