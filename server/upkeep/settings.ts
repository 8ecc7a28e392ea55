import { initialOf } from '../contract/fields.ts';
import { type UpkeepSettings, upkeepFields } from '../contract/upkeep.ts';
import type { Db } from '../db/tables.ts';
import { readSetting } from '../system/settings.ts';

/** Its secrets are sealed by the vault. */
export type StoredUpkeep = UpkeepSettings &
  Record<'sealedPassphrase' | 'sealedHeartbeat', string | null> & {
    /** When a retention was last made shorter. */
    shortenedAt?: number;
  };

const INITIAL = {
  ...Object.fromEntries(
    Object.entries(upkeepFields)
      .filter(([name, field]) => !('secret' in field) && !name.startsWith('remove'))
      .map(([name, field]) => [name, initialOf(field)]),
  ),
  sealedPassphrase: null,
  sealedHeartbeat: null,
};

export async function readUpkeep(db: Db): Promise<StoredUpkeep> {
  return { ...INITIAL, ...JSON.parse((await readSetting(db, 'upkeep')) ?? '{}') };
}
