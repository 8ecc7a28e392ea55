import { t } from 'i18next';
import { navigate } from 'wouter/use-browser-location';
import { EDGE_FILTER } from '../../server/contract/sync.ts';
import { raiseNotice, toast, visitOver } from '../shell/messages.ts';
import { clearSession, forgetToken, signInAddress } from '../shell/session.ts';
import { type Call, CallError, isDeferred } from './client.ts';
import { lastDeferral } from './pending.ts';

const REDIRECT_DELAY_MS = 1000;
const TIMEOUT_SHOWN_MS = 5000;

/** What to tell the user about a failed call. */
export function describe(error: unknown): string {
  if (!(error instanceof CallError)) return t('errors.server');
  const { trouble } = error;
  if (error.errors.some(({ field }) => field === EDGE_FILTER)) return t('sync.filter.needed');
  switch (trouble.kind) {
    case 'pending':
      return trouble.message;
    case 'refused':
      return trouble.message || t('errors.server');
    case 'service-error':
      return trouble.message || t('errors.service');
    case 'transport':
      return t('errors.transport', { detail: trouble.message });
    case 'timeout':
      return t('errors.timeout');
    case 'forbidden':
      return t('errors.forbidden');
    default:
      return t('errors.expired');
  }
}

/** The same, but nothing for a call that is pending, of which the shell has told the user. */
export const problemOf = (error: unknown) =>
  error && !isDeferred(error) ? describe(error) : undefined;

/** The console's answer to each kind of failure. */
export function handleTrouble(error: CallError, call: Call) {
  switch (error.trouble.kind) {
    case 'cancelled':
      return;
    case 'pending':
      toast.waiting(error.trouble.message);
      return lastDeferral.set(error.trouble);
    case 'session-ended':
      // A visitor needs to know why, and a reload would take the notice away.
      if (error.data.cause === 'account-expired') {
        visitOver.set(true);
        return clearSession();
      }
      // Without a token the guard shows that the login has expired.
      forgetToken();
      return leaveSoon(() => location.assign(signInAddress()));
    case 'no-token':
      return leaveSoon(() => location.reload());
    case 'authorization-expired':
      return raiseNotice();
    case 'forbidden':
      if (call.isNotice) return;
      toast.error(describe(error));
      return goBackOnce();
    case 'timeout':
      return toast.error(describe(error), { autoClose: TIMEOUT_SHOWN_MS });
    case 'service-error':
      return toast.error(describe(error), { position: 'bottom-center' });
    default:
      if (!call.inline) toast.error(describe(error));
  }
}

function leaveSoon(leave: () => void) {
  setTimeout(() => {
    clearSession();
    leave();
  }, REDIRECT_DELAY_MS);
}

let wentBackAt = -Infinity;

/** A screen makes several calls at once, and each refusal must not go back another step. */
function goBackOnce() {
  if (performance.now() - wentBackAt < REDIRECT_DELAY_MS) return;
  wentBackAt = performance.now();
  if (cameFromConsole()) history.back();
  else navigate('/403', { replace: true });
}

/** From a screen that was opened by its address, going back would leave the console. */
function cameFromConsole(): boolean {
  const { navigation } = window as { navigation?: { canGoBack: boolean } };
  return navigation?.canGoBack ?? history.length > 1;
}
