import { holdsAny, type Mark } from '../../server/contract/marks.ts';
import type { UserInfo } from '../../server/contract/session.ts';
import { createStore } from './store.ts';

const TOKEN_KEY = 'sitewarden.token';
const USER_KEY = 'sitewarden.user';

export const storedToken = () => localStorage.getItem(TOKEN_KEY) ?? undefined;

function read(): UserInfo | undefined {
  try {
    const info: Partial<UserInfo> =
      storedToken() && JSON.parse(localStorage.getItem(USER_KEY) ?? '');
    return info.user && info.marks && info.routes ? (info as UserInfo) : undefined;
  } catch {
    return undefined;
  }
}

const store = createStore(read());

// Signing in or out in one tab applies to all of them.
addEventListener('storage', () => store.set(read()));

/** The signed-in user, or undefined without a token. */
export const useSession = store.useValue;

/** The console only hides what a user may not do; the appliance is what refuses it. */
export function useCan(): (...marks: (Mark | undefined)[]) => boolean {
  const held = useSession()?.marks ?? [];
  return (...marks) =>
    holdsAny(
      held,
      marks.filter((mark) => mark !== undefined),
    );
}

export function saveSession(info: UserInfo, token?: string) {
  localStorage.setItem(USER_KEY, JSON.stringify(info));
  if (token) localStorage.setItem(TOKEN_KEY, token);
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
