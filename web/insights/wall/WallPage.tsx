import { IconAlertTriangle, IconArrowLeft } from '@tabler/icons-react';
import { useEffect, useLayoutEffect, useState } from 'react';
import { Link } from 'wouter';
import { formatDuration } from '../../../server/contract/durations.ts';
import { SCREENS, WALL } from '../../../server/contract/screens.ts';
import { useEdgeFilter } from '../../api/edge-filter.ts';
import { describe } from '../../api/trouble.ts';
import { useWords } from '../../i18n.ts';
import { useChosen } from '../../kit/choices.ts';
import { useBranding, useSystemTitle } from '../../shell/branding.ts';
import { pagesOf } from '../../shell/menu.ts';
import { FullScreenSwitch, LanguageSwitch } from '../../shell/Preferences.tsx';
import { useSession } from '../../shell/session.ts';
import { useSnapshot } from './snapshot.ts';
import { WallPanels } from './WallPanels.tsx';

/** How long a round of reading may take before its figures count as late. */
const GRACE_MS = 10_000;

function useNow() {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return now;
}

/** Keeps the display on where the browser allows that, which takes HTTPS. */
function useWakeLock() {
  useEffect(() => {
    let held: Promise<WakeLockSentinel | undefined> | undefined;
    const hold = () => {
      if (!document.hidden) held = navigator.wakeLock?.request().catch(() => undefined);
    };
    hold();
    document.addEventListener('visibilitychange', hold);
    return () => {
      document.removeEventListener('visibilitychange', hold);
      void held?.then((lock) => lock?.release());
    };
  }, []);
}

const DAY_AND_ZONE = {
  weekday: 'short',
  year: 'numeric',
  month: 'short',
  day: 'numeric',
  timeZoneName: 'shortOffset',
} as const;

export default function WallPage() {
  const { t, say, language } = useWords();
  const session = useSession();
  const { data, error, dataUpdatedAt } = useSnapshot();
  const now = useNow();
  const systemTitle = useSystemTitle();
  const logo =
    useBranding()?.logo ?? document.querySelector<HTMLLinkElement>('link[rel="icon"]')?.href;
  const edgeId = useEdgeFilter();
  const [edge] = useChosen('edges', edgeId ? [edgeId] : []).data ?? [];
  useWakeLock();
  // The page is measured in rem, and this makes a rem a share of the screen.
  useLayoutEffect(() => {
    document.documentElement.toggleAttribute('data-wall', true);
    return () => void document.documentElement.toggleAttribute('data-wall', false);
  }, []);

  const ageMs = Math.max(0, now - dataUpdatedAt);
  const isStale = data ? !!error || ageMs > data.wall.refreshS * 1000 + GRACE_MS : !!error;
  const show = (time: number, options: Intl.DateTimeFormatOptions) =>
    new Date(time + (data?.aheadMs ?? 0)).toLocaleString(language, {
      ...options,
      hourCycle: 'h23',
      timeZone: data?.wall.timeZone,
    });
  const updated = show(dataUpdatedAt, { timeStyle: 'medium' });
  const home = pagesOf(session?.menu ?? []).find(
    ({ route }) => !route.startsWith(`/${WALL}`),
  )?.route;

  return (
    <main className="wallboard" data-stale={isStale}>
      <header className="wall-head">
        <div className="wall-brand">
          <img src={logo} alt="" />
          <h1>{say(SCREENS.data_statistics.title)}</h1>
          <span className="wall-owner">{data?.wall.enterprise ?? systemTitle}</span>
          {edge && <span className="wall-demo">{t('sync.filter.only', { name: edge.title })}</span>}
          {session?.demo && <span className="wall-demo">{t('shell.demo')}</span>}
        </div>
        {isStale ? (
          <p className="wall-stale" role="alert" title={error ? describe(error) : undefined}>
            <IconAlertTriangle size="1.2em" />
            {data
              ? t('wall.stale', { time: updated, age: formatDuration(ageMs / 1000, language) })
              : describe(error)}
          </p>
        ) : (
          data && (
            <p className="wall-fresh">
              {t('wall.fresh', {
                time: updated,
                every: formatDuration(data.wall.refreshS, language),
              })}
            </p>
          )
        )}
        <div className="wall-clock">
          <span>{show(now, DAY_AND_ZONE)}</span>
          <time>{show(now, { timeStyle: 'medium' })}</time>
        </div>
        <nav className="wall-tools" aria-label={t('shell.menu')}>
          <LanguageSwitch />
          <FullScreenSwitch />
          {home && (
            <Link href={home} aria-label={t('wall.leave')} title={t('wall.leave')}>
              <IconArrowLeft size="1.1rem" />
            </Link>
          )}
        </nav>
      </header>
      {data && <WallPanels snapshot={data} />}
    </main>
  );
}
