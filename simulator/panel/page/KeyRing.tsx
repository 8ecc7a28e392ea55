import { IconKey, IconRefresh } from '@tabler/icons-react';
import type { KeyView } from '../views.ts';
import type { Perform } from './live.ts';
import { Button, Status } from './parts.tsx';
import { useWords } from './words.ts';

interface Props {
  keys: KeyView[];
  chosen: KeyView;
  hasDock: boolean;
  onChoose(keyNo: string): void;
  perform: Perform;
}

/** The key that the doors' buttons present. */
export function KeyRing({ keys, chosen, hasDock, onChoose, perform }: Props) {
  const { t } = useWords();
  const { keyNo, passFor, carrying } = chosen;
  const dock = () => {
    // Its new passes must not make another key the usual choice.
    onChoose(keyNo);
    return perform({ do: 'dock-key', key: keyNo });
  };
  return (
    <section className="card ring" aria-label={t('key.title')}>
      <IconKey size={20} aria-hidden />
      <select
        aria-label={t('key.title')}
        value={keyNo}
        onChange={({ target }) => onChoose(target.value)}
      >
        {keys.map((key) => (
          <option key={key.keyNo} value={key.keyNo}>
            {[key.keyNo, key.holder].filter(Boolean).join(' · ')}
            {key.passFor.length > 0 && ' ✓'}
          </option>
        ))}
      </select>
      <Status tone={passFor.length > 0 ? 'good' : 'neutral'}>
        {t(passFor.length > 0 ? 'key.hasPass' : 'key.noPass')}
      </Status>
      {carrying > 0 && <span className="dimmed">{t('key.carrying', { count: carrying })}</span>}
      <span className="spacer" />
      <Button
        icon={IconRefresh}
        disabled={!hasDock}
        title={t(hasDock ? 'key.dockHint' : 'needsApi')}
        onClick={dock}
      >
        {t('do.dock-key')}
      </Button>
    </section>
  );
}
