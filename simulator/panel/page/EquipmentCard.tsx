import { useState } from 'react';
import type { EquipmentView, GatewayView, PointView } from '../views.ts';
import type { Perform } from './live.ts';
import { Button, LinkStatus, Status } from './parts.tsx';
import { useWords } from './words.ts';

const FIRST_POINTS = 6;

export const measureOf = ({ value, unit = '' }: PointView) =>
  value === null ? '–' : `${Number(value.toFixed(2))} ${unit}`.trim();

export function EquipmentCard({
  equipment,
  perform,
}: {
  equipment: EquipmentView;
  perform: Perform;
}) {
  const { t, say } = useWords();
  const [showsAll, setShowsAll] = useState(false);
  const { deviceNo: device, name, model, points, isSilent, isAlarming } = equipment;
  const shown = points.filter(
    ({ state }, place) => showsAll || place < FIRST_POINTS || state?.tone === 'bad',
  );
  return (
    <article className="card" aria-label={device} data-trouble={isAlarming || undefined}>
      <div className="title">
        <h3 className="clipped">{name ?? device}</h3>
        <Status tone={isSilent ? 'bad' : 'good'}>
          {t(isSilent ? 'equipment.silent' : 'equipment.running')}
        </Status>
      </div>
      <p className="dimmed clipped" title={say(model)}>
        {device} · {say(model)}
      </p>
      <ul className="points">
        {shown.map((point) => (
          <li key={point.id}>
            <span className="clipped">{say(point.label)}</span>
            {point.state ? (
              <Status tone={point.state.tone}>{say(point.state.label)}</Status>
            ) : (
              <b>{measureOf(point)}</b>
            )}
            {point.isSwitchable && (
              <button
                type="button"
                role="switch"
                aria-label={say(point.label)}
                aria-checked={point.value === 1}
                onClick={() =>
                  perform({
                    do: 'set-point',
                    device,
                    point: point.id,
                    value: Number(point.value !== 1),
                  })
                }
              />
            )}
          </li>
        ))}
      </ul>
      {points.length > FIRST_POINTS && (
        <Button look="quiet" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? t('equipment.fewer') : t('equipment.all', { n: points.length })}
        </Button>
      )}
    </article>
  );
}

export function GatewayCard({
  gateway: { deviceNo, link, fault, backlog },
}: {
  gateway: GatewayView;
}) {
  const { t } = useWords();
  return (
    <article className="card" aria-label={deviceNo}>
      <div className="title">
        <h3>{t('equipment.gateway')}</h3>
        <LinkStatus link={link} />
      </div>
      <p className="dimmed">
        {deviceNo} · {t('waiting', { count: backlog })}
      </p>
      {fault && (
        <p className="note" data-tone="bad">
          {fault}
        </p>
      )}
    </article>
  );
}
