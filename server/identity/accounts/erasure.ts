import { sql } from 'kysely';
import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { bit } from '../../db/column-types.ts';
import type { Db } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { ApiError } from '../../http/api-error.ts';
import { dropOldVersions, entriesConcerning, forget } from '../../operations/forgetting.ts';
import { findRow, requireRow } from '../../resources/reading.ts';
import { writeImage } from '../../system/images.ts';
import { assertManages } from '../authority.ts';
import type { Parts } from '../parts.ts';
import { blankRegistrations } from '../registrations/store.ts';
import type { Caller } from '../sessions.ts';
import { changeAccount } from './credentials.ts';

/** Log entries to a transaction, so that years of them delay no door. */
const SLICE = 50;

export const ERASED_COLUMNS = {
  username: null,
  phone: null,
  email: null,
  idNumber: null,
  idNumberMasked: null,
  remark: null,
  passwordHash: null,
  generatedHash: null,
  totpSecret: null,
  photoAt: null,
};

/**
 * Deletes the account if it is not deleted yet, then erases who it was. It is marked as erased
 * last, so an erasure that was cut short shows as not done, and can be run again.
 */
export async function eraseAccount({ core, writer, stores }: Parts, caller: Caller, id: string) {
  await core.writes.run(async (tx) => {
    if (await findRow(tx.db, stores.accounts, caller, id))
      await writer.deleteIn(tx, stores.accounts, caller, [id]);
    else if ((await requireRow(tx.db, stores.formerAccounts, caller, id)).erasedAt)
      throw new ApiError('wrong-state', {
        message: text('This has already been erased', '个人数据已清除'),
      });
    await assertManages(tx.db, caller, id);
    if (id === caller.accountId)
      throw new ApiError('wrong-state', {
        message: text('You cannot erase yourself', '不能清除自己的账号'),
      });
  });
  await eraseTraces(core, id, (tx) => {
    const columns = {
      ...ERASED_COLUMNS,
      name: `#${id.slice(-6)}`,
      erasedAt: core.clock.now(),
      erasedHere: bit(true),
    };
    return changeAccount(core, tx, id, 'erased', caller, columns);
  });
}

/** All that this node holds of them beside their account. `last` is in the last transaction. */
export async function eraseTraces(core: Core, id: string, last: (tx: Tx) => Promise<void>) {
  const { writes, reads, slowReads } = core;
  const registrationIds = await registrationsOf(reads, id);

  const person = [id, ...registrationIds];
  const entries = await slowReads.all(entriesConcerning(reads, person));
  for (let start = 0; start < entries.length; start += SLICE)
    await writes.run((tx) => forget(tx, person, entries.slice(start, start + SLICE)));

  await writes.run(async (tx) => {
    for (const table of ['recovery_codes', 'mail_links'] as const)
      await tx.db.deleteFrom(table).where('accountId', '=', id).execute();
    await writeImage(tx, `photo/${id}`, null);
    const faces = tx.db
      .selectFrom('commands')
      .select(sql<string>`'face/' || id`.as('key'))
      .where('userId', '=', id);
    await tx.db.deleteFrom('images').where('key', 'in', faces).execute();
    await blankRegistrations(core, tx, registrationIds);
    await last(tx);
  });
  await dropOldVersions(core);
}

/** The one that became the account, and any other in the same name with a detail in common. */
async function registrationsOf(db: Db, accountId: string) {
  const rows = await db
    .selectFrom('registrations')
    .innerJoin('accounts', (join) => join.on('accounts.id', '=', accountId))
    .select('registrations.id')
    .where((eb) => {
      const same = (column: 'name' | 'username' | 'phone' | 'email') =>
        eb(`registrations.${column}`, '=', eb.ref(`accounts.${column}`));
      return eb('accountId', '=', accountId).or(
        same('name').and(eb.or([same('username'), same('phone'), same('email')])),
      );
    })
    .execute();
  return rows.map(({ id }) => id);
}
