import { type Audience, holdsAny, type Mark } from '../../server/contract/marks.ts';
import type { UserInfo } from '../../server/contract/session.ts';
import { createStore, readStored } from './store.ts';

const TOKEN_KEY = 'sitewarden.token';
const USER_KEY = 'sitewarden.user';
const REMEMBER_KEY = 'sitewarden.remember';
/** Unlike session storage, a cookie with no expiry is shared by all tabs and ends with the browser. */
const STILL_OPEN = 'sitewarden-open=1';

if (!localStorage.getItem(REMEMBER_KEY) && !document.cookie.split('; ').includes(STILL_OPEN))
  localStorage.removeItem(TOKEN_KEY);

export const storedToken = () => localStorage.getItem(TOKEN_KEY) ?? undefined;

function read(): UserInfo | undefined {
  const info = storedToken() ? readStored<Partial<UserInfo>>(USER_KEY) : undefined;
  return info?.user && info.marks && info.routes && info.menu ? (info as UserInfo) : undefined;
}

const store = createStore(read());

// Signing in or out in one tab applies to all of them.
addEventListener('storage', () => store.set(read()));

/** The signed-in user, or undefined without a token. */
export const useSession = store.useValue;
export const currentSession = store.get;

export const useIsCentre = () => useSession()?.role === 'central';

/** The console only hides what a user may not do; the appliance is what refuses it. */
export function useCan(): (wanted: Mark | Audience | undefined) => boolean {
  const held = useSession()?.marks ?? [];
  return (wanted) =>
    wanted !== undefined &&
    holdsAny(held, typeof wanted === 'string' && wanted !== 'signed-in' ? [wanted] : wanted);
}

export function saveUser(info: UserInfo) {
  localStorage.setItem(USER_KEY, JSON.stringify(info));
  store.set(read());
}

export function startSession(info: UserInfo, token: string, remember: boolean) {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP
  document.cookie = `${STILL_OPEN}; path=/; SameSite=Strict`;
  localStorage.setItem(REMEMBER_KEY, remember ? 'yes' : '');
  localStorage.setItem(USER_KEY, JSON.stringify(info));
  localStorage.setItem(TOKEN_KEY, token);
  store.set(read());
}

export function forgetToken() {
  localStorage.removeItem(TOKEN_KEY);
  store.set(undefined);
}

export function clearSession() {
  localStorage.removeItem(USER_KEY);
  forgetToken();
}

/** The sign-in page, set to come back to where the user is now. */
export function signInAddress(): string {
  const { pathname, search } = location;
  return pathname === '/login'
    ? pathname + search
    : `/login?${new URLSearchParams({ redirect: pathname + search })}`;
}
