import { sql } from 'kysely';
import type { ValuesOf } from '../../contract/fields.ts';
import type { Cause } from '../../contract/resources/operations.ts';
import { foldUsername } from '../../contract/schemas.ts';
import type { signInFields } from '../../contract/session.ts';
import { isUsername } from '../../db/expressions.ts';
import type { Db } from '../../db/tables.ts';
import { ApiError, throttled } from '../../http/api-error.ts';
import { hashSecret, secretMatches } from '../../system/secrets.ts';
import { SharedLanes } from '../../system/shared-lanes.ts';
import { senderOf, Tally } from '../../system/tally.ts';
import { Tickets } from '../../system/tickets.ts';
import type { Totp } from '../own/totp.ts';
import type { Parts } from '../parts.ts';
import { isBarredAtCentre } from '../rights.ts';
import { newToken } from '../sessions.ts';
import { issueDeviceProof, provesDevice } from './device-proof.ts';
import { type Attempt, Backoff, SignInThrottle } from './throttle.ts';

const MAX_WAITING_PER_SENDER = 32;
const TICKET_LIFE_MS = 5 * 60_000;

type Credentials = ValuesOf<typeof signInFields>;

/** Someone who has given the right password. */
interface Admitted {
  accountId: string;
  passwordHash: string | null;
  remember: boolean;
}

const people = (db: Db) =>
  db
    .selectFrom('accounts')
    .leftJoin('companies', 'companies.id', 'accounts.companyId')
    .select([
      'accounts.id',
      'passwordHash',
      'generatedHash',
      'totpSecret',
      'expiresAt',
      sql<string>`case when ${isBarredAtCentre} then 'disabled' else accounts.status end`.as(
        'status',
      ),
      'companies.status as company',
    ])
    .where('accounts.deletedAt', 'is', null);

function barOn(
  account: { status: string; company: string | null; expiresAt: number | null },
  now: number,
) {
  if (account.status === 'disabled') return 'account-disabled';
  if (account.company === 'suspended') return 'company-suspended';
  return now >= (account.expiresAt ?? Infinity) ? 'account-expired' : undefined;
}

export class SignIn {
  private readonly lanes: SharedLanes;
  private readonly throttle: SignInThrottle;
  private readonly otpFailures: Backoff;
  private readonly tickets: Tickets<Admitted>;
  private readonly logged: Tally;

  constructor(
    private readonly parts: Parts,
    private readonly totp: Totp,
  ) {
    const { core } = parts;
    this.lanes = new SharedLanes(core, 'sign-in', MAX_WAITING_PER_SENDER);
    this.throttle = new SignInThrottle(core);
    this.otpFailures = new Backoff(core, 'wrong-codes');
    this.tickets = new Tickets(core, 'second-steps', TICKET_LIFE_MS);
    this.logged = new Tally(core.clock, 15 * 60_000);
  }

  async withPassword(credentials: Credentials, address: string) {
    const { reads } = this.parts.core;
    const { username, remember } = credentials;
    const account = await people(reads).where(isUsername(username)).executeTakeFirst();
    const attempt: Attempt = {
      // With the hash in it, a new password starts with no failures, even one set by another process.
      account: hashSecret(`${foldUsername(username).toLowerCase()} ${account?.passwordHash}`),
      sender: senderOf(address),
      proven: await provesDevice(reads, account, credentials.device),
    };
    // One at a time, or a burst would be past the throttle before its first failure counted.
    const lane = attempt.proven ? attempt.account : attempt.sender;
    // A generated password is beyond guessing, so it gets past any throttle: recovery must work.
    if (!secretMatches(credentials.password, account?.generatedHash ?? ''))
      await this.lanes.run(lane, () => this.checkPassword(credentials, account, attempt, address));
    if (!account) throw new ApiError('bad-credentials');

    const bar = barOn(account, this.parts.core.clock.now());
    if (bar) throw await this.refuseOnce(bar, account.id, address, new ApiError(bar));
    const admitted = { accountId: account.id, passwordHash: account.passwordHash, remember };
    if (account.totpSecret === null) return this.open(admitted, address);
    const ticket = newToken();
    await this.tickets.set(ticket, admitted);
    throw new ApiError('otp-required', { data: { ticket } });
  }

