import { navigate } from 'wouter/use-browser-location';
import type { SignedIn, UserInfo } from '../../server/contract/session.ts';
import { api, queryClient } from '../api/index.ts';
import { clearSession, saveSession } from './session.ts';

export async function signIn(credentials: { username: string; password: string }) {
  const { token, ...info } = await api.call<SignedIn>('/login', {
    json: credentials,
    inline: true,
  });
  // Nothing that an earlier user read may be shown to this one.
  queryClient.clear();
  saveSession(info, token);
}

/** The browser forgets the token even when the appliance cannot be told. */
export async function signOut() {
  const revoked = api.call('/login/logout', { method: 'POST', inline: true }).catch(() => {});
  navigate('/login');
  clearSession();
  await revoked;
}

export async function refreshUser() {
  saveSession(await api.call<UserInfo>('/login/userinfo', { inline: true }));
}
