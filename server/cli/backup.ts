import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Command } from 'commander';
import { LEAST_PASSPHRASE } from '../contract/upkeep.ts';
import { databaseFile, pairingFile } from '../system/data-folder.ts';
import { Fatal } from '../system/fatal.ts';
import { DATABASE, KEYS } from '../upkeep/backups/contents.ts';
import { makeBackup } from '../upkeep/backups/making.ts';
import { storedSettings } from '../upkeep/backups/stored-settings.ts';
import { DEFAULT_DATA, dataOption, option, passphraseFromEnvironment } from './options.ts';
import { print } from './terminal.ts';

interface Options {
  data: string;
  out: string;
  withoutFiles?: boolean;
}

export function backupCommand(): Command {
  return new Command('backup')
    .description(
      'write a checked copy of the database, keys and files; safe while the appliance runs',
    )
    .addOption(dataOption().default(DEFAULT_DATA))
    .addOption(
      option(
        '--out <file>',
        'the file to write, in place of any that is there',
      ).makeOptionMandatory(),
    )
    .addOption(option('--without-files', 'leave out pictures, clips, packages and the map'))
    .addHelpText(
      'after',
      '\nIt is encrypted with SITEWARDEN_BACKUP_PASSPHRASE, or else with the console’s passphrase if there is one.',
    )
    .action(async ({ data, out: named, withoutFiles }: Options) => {
      const out = resolve(named);
      if (existsSync(pairingFile(data)))
        throw new Fatal(
          'this centre is on PostgreSQL; back it up with pg_dump, and copy its data folder',
        );
      if (!existsSync(databaseFile(data)))
        throw new Fatal(`there is no database at ${databaseFile(data)}`);
      if (statSync(out, { throwIfNoEntry: false })?.isFile() === false)
        throw new Fatal(`${out} is not a file; give --out a file’s name, such as backup.tar.gz`);
      if (!existsSync(dirname(out))) throw new Fatal(`there is no folder ${dirname(out)}`);
      if ([DATABASE, ...KEYS].some((name) => out.startsWith(resolve(data, name))))
        throw new Fatal(`${out} is one of the appliance’s own files`);
      const given = passphraseFromEnvironment();
      if (given !== undefined && given.length < LEAST_PASSPHRASE)
        throw new Fatal(
          `SITEWARDEN_BACKUP_PASSPHRASE needs at least ${LEAST_PASSPHRASE} characters`,
        );
      const passphrase = given ?? (await storedSettings(data)).passphrase();
      const order = { data, passphrase, createdAt: Date.now(), withFiles: !withoutFiles };
      const { fault, bytes } = await makeBackup(order, out);
      const size = `${(bytes / 2 ** 20).toFixed(1)} MB`;
      const secrecy =
        passphrase === undefined
          ? 'It is not encrypted, and holds the keys to every door'
          : `It is encrypted with ${given ? 'the given' : 'the console’s'} passphrase`;
      print([
        fault
          ? `FAILED: ${fault}. ${out} is written, and marked as bad.`
          : `OK: ${out} (${size}) is written and checked.`,
        `  ${secrecy}.`,
      ]);
      if (fault) process.exitCode = 1;
    });
}
