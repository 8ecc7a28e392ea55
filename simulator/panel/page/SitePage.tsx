import { IconBoltOff, IconDroplet, IconFlame, IconWifiOff, IconX } from '@tabler/icons-react';
import { useState } from 'react';
import type { About, SiteView } from '../views.ts';
import { DoorCard } from './DoorCard.tsx';
import { EquipmentCard, GatewayCard } from './EquipmentCard.tsx';
import { KeyRing } from './KeyRing.tsx';
import { type Perform, send } from './live.ts';
import { Button } from './parts.tsx';
import { Scene, type Shown } from './Scene.tsx';
import { useWords } from './words.ts';

/** How long a key is drawn at a door. */
const SHOWN_MS = 4000;

export function SitePage({ site, about }: { site: SiteView; about: About }) {
  const { t } = useWords();
  const [problem, setProblem] = useState<string>();
  const [shown, setShown] = useState<Shown>();
  const [inHand, setInHand] = useState<string>();
  const { code, name, doors, gateways, equipment, keys } = site;
  const key =
    keys.find(({ keyNo }) => keyNo === inHand) ??
    keys.find(({ passFor }) => passFor.length > 0) ??
    keys[0];

  const perform: Perform = async (action) => {
    setProblem(undefined);
    const answer = await send(code, action).catch(({ message }: Error) => void setProblem(message));
    if (!answer || action.do !== 'present-key') return answer;
    const presented = { door: `${action.door}`, allowed: answer.allowed };
    setShown(presented);
    setTimeout(() => setShown((now) => (now === presented ? undefined : now)), SHOWN_MS);
    return answer;
  };
  const faults = [
    { icon: IconBoltOff, isOn: !site.hasMains, begin: 'cut-mains', end: 'restore-mains' },
    { icon: IconWifiOff, isOn: !site.hasNetwork, begin: 'cut-network', end: 'restore-network' },
    { icon: IconDroplet, isOn: site.flood, begin: 'flood', end: 'dry' },
    { icon: IconFlame, isOn: site.smoke, begin: 'smoke', end: 'clear-smoke' },
  ] as const;

  return (
    <>
      <div className="heading">
        <h1>{name}</h1>
        {name !== code && <span className="dimmed">{code}</span>}
      </div>
      <section className="card stage" aria-label={t('scene.title')}>
        <Scene site={site} shown={shown} />
        <div className="buttons">
          {faults.map(({ icon, isOn, begin, end }) => (
            <Button
              key={begin}
              icon={icon}
              look={isOn ? 'undo' : undefined}
              onClick={() => perform({ do: isOn ? end : begin })}
            >
              {t(`do.${isOn ? end : begin}`)}
            </Button>
          ))}
        </div>
      </section>
      {key && doors.length > 0 && (
        <KeyRing
          keys={keys}
          chosen={key}
          hasDock={about.hasDock}
          onChoose={setInHand}
          perform={perform}
        />
      )}
      <div className="cards">
        {doors.map((door) => (
          <DoorCard
            key={door.deviceNo}
            door={door}
            keyNo={key?.keyNo}
            hasPhone={about.hasPhone}
            perform={perform}
          />
        ))}
      </div>
      {gateways.length + equipment.length > 0 && <h2>{t('equipment.title')}</h2>}
      <div className="cards">
        {gateways.map((gateway) => (
          <GatewayCard key={gateway.deviceNo} gateway={gateway} />
        ))}
        {equipment.map((unit) => (
          <EquipmentCard key={unit.deviceNo} equipment={unit} perform={perform} />
        ))}
      </div>
      {problem && (
        <div className="problem" role="alert">
          {t('failed', { cause: problem })}
          <Button
            icon={IconX}
            look="quiet"
            aria-label={t('dismiss')}
            onClick={() => setProblem(undefined)}
          />
        </div>
      )}
    </>
  );
}
