import { currentSession } from '../shell/session.ts';
import { createStore } from '../shell/store.ts';

const STORAGE_KEY = 'sitewarden.edge';

const chosen = createStore(localStorage.getItem(STORAGE_KEY));

/** The id of the edge to which a centre's screens are narrowed. The phone pages have no picker, so never are. */
export function edgeFilter(): string | undefined {
  const applies = currentSession()?.role === 'central' && !/^\/m(\/|$)/.test(location.pathname);
  return (applies && chosen.get()) || undefined;
}

export function useEdgeFilter(): string | undefined {
  chosen.useValue();
  return edgeFilter();
}

export function keepEdgeFilter(id: string | null) {
  if (id) localStorage.setItem(STORAGE_KEY, id);
  else localStorage.removeItem(STORAGE_KEY);
  chosen.set(id);
}
