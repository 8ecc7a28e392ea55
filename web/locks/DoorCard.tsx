import { Anchor, Group, Stack, Text } from '@mantine/core';
import { IconBattery3, IconTemperature } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Tone } from '../../server/contract/fields.ts';
import { optionOf } from '../../server/contract/fields.ts';
import { type Lock, locks } from '../../server/contract/resources/locks.ts';
import { useWords } from '../i18n.ts';
import { FieldValue, Status } from '../kit/FieldValue.tsx';
import { isLockedDown, LastSeen, Lockdown, ReportedValue } from './lock-view.tsx';

/** Shown on the card only while something is wrong with them. */
const CONDITIONS = [
  'forced',
  'flood',
  'smoke',
  'box',
  'power',
  'dualPower',
  'builtInPower',
  'temperatureStatus',
  'clockWrong',
  'numbersReused',
] as const;

const MEASURES = [
  ['battery', IconBattery3],
  ['temperature', IconTemperature],
] as const;

const toneOf = (lock: Lock, name: keyof typeof locks.fields) =>
  optionOf(locks.fields[name], lock[name])?.tone;
const isTrouble = (tone: Tone | undefined) => tone === 'bad' || tone === 'warning';

export function DoorCard({
  lock,
  atOneSite,
  action,
  onOpen,
}: {
  lock: Lock;
  /** The site goes without saying, so the door is the title. */
  atOneSite: boolean;
  action: ReactNode;
  onOpen(): void;
}) {
  const { t, say } = useWords();
  const troubles = CONDITIONS.filter((name) => isTrouble(toneOf(lock, name)));
  const tones = (['lockState', 'doorState', ...troubles] as const).map((name) =>
    toneOf(lock, name),
  );
  const worst = tones.includes('bad') ? 'bad' : tones.find(isTrouble);
  const tone = isLockedDown(lock) ? 'bad' : lock.online ? worst : 'neutral';
  const names = atOneSite ? [lock.name, lock.deviceNo] : [lock.siteName, lock.deviceNo, lock.name];
  const [title, ...others] = names.filter(Boolean);
  const heard = lock.lockState !== 'unknown' || lock.doorState !== 'unknown';

  return (
    <Stack
      component="article"
      className="panel door"
      data-tone={tone}
      gap={8}
      aria-label={lock.deviceNo}
    >
      <div>
        <Anchor
          component="button"
          c="inherit"
          fz="sm"
          fw={600}
          ta="left"
          w="100%"
          truncate
          title={title ?? ''}
          onClick={onOpen}
        >
          {title}
        </Anchor>
        <Text size="xs" c="dimmed" truncate>
          {others.join(' · ')}
        </Text>
      </div>
      <Group gap="4px 10px">
        {!lock.online && <FieldValue resource={locks} name="presence" row={lock} />}
        <Lockdown lock={lock} />
        {heard && <ReportedValue lock={lock} name="lockState" />}
        {heard && <ReportedValue lock={lock} name="doorState" />}
        {!heard && lock.presence !== 'unknown' && (
          <Status tone="neutral">{t('status.unknown')}</Status>
        )}
        {troubles.map((name) => (
          <ReportedValue key={name} lock={lock} name={name} />
        ))}
        {Boolean(lock.missingEvents) && (
          <Status tone="warning">{t('status.missing', { count: lock.missingEvents ?? 0 })}</Status>
        )}
      </Group>
      <Group gap={8} mt="auto" wrap="nowrap" justify="space-between" fz="xs" c="dimmed">
        {lock.online ? (
          <Group gap="2px 10px">
            {MEASURES.filter(([name]) => lock[name] !== null).map(([name, Icon]) => (
              <Group key={name} gap={1} wrap="nowrap" title={say(locks.fields[name].label)}>
                <Icon size={14} stroke={1.6} />
                <FieldValue resource={locks} name={name} row={lock} />
              </Group>
            ))}
          </Group>
        ) : (
          <span>
            {lock.lastSeenAt && `${t('status.lastSeen')} `}
            <LastSeen lock={lock} />
          </span>
        )}
        {action}
      </Group>
    </Stack>
  );
}
