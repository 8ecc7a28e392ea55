import { existsSync } from 'node:fs';
import { Command, Option } from 'commander';
import { formatDuration } from '../contract/durations.ts';
import { claimDataFolder } from '../system/data-folder.ts';
import { Fatal } from '../system/fatal.ts';
import { isoTime } from '../system/iso-time.ts';
import { refusePaired } from '../system/pairing.ts';
import { restoreBackup } from '../upkeep/backups/restoring.ts';
import { DEFAULT_DATA, dataOption, passphraseFromEnvironment } from './options.ts';
import { print } from './terminal.ts';

export function restoreCommand(): Command {
  return new Command('restore')
    .description('put a backup into the data folder, while the appliance is stopped')
    .argument(
      '<file>',
      'the backup; if it is encrypted, its passphrase is in SITEWARDEN_BACKUP_PASSPHRASE',
    )
    .addOption(dataOption().default(DEFAULT_DATA))
    .addOption(new Option('--force', 'even a backup that failed its check, or another appliance’s'))
    .action(async (file: string, { data, force = false }: { data: string; force?: boolean }) => {
      if (!existsSync(file)) throw new Fatal(`there is no file ${file}`);
      refusePaired(data);
      process.umask(0o077);
      const release = claimDataFolder(data, 'stop it first');
      const order = { data, file, force, passphrase: passphraseFromEnvironment(), now: Date.now() };
      const { manifest, restored, keepsKey, aside } = await restoreBackup(order).finally(release);
      const { backupAt, lostUntil } = restored;
      const span = formatDuration(Math.round((lostUntil - backupAt) / 1000), 'en-US');
      print([
        `Restored the backup of ${isoTime(backupAt)}.`,
        `  Lost: what was done from then until ${isoTime(lostUntil)} (${span}). Locks send again the events that they still hold.`,
        ...(manifest.withFiles
          ? []
          : [
              '  It has no pictures, clips, packages or map. Those in the folder are left as they are.',
            ]),
        ...(keepsKey
          ? ['  The signing key has been replaced since, and the present one is kept.']
          : []),
        ...(aside ? [`  What it replaced is in ${aside}; delete that when all is well.`] : []),
        'Start the appliance. Keys and phones get no new passes until an administrator has revoked again',
        'what was revoked in that time, and said so under System health.',
      ]);
    });
}
