import { isSignedBy, type Signer } from '../../drivers/lock/signing.ts';
import type { Db } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { readSetting, writeSetting } from '../system/settings.ts';

/** What retention has removed. It is signed, so that whoever can write only the database cannot pass a deletion off as that. */
export interface Checkpoint {
  /** By stream, the position and hash of the last entry that is gone. */
  streams: Record<string, [position: number, hash: string]>;
  /** Door records from before this may be gone. */
  recordsBefore: number;
}

const NONE: Checkpoint = { streams: {}, recordsBefore: 0 };

/** With a beginning that no instruction has. */
const bytesOf = (json: string) => Buffer.from(`sitewarden checkpoint\n${json}`);

/** Undefined if it is not signed with this key. */
export async function readCheckpoint(db: Db, publicKey: string): Promise<Checkpoint | undefined> {
  const stored = await readSetting(db, 'checkpoint');
  if (stored === undefined) return structuredClone(NONE);
  const [signature = '', json = ''] = stored.split('\n');
  return isSignedBy(publicKey, bytesOf(json), signature) ? JSON.parse(json) : undefined;
}

/** For what proves nothing. */
export async function uncheckedCheckpoint(db: Db): Promise<Checkpoint> {
  const [, json] = (await readSetting(db, 'checkpoint'))?.split('\n') ?? [];
  return json ? JSON.parse(json) : NONE;
}

export function writeCheckpoint(tx: Tx, signer: Signer, checkpoint: Checkpoint) {
  const json = JSON.stringify(checkpoint);
  const signature = signer.sign(bytesOf(json)).toString('base64url');
  return writeSetting(tx, 'checkpoint', `${signature}\n${json}`);
}

/** A forged one stays as it is. */
export async function signCheckpointAgain(tx: Tx, formerKey: string, signer: Signer) {
  if ((await readSetting(tx.db, 'checkpoint')) === undefined) return;
  const checkpoint = await readCheckpoint(tx.db, formerKey);
  if (checkpoint) await writeCheckpoint(tx, signer, checkpoint);
}
