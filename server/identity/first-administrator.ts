import { accounts } from '../contract/resources/accounts.ts';
import { ADMINISTRATOR_ROLE } from '../contract/resources/roles.ts';
import type { Core } from '../core.ts';
import type { Db } from '../db/tables.ts';
import { validate } from '../http/validate.ts';
import { type ResourceStore, storeNamed } from '../resources/store.ts';
import type { ResourceWriter } from '../resources/writing.ts';
import { newPerson } from './accounts/account-store.ts';
import { type Passwords, randomPassword } from './passwords.ts';
import { APPLIANCE } from './rights.ts';

export async function anyAccountExists(db: Db): Promise<boolean> {
  return (await db.selectFrom('accounts').select('id').limit(1).executeTakeFirst()) !== undefined;
}

/** The account `admin`, which the first start creates. */
export class FirstAdministrator {
  private readonly password: string;
  private hashing: Promise<string> | undefined;

  /** Without a chosen password it gets a random one, which must be changed. */
  constructor(
    private readonly passwords: Passwords,
    private readonly chosen: string | undefined,
  ) {
    this.password = chosen ?? randomPassword();
  }

  /** The hash takes as long as the migrations do, so a first start runs the two side by side. */
  startHashing(): Promise<string> {
    this.hashing ??= this.passwords.hash(this.password);
    return this.hashing;
  }

  /** Does nothing once there is an account. Returns the password if it had to be made up. */
  async create({ reads, writes }: Core, writer: ResourceWriter, stores: readonly ResourceStore[]) {
    if (await anyAccountExists(reads)) return undefined;
    const values = validate(accounts.fields, {
      username: 'admin',
      name: 'admin',
      roleId: ADMINISTRATOR_ROLE,
    });
    const issued = newPerson(await this.startHashing(), !this.chosen);
    return writes.run(async (tx) => {
      // Another process may have been first.
      if (await anyAccountExists(tx.db)) return undefined;
      await writer.createIn(tx, storeNamed(stores, accounts.name), APPLIANCE, values, issued);
      return this.chosen ? undefined : this.password;
    });
  }
}
