import {
  IconBattery1,
  IconBattery4,
  IconClock,
  IconClockPlus,
  IconDeviceMobile,
  IconDoor,
  IconDoorExit,
  IconHammer,
  IconKey,
  IconLockExclamation,
  IconStack2,
} from '@tabler/icons-react';
import { useState } from 'react';
import type { Answer } from '../../world/world.ts';
import type { DoorView } from '../views.ts';
import type { Perform } from './live.ts';
import { Button, LinkStatus, Status } from './parts.tsx';
import { useWords } from './words.ts';

const DRAINED = 5;
const LOW = 20;
const SKEWS_MIN = [10, 120, 2880, -10, -120, -2880];
const BOLT_TONES = { locked: 'good', unlocked: 'warning', jammed: 'bad' };

function signedSpan(seconds: number, language: string) {
  const units = [
    ['day', 86_400],
    ['hour', 3600],
    ['minute', 60],
  ] as const;
  // A little short of a unit is the time that a message took.
  const [unit, size] = units.find(([, length]) => Math.abs(seconds) >= 0.99 * length) ?? [
    'second',
    1,
  ];
  const options = { style: 'unit', unit, signDisplay: 'always', maximumFractionDigits: 1 } as const;
  return new Intl.NumberFormat(language, options).format(seconds / size);
}

interface Props {
  door: DoorView;
  keyNo?: string;
  hasPhone: boolean;
  perform: Perform;
}

export function DoorCard({ door: view, keyNo, hasPhone, perform }: Props) {
  const { t, term, language } = useWords();
  const [answer, setAnswer] = useState<Answer & { key: string }>();
  const { deviceNo: door, name, bolt, isOpen, isForced, battery, skewS, backlog } = view;
  const isLow = battery < LOW;
  const move = isOpen ? 'close-door' : bolt === 'unlocked' ? 'open-door' : 'force-door';
  const jam = view.isObstructed ? 'free-bolt' : 'jam-bolt';
  const present = async (key: string) => {
    const given = await perform({ do: 'present-key', door, key });
    setAnswer(given && { ...given, key });
  };
  const clock =
    skewS === null ? t('door.noTime') : skewS ? signedSpan(skewS, language) : t('door.onTime');
  return (
    <article
      className="card"
      aria-label={door}
      data-trouble={isForced || bolt === 'jammed' || undefined}
    >
      <div className="title">
        <h3 className="clipped">{name ?? door}</h3>
        <LinkStatus link={view.link} />
      </div>
      <p className="dimmed">
        {[door, view.gatewayNo && t('door.through', { gateway: view.gatewayNo })]
          .filter(Boolean)
          .join(' · ')}
      </p>
      <div className="statuses">
        <Status tone={BOLT_TONES[bolt]}>{t(`bolt.${bolt}`)}</Status>
        <Status tone={isForced ? 'bad' : isOpen ? 'warning' : 'good'}>
          {t(isForced ? 'trouble.forced' : isOpen ? 'trouble.open' : 'door.closed')}
        </Status>
        {view.isLockedDown && <Status tone="bad">{t('door.lockedDown')}</Status>}
        {view.alarms.map((alarm) => (
          <Status key={alarm} tone="bad">
            {term('about', alarm)}
          </Status>
        ))}
      </div>
      <div className="facts">
        <span title={t('door.battery')}>
          {isLow ? <IconBattery1 size={15} /> : <IconBattery4 size={15} />}
          {battery}%
        </span>
        <span title={t('door.clock')} data-tone={skewS === 0 ? undefined : 'warning'}>
          <IconClock size={15} />
          {clock}
        </span>
        {backlog > 0 && (
          <span>
            <IconStack2 size={15} />
            {t('waiting', { count: backlog })}
          </span>
        )}
      </div>
      {view.fault && (
        <p className="note" data-tone="bad">
          {view.fault}
        </p>
      )}
      <p className="note" role="status" data-tone={answer?.allowed ? 'good' : 'bad'}>
        {answer &&
          t(answer.allowed ? 'door.accepted' : 'door.refused', {
            key: answer.key,
            reason: term('about', answer.reason),
          })}
      </p>
      <div className="buttons pairs">
        <Button
          icon={IconKey}
          look="main"
          disabled={!keyNo}
          title={keyNo ?? t('key.none')}
          onClick={() => keyNo && present(keyNo)}
        >
          {t('do.present-key')}
        </Button>
        <Button
          icon={move === 'force-door' ? IconHammer : IconDoor}
          look={isForced ? 'undo' : undefined}
          onClick={() => perform({ do: move, door })}
        >
          {t(`do.${move}`)}
        </Button>
        <Button icon={IconDoorExit} onClick={() => perform({ do: 'use-handle', door })}>
          {t('do.use-handle')}
        </Button>
        <Button
          icon={IconLockExclamation}
          look={view.isObstructed ? 'undo' : undefined}
          onClick={() => perform({ do: jam, door })}
        >
          {t(`do.${jam}`)}
        </Button>
        <Button
          icon={isLow ? IconBattery4 : IconBattery1}
          look={isLow ? 'undo' : undefined}
          onClick={() => perform({ do: 'set-battery', door, percent: isLow ? 100 : DRAINED })}
        >
          {t(isLow ? 'do.charge' : 'do.drain')}
        </Button>
        <label className="button">
          <IconClockPlus size={15} aria-hidden />
          {t('do.skew-clock')}
          <select
            value=""
            aria-label={t('do.skew-clock')}
            onChange={({ target }) =>
              perform({ do: 'skew-clock', door, minutes: Number(target.value) })
            }
          >
            <option value="" hidden />
            {SKEWS_MIN.map((minutes) => (
              <option key={minutes} value={minutes}>
                {signedSpan(minutes * 60, language)}
              </option>
            ))}
          </select>
        </label>
        {view.link === 'passive' && (
          <Button
            icon={IconDeviceMobile}
            disabled={!hasPhone}
            title={hasPhone ? undefined : t('needsApi')}
            onClick={() => perform({ do: 'set-time', door })}
          >
            {t('do.set-time')}
          </Button>
        )}
      </div>
    </article>
  );
}
