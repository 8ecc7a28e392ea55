import { existsSync } from 'node:fs';
import { Command } from 'commander';
import pino from 'pino';
import { systemClock } from '../../drivers/clock.ts';
import { createCore } from '../core.ts';
import { openDatabase } from '../db/database.ts';
import { inspectDatabase } from '../db/inspect.ts';
import { recoverAccount } from '../identity/accounts/recovery.ts';
import { recordOperations } from '../operations/recorder.ts';
import { databaseFile } from '../system/data-folder.ts';
import { Fatal } from '../system/fatal.ts';
import { refusePaired } from '../system/pairing.ts';
import { storedRole } from '../system/role.ts';
import { backUpBeforeMigrating } from '../upkeep/backups/upgrading.ts';
import { DEFAULT_DATA, databaseOption, dataOption, userOption } from './options.ts';
import { print } from './terminal.ts';

interface Options {
  data: string;
  database?: string;
  user: string;
}

export function resetPasswordCommand(): Command {
  return new Command('reset-password')
    .description(
      'give an account a new password and turn off its second step; safe while the appliance runs',
    )
    .argument('[user]', 'the same as --user')
    .addOption(dataOption().default(DEFAULT_DATA))
    .addOption(databaseOption())
    .addOption(userOption())
    .action(async (named: string | undefined, { data, database: url, user }: Options) => {
      const file = databaseFile(data);
      if (url === undefined) refusePaired(data);
      // It refuses a database that is not ours, in which opening would make our tables.
      if (url !== undefined) await inspectDatabase(file, storedRole, url);
      else if (!existsSync(file)) throw new Fatal(`there is no database at ${file}`);
      if (url === undefined) await backUpBeforeMigrating(data, Date.now());
      const database = await openDatabase(file, url);
      try {
        const role = await storedRole(database.reads);
        const core = await createCore(database, {
          data,
          role,
          clock: systemClock,
          log: pino({ level: 'silent' }),
        });
        recordOperations(core, []);
        const { username, password, hadTotp, barred } = await recoverAccount(
          core,
          (named ?? user).trim(),
        );
        print([
          `Sign in as ${username}. This password is shown once and must be changed:`,
          `  Password  ${password}`,
          `The account’s sessions have ended${hadTotp ? ', and its two-step sign-in is off' : ''}.`,
          ...(barred
            ? ['It is still disabled or its company suspended, which an administrator can undo.']
            : []),
        ]);
      } finally {
        await database.close();
      }
    });
}
