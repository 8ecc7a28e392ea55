import { createHmac } from 'node:crypto';
import type { Db } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { hashSecret, newSecret, secretMatches } from '../../system/secrets.ts';
import { readSetting, settingOr } from '../../system/settings.ts';

/*
 * Proof that a browser has signed in to an account before. It grants nothing but a throttle that
 * strangers cannot reach. All of an account's browsers share it, so none can stock up on guesses.
 */

const proofFor = (key: string, accountId: string) =>
  createHmac('sha256', key).update(accountId).digest('base64url');

export async function issueDeviceProof(tx: Tx, accountId: string): Promise<string> {
  return proofFor(await settingOr(tx, 'deviceProofKey', newSecret()), accountId);
}

/** Does the same work whether or not there is an account, so that its time tells nothing. */
export async function provesDevice(db: Db, accountId: string | undefined, proof: string | null) {
  const key = await readSetting(db, 'deviceProofKey');
  if (!key || !proof) return false;
  return (
    secretMatches(proof, hashSecret(proofFor(key, accountId ?? ''))) && accountId !== undefined
  );
}
