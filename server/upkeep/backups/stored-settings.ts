import { connectForReading, withKysely } from '../../db/connection.ts';
import { explain } from '../../db/database.ts';
import { databaseFile, vaultKeyFile } from '../../system/data-folder.ts';
import { Fatal } from '../../system/fatal.ts';
import { readSetting } from '../../system/settings.ts';
import { Vault } from '../../system/vault.ts';
import { readUpkeep, type StoredUpkeep } from '../settings.ts';

/** Throws sooner than let a backup that was meant to be encrypted be written plain. */
export function passphraseIn({ sealedPassphrase }: StoredUpkeep, vault: Vault) {
  const passphrase = sealedPassphrase === null ? undefined : vault.open(sealedPassphrase);
  if (sealedPassphrase !== null && passphrase === undefined)
    throw new Fatal('the backups’ passphrase cannot be read without secrets.key; enter it again');
  return passphrase;
}

/** The console's settings for backups, from a database of any release that this process does not have open. */
export async function storedSettings(data: string) {
  const file = databaseFile(data);
  try {
    const db = withKysely(connectForReading(file));
    try {
      const settings = await readUpkeep(db);
      const passphrase = () => passphraseIn(settings, new Vault(vaultKeyFile(data)));
      return {
        nodeId: (await readSetting(db, 'nodeId')) ?? '',
        kept: settings.backupsKept,
        passphrase,
      };
    } finally {
      await db.destroy();
    }
  } catch (error) {
    throw explain(error, file);
  }
}
