import { createHmac } from 'node:crypto';
import type { Db } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { hashSecret, newSecret, secretMatches } from '../../system/secrets.ts';
import { readSetting, settingOr } from '../../system/settings.ts';

/*
 * Proof that a browser has known an account's present password. It grants nothing but a throttle
 * that strangers cannot reach.
 */

interface Owner {
  id: string;
  passwordHash: string | null;
}

const proofFor = (key: string, owner: Owner | undefined) =>
  createHmac('sha256', key).update(`${owner?.id} ${owner?.passwordHash}`).digest('base64url');

export async function issueDeviceProof(tx: Tx, owner: Owner): Promise<string> {
  return proofFor(await settingOr(tx, 'deviceProofKey', newSecret()), owner);
}

/** Does the same work whether or not there is an owner, so that its time tells nothing. */
export async function provesDevice(db: Db, owner: Owner | undefined, proof: string | null) {
  const key = await readSetting(db, 'deviceProofKey');
  if (!key || !proof) return false;
  return secretMatches(proof, hashSecret(proofFor(key, owner))) && owner !== undefined;
}
