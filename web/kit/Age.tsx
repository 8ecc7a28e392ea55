import { useForceUpdate, useInterval } from '@mantine/hooks';
import { useWords } from '../i18n.ts';
import { formatAge, formatTime } from './format.ts';

const TICK_MS = 20_000;

/** How long ago, kept up to date; the exact time shows on hover. */
export function Age({ at }: { at: string }) {
  const { t, language } = useWords();
  useInterval(useForceUpdate(), TICK_MS, { autoInvoke: true });
  return (
    <time dateTime={at} title={formatTime(at)}>
      {formatAge(Date.now() - Date.parse(at), language) ?? t('common.justNow')}
    </time>
  );
}
