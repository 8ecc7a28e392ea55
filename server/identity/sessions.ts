import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import { MARKS, type Mark } from '../contract/marks.ts';
import type { Core } from '../core.ts';
import { ApiError } from '../http/api-error.ts';
import type { Actor } from '../journal/entries.ts';
import { hashSecret } from '../system/secrets.ts';
import type { Passwords } from './passwords.ts';
import { resolveScope, type Scope } from './scope.ts';

const HOUR_MS = 3_600_000;
const IDLE_LIMIT_MS = 12 * HOUR_MS;
const AGE_LIMIT_MS = 30 * 24 * HOUR_MS;
/** Use is noted no more often than this, so that reading does not become writing. */
const USE_NOTED_EVERY_MS = 10 * 60_000;

/** Who is calling and what they may do, read afresh for every request. */
export interface Caller extends Actor {
  username: string;
  name: string;
  mustChangePassword: boolean;
  marks: Mark[];
  scope: Scope;
  tokenHash: string;
}

/** Tokens are random and only their hashes are stored, so deleting a row revokes one. */
export class Sessions {
  constructor(
    private readonly core: Core,
    private readonly passwords: Passwords,
  ) {}

  async signIn(username: string, password: string, address: string): Promise<string> {
    const { reads, writes, journal, clock, log } = this.core;
    const account = await reads
      .selectFrom('accounts')
      .select(['id', 'passwordHash'])
      .where(sql`lower(${sql.ref('username')})`, '=', sql`lower(${username})`)
      .where('deletedAt', 'is', null)
      .where('status', '=', 'normal')
      .executeTakeFirst();
    if (!(await this.passwords.matches(password, account?.passwordHash)) || !account) {
      log.warn({ address, accountId: account?.id }, 'sign-in refused');
      throw new ApiError('bad-credentials');
    }

    const token = randomBytes(32).toString('base64url');
    const accountId = account.id;
    await writes.run(async (tx) => {
      // The password may have been changed while the old one was being checked.
      const { passwordHash } = await tx.db
        .selectFrom('accounts')
        .select('passwordHash')
        .where('id', '=', accountId)
        .executeTakeFirstOrThrow();
      if (passwordHash !== account.passwordHash) throw new ApiError('bad-credentials');

      const now = clock.now();
      await tx.db
        .deleteFrom('sessions')
        .where('usedAt', '<', now - IDLE_LIMIT_MS)
        .execute();
      await tx.db
        .insertInto('sessions')
        .values({ tokenHash: hashSecret(token), accountId, createdAt: now, usedAt: now })
        .execute();
      await journal.append(tx, [
        { type: 'account.signed-in', body: { accountId }, actor: { accountId, address } },
      ]);
    });
    return token;
  }

  signOut(caller: Caller): Promise<void> {
    const { writes, journal, changes } = this.core;
    return writes.run(async (tx) => {
      await tx.db.deleteFrom('sessions').where('tokenHash', '=', caller.tokenHash).execute();
      await journal.append(tx, [
        { type: 'account.signed-out', body: { accountId: caller.accountId }, actor: caller },
      ]);
      changes.rightsChanged(tx);
    });
  }

  authenticate(token: string, address: string): Promise<Caller | undefined> {
    return this.refresh({ tokenHash: hashSecret(token), address });
  }

  /** The caller's rights as they are now, or undefined once the session has ended. */
  async refresh({
    tokenHash,
    address,
  }: Pick<Caller, 'tokenHash' | 'address'>): Promise<Caller | undefined> {
    const { reads, clock } = this.core;
    const now = clock.now();
    const row = await reads
      .selectFrom('sessions')
      .innerJoin('accounts', 'accounts.id', 'sessions.accountId')
      .innerJoin('roles', 'roles.id', 'accounts.roleId')
      .select([
        'accountId',
        'usedAt',
        'username',
        'accounts.name',
        'mustChangePassword',
        'districtId',
        'dataScope',
        'marks',
      ])
      .where('tokenHash', '=', tokenHash)
      .where('usedAt', '>', now - IDLE_LIMIT_MS)
      .where('sessions.createdAt', '>', now - AGE_LIMIT_MS)
      .where('accounts.status', '=', 'normal')
      .where('accounts.deletedAt', 'is', null)
      .executeTakeFirst();
    if (!row) return undefined;
    if (now - row.usedAt > USE_NOTED_EVERY_MS) await this.noteUse(tokenHash, now);

    const granted: string[] = JSON.parse(row.marks);
    return {
      accountId: row.accountId,
      address,
      username: row.username,
      name: row.name,
      mustChangePassword: row.mustChangePassword === 1,
      marks: MARKS.filter((mark) => granted.includes('*') || granted.includes(mark)),
      scope: await resolveScope(reads, row),
      tokenHash,
    };
  }

  async passwordIs(caller: Caller, password: string): Promise<boolean> {
    const { passwordHash } = await this.core.reads
      .selectFrom('accounts')
      .select('passwordHash')
      .where('id', '=', caller.accountId)
      .executeTakeFirstOrThrow();
    return this.passwords.matches(password, passwordHash);
  }

  /** A failure is only logged: people must still be able to look when the disk is full. */
  private noteUse(tokenHash: string, usedAt: number) {
    return this.core.writes
      .run((tx) =>
        tx.db.updateTable('sessions').set({ usedAt }).where('tokenHash', '=', tokenHash).execute(),
      )
      .catch((err) => this.core.log.error({ err }, 'could not extend a session'));
  }
}
