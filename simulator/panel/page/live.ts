import { useEffect, useState, useSyncExternalStore } from 'react';
import type { Action } from '../../world/actions.ts';
import type { Answer } from '../../world/world.ts';
import type { PanelEvents } from '../views.ts';

const MESSAGES_KEPT = 200;

export type Perform = (action: Action) => Promise<Answer | undefined>;

const onHashChange = (listener: () => void) => {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
};

export const linkTo = (code: string) => `#${new URLSearchParams({ site: code })}`;

export const useChosenSite = () =>
  useSyncExternalStore(
    onHashChange,
    () => new URLSearchParams(location.hash.slice(1)).get('site') ?? '',
  );

/** The simulator's state, with this site in full. The browser reconnects by itself. */
export function useLive(code: string) {
  const [state, setState] = useState<Partial<PanelEvents> & { isLost?: boolean }>({});
  useEffect(() => {
    const source = new EventSource(`live?${new URLSearchParams({ site: code })}`);
    const on = <Name extends keyof PanelEvents>(
      name: Name,
      change: (content: PanelEvents[Name], before: typeof state) => typeof state,
    ) =>
      source.addEventListener(name, ({ data }) =>
        setState((before) => ({ ...before, ...change(JSON.parse(data), before) })),
      );
    // Each connection begins with this, and then sends all its site's messages.
    on('about', (about) => ({ about, messages: [], isLost: false }));
    on('sites', (sites) => ({ sites }));
    on('site', (site) => ({ site }));
    on('messages', (more, { messages = [] }) => ({
      messages: [...messages, ...more].slice(-MESSAGES_KEPT),
    }));
    source.onerror = () => setState((before) => ({ ...before, isLost: true }));
    return () => source.close();
  }, [code]);
  return state;
}

export async function send(code: string, action: Action): Promise<Answer | undefined> {
  const response = await fetch(`sites/${encodeURIComponent(code)}`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(action),
  });
  const { answer, error } = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(error ?? `HTTP ${response.status}`);
  return answer;
}
