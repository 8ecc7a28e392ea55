import type { Core } from '../core.ts';
import { type Accounts, anyAccountExists } from './accounts.ts';
import { Passwords, randomPassword } from './passwords.ts';

/** Its id is the same on every node, so that built-in rows never clash. */
const ADMINISTRATOR = {
  id: 'role-administrator',
  name: 'Administrator',
  identifier: 'administrator',
  dataScope: 'all',
  marks: ['*'],
} as const;

/** The account `admin`, which the first start creates. */
export class FirstAdministrator {
  private readonly password: string;
  private hashing: Promise<string> | undefined;

  /** Without a chosen password it gets a random one, which must be changed. */
  constructor(private readonly chosen: string | undefined) {
    this.password = chosen ?? randomPassword();
  }

  /** The hash takes as long as the migrations do, so a first start runs the two side by side. */
  startHashing(): Promise<string> {
    this.hashing ??= new Passwords().hash(this.password);
    return this.hashing;
  }

  /** Does nothing once there is an account. Returns the password if it had to be made up. */
  async create({ reads, writes }: Core, accounts: Accounts): Promise<string | undefined> {
    if (await anyAccountExists(reads)) return undefined;
    const passwordHash = await this.startHashing();
    await writes.run(async (tx) => {
      const roleId = await accounts.createRole(tx, ADMINISTRATOR);
      await accounts.create(tx, {
        username: 'admin',
        name: 'admin',
        passwordHash,
        mustChangePassword: !this.chosen,
        roleId,
      });
    });
    return this.chosen ? undefined : this.password;
  }
}
