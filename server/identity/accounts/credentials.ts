import type { Updateable } from 'kysely';
import type { Core } from '../../core.ts';
import { bit } from '../../db/column-types.ts';
import type { Tables } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import type { AccountEvent, Actor } from '../../journal/entries.ts';
import { hashSecret } from '../../system/secrets.ts';
import { endSessions } from '../sessions.ts';

/** Who did it, and by which call or command where that is worth telling. */
export interface Doer {
  actor?: Actor;
  call?: string;
}

/** Changes columns that are not the account's fields, and journals that as `event`. */
export async function changeAccount(
  { journal, changes, clock }: Core,
  tx: Tx,
  accountId: string,
  event: AccountEvent,
  { actor, call }: Doer,
  columns: Updateable<Tables['accounts']> = {},
) {
  await tx.db
    .updateTable('accounts')
    .set((eb) => ({ ...columns, revision: eb('revision', '+', 1), updatedAt: clock.now() }))
    .where('id', '=', accountId)
    .execute();
  await journal.append(tx, [{ type: `account.${event}`, body: { accountId, call }, actor }]);
  changes.changed(tx, 'accounts', [accountId]);
  changes.rightsChanged(tx, [accountId]);
}

interface NewPassword extends Doer {
  passwordHash: string;
  event: 'password-changed' | 'password-reset';
  /** Someone else has seen it, so it must be changed at the next sign-in. */
  provisional?: true;
  /** The password itself, if it is a random one. */
  generated?: string;
  /** The token hash of the one session that goes on. */
  keepSession?: string;
}

/** Ends the account's sessions and its reset links. */
export async function setPassword(core: Core, tx: Tx, accountId: string, change: NewPassword) {
  const { passwordHash, event, provisional, generated, keepSession } = change;
  await changeAccount(core, tx, accountId, event, change, {
    passwordHash,
    generatedHash: generated ? hashSecret(generated) : null,
    mustChangePassword: bit(provisional),
    ...(event === 'password-reset' && { resetAt: core.clock.now() }),
  });
  await endSessions(core, tx, [accountId], keepSession);
  await tx.db
    .deleteFrom('mail_links')
    .where('accountId', '=', accountId)
    .where('purpose', '=', 'reset')
    .execute();
}

export async function turnOffTotp(core: Core, tx: Tx, accountId: string, doer: Doer) {
  await changeAccount(core, tx, accountId, 'totp-disabled', doer, {
    totpSecret: null,
    totpStep: null,
  });
  await tx.db.deleteFrom('recovery_codes').where('accountId', '=', accountId).execute();
}
