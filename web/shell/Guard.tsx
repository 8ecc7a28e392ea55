import { lazy, Suspense } from 'react';
import { Redirect, useLocation, useSearchParams } from 'wouter';
import { SignInPage } from '../sign-in/SignInPage.tsx';
import { isScreen, permittedScreens } from './navigation.ts';
import { ExpiredPage, RefusalPage } from './RefusalPages.tsx';
import { useSession } from './session.ts';

const Layout = lazy(() => import('./Layout.tsx'));

/** Only a path of this console, so that a link cannot send someone elsewhere after sign-in. */
function ownPath(address: string | null): string | undefined {
  return address && /^\/[\w-]+(\?.*)?$/.test(address) ? address : undefined;
}

/** Keyed, because one redirect can lead to another and each acts only when it is mounted. */
const redirect = (to: string) => <Redirect key={to} to={to} replace />;

/** Decides what every address shows, given who is signed in. */
export function Guard() {
  const [path] = useLocation();
  const [search] = useSearchParams();
  const session = useSession();
  const name = path.replace(/^\/|\/$/g, '');

  if (name === '') return redirect('/login');
  if (name === 'auth-redirect') return redirect(`/login?${search}`);
  if (!session) return name === 'login' ? <SignInPage /> : <ExpiredPage />;

  const home = `/${permittedScreens(session.routes)[0] ?? '403'}`;
  if (name === 'login') return redirect(ownPath(search.get('redirect')) ?? home);
  if (name === '403' || name === '404') return <RefusalPage status={name} home={home} />;
  if (!isScreen(name)) return redirect('/404');
  if (!session.routes.includes(name)) return redirect('/403');
  return (
    <Suspense>
      <Layout screen={name} session={session} />
    </Suspense>
  );
}
