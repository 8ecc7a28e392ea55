import type { Mark } from '../contract/marks.ts';
import { type Core, ownedHere } from '../core.ts';
import { newId } from '../db/ids.ts';
import { bit, type DataScope, type Db } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import type { Actor } from '../journal/entries.ts';
import type { Passwords } from './passwords.ts';

interface NewRole {
  id?: string;
  name: string;
  identifier: string;
  dataScope: DataScope;
  marks: readonly (Mark | '*')[];
}

interface NewAccount {
  username: string;
  name: string;
  phone?: string;
  passwordHash: string;
  mustChangePassword?: boolean;
  roleId: string;
  districtId?: string;
  siteIds?: string[];
}

export async function anyAccountExists(db: Db): Promise<boolean> {
  return (await db.selectFrom('accounts').select('id').limit(1).executeTakeFirst()) !== undefined;
}

export class Accounts {
  constructor(
    private readonly core: Core,
    private readonly passwords: Passwords,
  ) {}

  async createRole(tx: Tx, { id = newId(), ...role }: NewRole): Promise<string> {
    const row = { ...ownedHere(this.core, id, null), ...role, marks: JSON.stringify(role.marks) };
    await tx.db.insertInto('roles').values(row).execute();
    await this.core.journal.append(tx, [
      { type: 'row.created', body: { resource: 'roles', id, revision: 1, after: role } },
    ]);
    return id;
  }

  async create(tx: Tx, account: NewAccount): Promise<string> {
    const { username, name, phone = null, roleId, districtId = null, siteIds = [] } = account;
    const id = newId();
    const personal = { username, name, phone };
    const after = { roleId, districtId, status: 'normal' as const };
    const secret = {
      passwordHash: account.passwordHash,
      mustChangePassword: bit(account.mustChangePassword),
    };
    await tx.db
      .insertInto('accounts')
      .values({ ...ownedHere(this.core, id, null), ...personal, ...after, ...secret })
      .execute();
    for (const siteId of siteIds) {
      await tx.db.insertInto('account_sites').values({ accountId: id, siteId }).execute();
    }
    await this.core.journal.append(tx, [
      {
        type: 'row.created',
        body: { resource: 'accounts', id, revision: 1, after: { ...after, siteIds } },
        personal: { after: personal },
      },
    ]);
    return id;
  }

  /** Ends every session of the account but the one whose token hash is `keepSession`. */
  async setPassword(
    accountId: string,
    password: string,
    by?: { actor: Actor; keepSession: string },
  ) {
    const passwordHash = await this.passwords.hash(password);
    const { writes, journal, clock, changes } = this.core;
    await writes.run(async (tx) => {
      await tx.db
        .updateTable('accounts')
        .set((eb) => ({
          passwordHash,
          mustChangePassword: 0,
          revision: eb('revision', '+', 1),
          updatedAt: clock.now(),
        }))
        .where('id', '=', accountId)
        .execute();
      await tx.db
        .deleteFrom('sessions')
        .where('accountId', '=', accountId)
        .where('tokenHash', '!=', by?.keepSession ?? '')
        .execute();
      await journal.append(tx, [
        { type: 'account.password-changed', body: { accountId }, actor: by?.actor },
      ]);
      changes.rightsChanged(tx);
    });
  }
}
