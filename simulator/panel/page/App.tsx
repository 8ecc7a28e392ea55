import { IconExternalLink, IconLanguage } from '@tabler/icons-react';
import { useChosenSite, useLive } from './live.ts';
import { MessageList } from './MessageList.tsx';
import { Button } from './parts.tsx';
import { SiteList } from './SiteList.tsx';
import { SitePage } from './SitePage.tsx';
import { setLanguage, useWords } from './words.ts';

export function App() {
  const { t, language } = useWords();
  const { about, sites, site, messages = [], isLost } = useLive(useChosenSite());
  const other = language === 'en-US' ? 'zh-CN' : 'en-US';
  return (
    <div className="frame">
      <header>
        <img src="icon.svg" width={26} height={26} alt="" />
        <strong>{t('title')}</strong>
        <span className="badge">{t('simulated')}</span>
        {isLost && (
          <span className="status" data-tone="bad" role="alert">
            {t('lost')}
          </span>
        )}
        <span className="spacer" />
        {about?.consoleUrl && (
          <a
            className="button"
            data-look="quiet"
            href={about.consoleUrl}
            target="_blank"
            rel="noreferrer"
          >
            <IconExternalLink size={15} aria-hidden />
            {t('console')}
          </a>
        )}
        <Button icon={IconLanguage} look="quiet" lang={other} onClick={() => setLanguage(other)}>
          {other === 'zh-CN' ? '中文' : 'English'}
        </Button>
      </header>
      <SiteList sites={sites ?? []} chosen={site?.code} />
      <main data-stale={isLost || undefined}>
        {site && about ? (
          <SitePage key={site.code} site={site} about={about} />
        ) : (
          <p className="hint">{t('loading')}</p>
        )}
      </main>
      <MessageList messages={messages} />
    </div>
  );
}
