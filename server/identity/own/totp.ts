import { randomInt } from 'node:crypto';
import { Secret, TOTP } from 'otpauth';
import type { TotpSetup } from '../../contract/session.ts';
import type { Tx } from '../../db/write-queue.ts';
import { hashSecret } from '../../system/secrets.ts';
import { Tickets } from '../../system/tickets.ts';
import { changeAccount } from '../accounts/credentials.ts';
import type { Parts } from '../parts.ts';
import type { Caller } from '../sessions.ts';

const STEP_MS = 30_000;
const SETUP_LIFE_MS = 15 * 60_000;
const RECOVERY_CODES = 10;
const LEGIBLE = 'abcdefghjkmnpqrstuvwxyz23456789';

/** 16 characters, about 79 bits: too many to guess back from a fast hash. */
function newRecoveryCode(): string {
  const group = () => Array.from({ length: 4 }, () => LEGIBLE[randomInt(LEGIBLE.length)]).join('');
  return [group(), group(), group(), group()].join('-');
}

const bare = (code: string) => code.replace(/[\s-]/g, '').toLowerCase();

/** RFC 6238 with the parameters that every authenticator app takes: SHA-1, 6 digits, 30 seconds. */
export class Totp {
  /** By session: a secret that has been shown and not yet confirmed. It is sealed, as a session's hash is stored. */
  private readonly offered: Tickets<string>;

  constructor(private readonly parts: Parts) {
    this.offered = new Tickets(parts.core, 'totp-offers', SETUP_LIFE_MS);
  }

  /** Asking again gives the same secret, so that a reloaded page does not void a scanned code. */
  async offer({ tokenHash, language }: Caller, label: string): Promise<TotpSetup> {
    const secret = (await this.offeredTo(tokenHash)) ?? new Secret({ size: 20 }).base32;
    await this.offered.set(tokenHash, this.parts.vault.seal(secret));
    const issuer = this.parts.core.config.title[language].replaceAll(':', ' ');
    const uri = new TOTP({ issuer, label, secret }).toString();
    const { default: qrcode } = await import('qrcode');
    const svg = await qrcode.toString(uri, { type: 'svg' });
    return {
      secret,
      uri,
      image: `data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`,
    };
  }

  /** Turns two-step sign-in on, if the code fits the secret that was offered. */
  async confirm(tx: Tx, caller: Caller, code: string): Promise<'done' | 'wrong' | 'expired'> {
    const { core, vault } = this.parts;
    const secret = await this.offeredTo(caller.tokenHash);
    if (!secret) return 'expired';
    const totpStep = this.stepOf(secret, code);
    if (totpStep === undefined) return 'wrong';
    const columns = { totpSecret: vault.seal(secret), totpStep };
    await changeAccount(core, tx, caller.accountId, 'totp-enabled', caller, columns);
    await this.offered.take(caller.tokenHash);
    return 'done';
  }

  /** Replaces the account's recovery codes. Only their hashes are kept. */
  async issueRecoveryCodes(tx: Tx, accountId: string): Promise<string[]> {
    const codes = Array.from({ length: RECOVERY_CODES }, newRecoveryCode);
    const rows = codes.map((code) => ({ accountId, codeHash: hashSecret(bare(code)) }));
    await tx.db.deleteFrom('recovery_codes').where('accountId', '=', accountId).execute();
    await tx.db.insertInto('recovery_codes').values(rows).execute();
    return codes;
  }

  /** Takes an authenticator code or a recovery code, each of them once. */
  accept(actor: Caller['actor'], code: string): Promise<boolean> {
    const { core, vault } = this.parts;
    const { accountId } = actor;
    return core.writes.run(async (tx) => {
      const used = await tx.db
        .deleteFrom('recovery_codes')
        .where((eb) => eb.and({ accountId, codeHash: hashSecret(bare(code)) }))
        .executeTakeFirst();
      if (used.numDeletedRows > 0) {
        await core.journal.append(tx, [
          { type: 'account.recovery-code-used', body: { accountId }, actor },
        ]);
        return true;
      }
      const account = await tx.db
        .selectFrom('accounts')
        .select(['totpSecret', 'totpStep'])
        .where('id', '=', accountId)
        .executeTakeFirstOrThrow();
      if (account.totpSecret === null) return false;
      const secret = vault.open(account.totpSecret);
      if (!secret)
        core.log.error({ accountId }, 'secrets.key has changed; only recovery codes work');
      const totpStep = secret ? this.stepOf(secret, code) : undefined;
      if (totpStep === undefined || totpStep <= (account.totpStep ?? -1)) return false;
      await tx.db.updateTable('accounts').set({ totpStep }).where('id', '=', accountId).execute();
      return true;
    });
  }

  private async offeredTo(tokenHash: string) {
    const sealed = await this.offered.get(tokenHash);
    return sealed && this.parts.vault.open(sealed);
  }

  /** One step either way allows for a phone's clock and for slow typing. */
  private stepOf(secret: string, code: string): number | undefined {
    const [timestamp, token] = [this.parts.core.clock.now(), bare(code)];
    if (!/^\d{6}$/.test(token)) return undefined;
    const away = new TOTP({ secret }).validate({ token, timestamp, window: 1 });
    return away === null ? undefined : Math.floor(timestamp / STEP_MS) + away;
  }
}
