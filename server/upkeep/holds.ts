import type { Hold } from '../contract/upkeep.ts';
import type { Core } from '../core.ts';
import type { Db } from '../db/tables.ts';
import { readSetting } from '../system/settings.ts';

/** While there is one, keys and phones keep the passes that they have and get no others. */
export async function holdsOn({ time }: Pick<Core, 'time'>, db: Db): Promise<Hold[]> {
  const holds: Hold[] = time.doubt() ? ['clock'] : [];
  return (await readSetting(db, 'restored')) === undefined ? holds : [...holds, 'restore'];
}
