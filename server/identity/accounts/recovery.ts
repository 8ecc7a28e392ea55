import type { Core } from '../../core.ts';
import { isUsername } from '../../db/expressions.ts';
import { Fatal } from '../../system/fatal.ts';
import { fullAdministrators } from '../authority.ts';
import { Passwords, randomPassword } from '../passwords.ts';
import { setPassword, turnOffTotp } from './credentials.ts';

const BY_COMMAND = { call: 'sitewarden reset-password' };

/** For whoever holds the data folder: a new password, and no second step. */
export async function recoverAccount(core: Core, username: string) {
  const password = randomPassword();
  const passwordHash = await new Passwords().hash(password);
  return core.writes.run(async (tx) => {
    const account = await tx.db
      .selectFrom('accounts')
      .leftJoin('companies', 'companies.id', 'accounts.companyId')
      .select([
        'accounts.id',
        'username',
        'totpSecret',
        'accounts.status',
        'companies.status as company',
      ])
      .where(isUsername(username))
      .where('accounts.deletedAt', 'is', null)
      .executeTakeFirst();
    if (!account) {
      const administrators = await fullAdministrators(tx.db).select('username').execute();
      const names = administrators.map((other) => other.username).join(', ');
      throw new Fatal(`there is no account called ${username}; the administrators are: ${names}`);
    }
    const change = { passwordHash, event: 'password-reset', provisional: true } as const;
    await setPassword(core, tx, account.id, { ...change, generated: password, ...BY_COMMAND });
    const hadTotp = account.totpSecret !== null;
    if (hadTotp) await turnOffTotp(core, tx, account.id, BY_COMMAND);
    const barred = account.status === 'disabled' || account.company === 'suspended';
    return { username: account.username, password, hadTotp, barred };
  });
}
