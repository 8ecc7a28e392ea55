import { useHash } from '@mantine/hooks';
import { Redirect, useLocation, useSearchParams } from 'wouter';
import { isScreen } from '../../server/contract/screens.ts';
import { lazy, lazyWithFirstWords } from '../kit/lazy.tsx';
import { SignInPage } from '../sign-in/SignInPage.tsx';
import { landingAddress, PHONE_HOME } from './menu.ts';
import { ExpiredPage, RefusalPage } from './RefusalPages.tsx';
import { useSession } from './session.ts';

const Layout = lazyWithFirstWords(() => import('./Layout.tsx'));
const PhoneApp = lazy(() => import('../phone/PhoneApp.tsx'));
const ApplyPage = lazy(() => import('../visits/ApplyPage.tsx'));
const MailedLinkPage = lazy(() => import('../sign-in/MailedLinkPage.tsx'));

/** Only a path of this console, so that a link cannot send someone elsewhere after sign-in. */
function ownPath(address: string | null): string | undefined {
  return address && /^\/([\w-]+|m\/lock\/[\w.:%-]+)(\?.*)?$/.test(address) ? address : undefined;
}

/** Keyed, because one redirect can lead to another and each acts only when it is mounted. */
const redirect = (to: string) => <Redirect key={to} to={to} replace />;

/** Decides what every address shows, given who is signed in. */
export function Guard() {
  const [path] = useLocation();
  const [search] = useSearchParams();
  // For its re-rendering, when a second mailed link is opened in the same tab.
  useHash();
  const session = useSession();
  const name = path.replace(/^\/|\/$/g, '');

  if (name === '') return redirect('/login');
  if (name === 'auth-redirect') {
    const [, purpose, token] = /^#(reset|activate)=([\w-]+)/.exec(location.hash) ?? [];
    if (!token) return redirect(`/login?${search}`);
    return <MailedLinkPage key={token} activates={purpose === 'activate'} token={token} />;
  }
  if (name === 'apply') return <ApplyPage />;
  const isPhone = /^m(\/|$)/.test(name);
  // Someone who scans a label has no login that could have expired.
  if (!session && isPhone) return redirect(`/login?${new URLSearchParams({ redirect: path })}`);
  if (!session) return name === 'login' ? <SignInPage /> : <ExpiredPage />;

  const home = landingAddress(session);
  if (name === 'login') return redirect(ownPath(search.get('redirect')) ?? home);
  if (name === '403' || name === '404') return <RefusalPage status={name} home={home} />;
  if (isPhone) return <PhoneApp session={session} />;
  if (!isScreen(name)) return redirect('/404');
  if (!session.routes.includes(name)) return redirect(home === PHONE_HOME ? home : '/403');
  return <Layout screen={name} session={session} />;
}
