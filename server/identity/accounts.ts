import type { Mark } from '../contract/marks.ts';
import { type Core, ownedHere } from '../core.ts';
import { newId } from '../db/ids.ts';
import { bit, type DataScope } from '../db/tables.ts';
import type { Actor } from '../journal/entries.ts';
import { type Passwords, randomPassword } from './passwords.ts';

/** The same on every node, so that built-in rows never clash. */
const ADMINISTRATOR_ROLE_ID = 'role-administrator';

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
  password: string;
  mustChangePassword?: boolean;
  roleId: string;
  districtId?: string;
  siteIds?: string[];
}

export class Accounts {
  constructor(
    private readonly core: Core,
    private readonly passwords: Passwords,
  ) {}

  /** Creates `admin` on the first start. Returns its password if that had to be made up. */
  async ensureAdministrator(chosenPassword?: string): Promise<string | undefined> {
    const { reads } = this.core;
    if (await reads.selectFrom('accounts').select('id').limit(1).executeTakeFirst())
      return undefined;

    const roleId = ADMINISTRATOR_ROLE_ID;
    if (
      !(await reads.selectFrom('roles').select('id').where('id', '=', roleId).executeTakeFirst())
    ) {
      await this.createRole({
        id: roleId,
        name: 'Administrator',
        identifier: 'administrator',
        dataScope: 'all',
        marks: ['*'],
      });
    }
    const password = chosenPassword ?? randomPassword();
    await this.create({
      username: 'admin',
      name: 'admin',
      password,
      mustChangePassword: !chosenPassword,
      roleId,
    });
    return chosenPassword ? undefined : password;
  }

  createRole({ id = newId(), ...role }: NewRole): Promise<string> {
    return this.core.writes.run(async (tx) => {
      const row = { ...ownedHere(this.core, id, null), ...role, marks: JSON.stringify(role.marks) };
      await tx.db.insertInto('roles').values(row).execute();
      await this.core.journal.append(tx, [
        { type: 'row.created', body: { resource: 'roles', id, revision: 1, after: role } },
      ]);
      return id;
    });
  }

  async create(account: NewAccount): Promise<string> {
    const { username, name, phone = null, roleId, districtId = null, siteIds = [] } = account;
    const passwordHash = await this.passwords.hash(account.password);
    const id = newId();
    await this.core.writes.run(async (tx) => {
      const personal = { username, name, phone };
      const after = { roleId, districtId, status: 'normal' as const };
      const mustChangePassword = bit(account.mustChangePassword);
      await tx.db
        .insertInto('accounts')
        .values({
          ...ownedHere(this.core, id, null),
          ...personal,
          ...after,
          passwordHash,
          mustChangePassword,
        })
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
    });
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
