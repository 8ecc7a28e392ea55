import { Button } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import { Component, type ReactNode, useEffect } from 'react';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { Placeholder } from '../kit/Placeholder.tsx';

const RELOADED_KEY = 'sitewarden.reloadedAt';
const RETRY_MS = 2000;
/** A fault that a reload does not cure must not reload for ever. */
const RELOAD_EVERY_MS = 60_000;

/** Most often this catches a screen whose code could not be fetched, in an outage or after an upgrade. */
export class CrashBoundary extends Component<{ children: ReactNode }, { crashed: boolean }> {
  override state = { crashed: false };

  static getDerivedStateFromError() {
    return { crashed: true };
  }

  override render() {
    return this.state.crashed ? <Crashed /> : this.props.children;
  }
}

/** A browser remembers a failed import until the page is loaded again, so that is the only cure. */
function Crashed() {
  const { t } = useWords();
  useEffect(() => {
    if (Date.now() - Number(sessionStorage.getItem(RELOADED_KEY)) < RELOAD_EVERY_MS) return;
    const left = new AbortController();
    const reload = () => {
      sessionStorage.setItem(RELOADED_KEY, String(Date.now()));
      location.reload();
    };
    const timer = setInterval(
      () => api.call('/health', { inline: true, signal: left.signal }).then(reload, () => {}),
      RETRY_MS,
    );
    return () => {
      clearInterval(timer);
      left.abort();
    };
  }, []);
  return (
    <Placeholder icon={IconAlertTriangle} title={t('shell.crashed')} text={t('shell.crashedHint')}>
      <Button onClick={() => location.reload()}>{t('shell.reload')}</Button>
    </Placeholder>
  );
}
