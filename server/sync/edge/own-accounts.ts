import { LRUCache } from 'lru-cache';
import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { isUsername } from '../../db/expressions.ts';
import { ApiError } from '../../http/api-error.ts';
import type { Route } from '../../http/route.ts';
import type { Values } from '../../http/validate.ts';
import type { Caller } from '../../identity/sessions.ts';
import type { Actor } from '../../journal/entries.ts';
import { CENTRE } from '../protocol.ts';

const FAULTS = {
  signInAgain: text('Sign in again, and then choose your password', '请重新登录后再设置密码'),
  twoStep: text(
    'The centre keeps your account, so set up two-step sign-in there. It then works here too',
    '您的账号由中心平台管理，请在中心平台开启两步验证，之后在本节点同样有效',
  ),
};

type Asked = { caller: Caller; body: Values };

/** What the centre's people do to their own accounts at an edge. */
export class OwnAccounts {
  /** The centre takes a new password only with the old one, so that no edge can make itself anybody. */
  readonly oldPasswords = new WeakMap<Actor, string>();
  /** By account. The form for a first password does not ask for the provisional one again. */
  private readonly provisional = new LRUCache<string, string>({ max: 1000 });

  constructor(
    private readonly core: Core,
    private readonly isJoined: () => boolean,
  ) {}

  readonly watching = (route: Route): Route => {
    const watch = {
      '/login': this.signingIn,
      '/login/editPwd': this.changingPassword,
      '/login/totp/begin': this.enrolling,
    }[route.path];
    if (!watch) return route;
    const handle = async (asked: Asked) => {
      const go = async () => route.handle(asked as never);
      return this.isJoined() ? watch.call(this, asked, go) : go();
    };
    return { ...route, handle } as Route;
  };

  private centres() {
    return this.core.reads.selectFrom('accounts').select('id').where('nodeId', '=', CENTRE);
  }

  private isCentres({ accountId }: Caller) {
    return this.centres().where('id', '=', accountId).executeTakeFirst();
  }

  private async signingIn({ body }: Asked, go: () => Promise<unknown>) {
    const remember = async () => {
      const account = await this.centres()
        .where(isUsername(String(body.username)))
        .where('deletedAt', 'is', null)
        .where('mustChangePassword', '=', 1)
        .executeTakeFirst();
      if (account) this.provisional.set(account.id, String(body.password));
    };
    const welcome = await go().catch(async (error) => {
      if (error instanceof ApiError && error.reason === 'otp-required') await remember();
      throw error;
    });
    await remember();
    return welcome;
  }

  private async changingPassword({ caller, body }: Asked, go: () => Promise<unknown>) {
    if (!(await this.isCentres(caller))) return go();
    const isFirst = caller.owes === 'password-change-required' && body.pwd === body.newPwd;
    const old = isFirst ? this.provisional.get(caller.accountId) : String(body.pwd);
    if (old === undefined) throw new ApiError('session-ended', { message: FAULTS.signInAgain });
    this.oldPasswords.set(caller.actor, old);
    const changed = await go();
    this.provisional.delete(caller.accountId);
    return changed;
  }

  private async enrolling({ caller }: Asked, go: () => Promise<unknown>) {
    if (await this.isCentres(caller))
      throw new ApiError('kept-elsewhere', { message: FAULTS.twoStep });
    return go();
  }
}
