import type { Db } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';

type Key =
  | 'nodeId'
  | 'role'
  | 'journalStream'
  | 'signingKeyId'
  | 'demo'
  | 'config'
  | 'mail'
  | 'deviceProofKey'
  | 'link'
  | 'linkCursor'
  | 'owedTables'
  | 'shareVersion'
  | 'chainCheck'
  | 'signingKeys'
  | 'checkpoint'
  | 'clock'
  | 'upkeep'
  | 'restored'
  | 'listGeneration'
  | 'watchedSince'
  | 'offBoxAt'
  | 'laterKeys'
  | 'pruning';

export async function readSetting(db: Db, key: Key): Promise<string | undefined> {
  const row = await db
    .selectFrom('settings')
    .select('value')
    .where('key', '=', key)
    .executeTakeFirst();
  return row?.value;
}

export async function writeSetting(tx: Tx, key: Key, value: string) {
  await tx.db
    .insertInto('settings')
    .values({ key, value })
    .onConflict((conflict) => conflict.column('key').doUpdateSet({ value }))
    .execute();
}

/** The stored value, or `first` on the first start. */
export async function settingOr(tx: Tx, key: Key, first: string): Promise<string> {
  const stored = await readSetting(tx.db, key);
  if (stored === undefined) await writeSetting(tx, key, first);
  return stored ?? first;
}