  async withCode(ticket: string, code: string, address: string) {
    const admitted = await this.tickets.get(ticket);
    if (!admitted) throw new ApiError('sign-in-expired');
    const { accountId, passwordHash } = admitted;
    // Only someone with the password gets here, so the account itself can be made to wait.
    const key = `${accountId} ${passwordHash}`;
    return this.lanes.run(key, async () => {
      const waitMs = await this.otpFailures.waitMs(key);
      if (waitMs > 0)
        throw await this.refuseOnce('throttled', accountId, address, throttled(waitMs));
      if (!(await this.totp.accept({ accountId, address }, code))) {
        await this.otpFailures.add(key);
        await this.record('wrong-otp', accountId, address);
        throw new ApiError('bad-otp');
      }
      await this.otpFailures.clear(key);
      if (!(await this.tickets.take(ticket))) throw new ApiError('sign-in-expired');
      return this.open(admitted, address);
    });
  }

  private async checkPassword(
    credentials: Credentials,
    account: { id: string; passwordHash: string | null } | undefined,
    attempt: Attempt,
    address: string,
  ) {
    const { core, passwords, verification } = this.parts;
    const waitMs = await this.throttle.waitMs(attempt);
    if (waitMs > 0)
      throw await this.refuseOnce('throttled', account?.id, address, throttled(waitMs));
    const due =
      core.config.current.verification === 'always' ||
      (await this.throttle.needsVerification(attempt));
    if (due || credentials.verifyCode) await verification.check(credentials);

    const stored = account?.passwordHash ?? undefined;
    if (!(await passwords.matches(credentials.password, stored, { urgent: attempt.proven }))) {
      await this.throttle.failed(attempt);
      await this.record(account ? 'wrong-password' : 'unknown-user', account?.id, address);
      const reason = (await this.isApplicant(credentials))
        ? 'registration-pending'
        : 'bad-credentials';
      throw new ApiError(reason, { data: { verificationDue: true } });
    }
    await this.throttle.succeeded(attempt);
  }

  /** Asked whether or not the name has an account, so that applying for a name tells nothing of it. */
  private async isApplicant({ username, password }: Credentials): Promise<boolean> {
    const latest = await this.parts.core.reads
      .selectFrom('registrations')
      .select('passwordHash')
      .where('status', '=', 'pending')
      .where(isUsername(username))
      .orderBy('createdAt', 'desc')
      .executeTakeFirst();
    return (
      !!latest?.passwordHash &&
      this.parts.passwords.matches(password, latest.passwordHash, { urgent: true })
    );
  }

  /** What was typed as an unknown user name is not kept: too often it is a password. */
  private record(cause: Cause, id: string | undefined, address: string) {
    const { writes, journal, log } = this.parts.core;
    log.warn({ address, accountId: id, cause }, 'sign-in refused');
    const body = { action: 'signed-in', cause, resource: 'accounts', id } as const;
    return writes.run((tx) => journal.append(tx, [{ type: 'refused', body, actor: { address } }]));
  }

  /** For refusals that no throttle bounds, and that could otherwise fill the journal. */
  private async refuseOnce(cause: Cause, id: string | undefined, address: string, error: ApiError) {
    const key = `${cause} ${senderOf(address)} ${cause === 'throttled' ? '' : id}`;
    if (this.logged.tryAdd(key, 1) === 0) await this.record(cause, id, address);
    return error;
  }

  private open({ accountId, passwordHash, remember }: Admitted, address: string) {
    return this.parts.core.writes.run(async (tx) => {
      // The account may have been changed while its password or code was being checked.
      const account = await people(tx.db).where('accounts.id', '=', accountId).executeTakeFirst();
      if (
        !account ||
        account.passwordHash !== passwordHash ||
        barOn(account, this.parts.core.clock.now())
      )
        throw new ApiError('bad-credentials');
      const token = await this.parts.sessions.open(tx, { accountId, address }, remember);
      return { token, device: await issueDeviceProof(tx, account) };
    });
  }
}
