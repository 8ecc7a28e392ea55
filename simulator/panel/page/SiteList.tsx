import { IconSearch } from '@tabler/icons-react';
import { memo, useState } from 'react';
import type { SiteSummary } from '../views.ts';
import { linkTo } from './live.ts';
import { Status } from './parts.tsx';
import { useWords } from './words.ts';

const fold = (text: string) => text.normalize('NFKC').toLowerCase().trim();

export const SiteList = memo(({ sites, chosen }: { sites: SiteSummary[]; chosen?: string }) => {
  const { t } = useWords();
  const [search, setSearch] = useState('');
  const [onlyTroubled, setOnlyTroubled] = useState(false);
  const troubled = sites.filter(({ troubles }) => troubles.length > 0);
  const shown = (onlyTroubled ? troubled : sites).filter(({ code, name, numbers }) =>
    [code, name, ...numbers].some((text) => fold(text).includes(fold(search))),
  );
  return (
    <nav aria-label={t('sites.title')}>
      <label className="search">
        <IconSearch size={15} aria-hidden />
        <input
          type="search"
          aria-label={t('sites.search')}
          placeholder={t('sites.search')}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      </label>
      <div className="segments">
        {[false, true].map((only) => (
          <button
            key={`${only}`}
            type="button"
            aria-pressed={only === onlyTroubled}
            onClick={() => setOnlyTroubled(only)}
          >
            {only
              ? t('sites.troubled', { n: troubled.length })
              : t('sites.all', { n: sites.length })}
          </button>
        ))}
      </div>
      <ul>
        {shown.map(({ code, name, troubles: [worst, ...more] }) => (
          <li key={code}>
            <a href={linkTo(code)} aria-current={code === chosen ? 'page' : undefined}>
              <span className="clipped" title={name}>
                {name}
              </span>
              <small className="clipped">{code}</small>
              {worst && (
                <Status tone={worst === 'open' ? 'warning' : 'bad'}>
                  {t(`trouble.${worst}`)}
                  {more.length > 0 && ` +${more.length}`}
                </Status>
              )}
            </a>
          </li>
        ))}
      </ul>
      {shown.length === 0 && sites.length > 0 && <p className="hint">{t('sites.none')}</p>}
    </nav>
  );
});
