import { RESEND_COOLDOWN_S } from '../../contract/session.ts';
import { type Language, text } from '../../contract/text.ts';
import { equalsIgnoringCase, isUsername } from '../../db/expressions.ts';
import type { Db, Tables } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { ApiError } from '../../http/api-error.ts';
import { activationLetter, resetLetter } from '../../mail/letters.ts';
import { hashSecret } from '../../system/secrets.ts';
import { SharedTally } from '../../system/shared-tally.ts';
import { changeAccount, setPassword } from '../accounts/credentials.ts';
import type { Parts } from '../parts.ts';
import { type Caller, newToken } from '../sessions.ts';
import { issueDeviceProof } from '../sign-in/device-proof.ts';

type Purpose = Tables['mail_links']['purpose'];

const LIFE_MINUTES: Record<Purpose, number> = { reset: 30, activate: 24 * 60 };
const COOLDOWN_MS = RESEND_COOLDOWN_S * 1000;
const MAX_PER_HOUR = 6;
/** Several accounts can share an address, and each gets its own mail. */
const MAX_ACCOUNTS = 5;

/** Single-use links, sent by mail, that reset a password or activate an address. */
export class MailLinks {
  private readonly lastMinute: SharedTally;
  private readonly lastHour: SharedTally;

  constructor(private readonly parts: Parts) {
    this.lastMinute = new SharedTally(parts.core, 'mails-by-minute', COOLDOWN_MS);
    this.lastHour = new SharedTally(parts.core, 'mails-by-hour', 3_600_000);
  }

  async activationWaitMs(accountId: string): Promise<number> {
    const [ageMs = COOLDOWN_MS] = await this.lastMinute.ages(`activate ${accountId}`);
    return COOLDOWN_MS - ageMs;
  }

  async sendActivation({ accountId: id, language }: Caller) {
    const { core, mailer } = this.parts;
    await mailer.assertReady();
    const key = `activate ${id}`;
    const { email, link } = await core.writes.run(async (tx) => {
      const account = await tx.db
        .selectFrom('accounts')
        .selectAll()
        .where('id', '=', id)
        .executeTakeFirstOrThrow();
      if (!account.email || account.emailActivated) {
        const message = text('You have no address that needs activating', '您没有需要激活的邮箱');
        throw new ApiError('wrong-state', { message });
      }
      await this.lastMinute.addOrRefuse(key, 1);
      await this.lastHour.addOrRefuse(key, MAX_PER_HOUR);
      return { email: account.email, link: await this.issue(tx, id, 'activate') };
    });
    const letter = activationLetter(link, LIFE_MINUTES.activate / 60);
    await mailer.sendAbout({ resource: 'accounts', id }, email, letter, language);
  }

  /** Does nothing, and says nothing, for a name that has no account, no address or enough mail. */
  async sendResets(name: string, address: string, language: Language) {
    const { core, mailer } = this.parts;
    const accounts = await core.slowReads.all(
      core.reads
        .selectFrom('accounts')
        .select(['id', 'username', 'email'])
        .where((eb) => eb.or([isUsername(name), equalsIgnoringCase('email', name)]))
        .where('status', '=', 'normal')
        .where('deletedAt', 'is', null)
        .limit(MAX_ACCOUNTS),
    );
    for (const { id, username, email } of accounts) {
      const key = `reset ${id}`;
      if (!email || (await this.lastMinute.tryAdd(key, 1))) continue;
      if (await this.lastHour.tryAdd(key, MAX_PER_HOUR)) continue;
      const link = await core.writes.run(async (tx) => {
        const body = { accountId: id };
        await core.journal.append(tx, [
          { type: 'account.reset-requested', body, actor: { address } },
        ]);
        return this.issue(tx, id, 'reset');
      });
      const letter = resetLetter(username ?? '', link, LIFE_MINUTES.reset);
      await mailer.sendAbout({ resource: 'accounts', id }, email, letter, language);
    }
  }

  /** The account that a link is for, while the link is good. */
  async ownerOf(db: Db, token: string, purpose: Purpose) {
    const owner = await db
      .selectFrom('mail_links')
      .innerJoin('accounts', 'accounts.id', 'mail_links.accountId')
      .select(['accountId', 'username', 'emailActivated'])
      .where('tokenHash', '=', hashSecret(token))
      .where('purpose', '=', purpose)
      .where('mail_links.createdAt', '>', this.oldest(purpose))
      .executeTakeFirst();
    if (!owner) throw new ApiError('link-expired');
    return owner;
  }

  /** It signs nobody in, so two-step sign-in still stands. It does prove the address. */
  async reset(token: string, password: string, address: string) {
    const { core, passwords } = this.parts;
    await this.ownerOf(core.reads, token, 'reset');
    const passwordHash = await passwords.hash(password, { urgent: true });
    return core.writes.run(async (tx) => {
      const { accountId, username, emailActivated } = await this.ownerOf(tx.db, token, 'reset');
      const doer = { actor: { accountId, address }, call: 'POST /api/login/reset' };
      await setPassword(core, tx, accountId, { passwordHash, event: 'password-reset', ...doer });
      if (!emailActivated)
        await changeAccount(core, tx, accountId, 'email-activated', doer, { emailActivated: 1 });
      return { username, device: await issueDeviceProof(tx, { id: accountId, passwordHash }) };
    });
  }

  activate(token: string, address: string) {
    const { core } = this.parts;
    return core.writes.run(async (tx) => {
      const { accountId } = await this.ownerOf(tx.db, token, 'activate');
      await tx.db
        .deleteFrom('mail_links')
        .where((eb) => eb.and({ accountId, purpose: 'activate' }))
        .execute();
      const doer = { actor: { accountId, address } };
      await changeAccount(core, tx, accountId, 'email-activated', doer, { emailActivated: 1 });
    });
  }

  private oldest(purpose: Purpose) {
    return this.parts.core.clock.now() - LIFE_MINUTES[purpose] * 60_000;
  }

  /** Earlier links stay good, or a stranger could keep voiding the one that is on its way. */
  private async issue(tx: Tx, accountId: string, purpose: Purpose): Promise<string> {
    const { clock, config } = this.parts.core;
    const token = newToken();
    await tx.db
      .deleteFrom('mail_links')
      .where((eb) => eb.and({ accountId, purpose }).and('createdAt', '<=', this.oldest(purpose)))
      .execute();
    await tx.db
      .insertInto('mail_links')
      .values({ tokenHash: hashSecret(token), accountId, purpose, createdAt: clock.now() })
      .execute();
    // After the #, which browsers send to no server and so to no log.
    return `${config.current.publicAddress}/auth-redirect#${purpose}=${token}`;
  }
}
