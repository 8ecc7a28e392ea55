import { existsSync } from 'node:fs';
import type { Db, Tables } from '../db/tables.ts';
import { readCheckpoint } from '../journal/checkpoint.ts';
import { type BadEntry, verifyJournal } from '../journal/verify.ts';
import { signingKeyFile } from '../system/data-folder.ts';
import { adoptedKeys, readSigner } from '../system/signing-key.ts';
import { firstUnrecorded } from './records-check.ts';

type Outcome = { problem: string } | { heads: Tables['journal_streams'][]; recordsBefore: number };

const failure = ({ stream, position, problem }: BadEntry) => ({
  problem: `journal entry ${position} of stream ${stream} ${problem}`,
});

/** The key file's, or without that, the one that the database names. */
export async function publicKeyOf(db: Db, data: string): Promise<string> {
  const file = signingKeyFile(data);
  if (existsSync(file)) return readSigner(file).publicKey;
  return (await adoptedKeys(db)).at(-1)?.publicKey ?? '';
}

/** The chains, and the records that they prove. Give it one snapshot of the database. */
export async function checkWhole(db: Db, publicKey: string): Promise<Outcome> {
  const checkpoint = await readCheckpoint(db, publicKey);
  if (!checkpoint)
    return {
      problem: 'the note of what retention has removed is not signed with this appliance’s key',
    };
  const verdict = await verifyJournal(db, publicKey);
  if ('firstBad' in verdict) return failure(verdict.firstBad);
  const { recordsBefore } = checkpoint;
  const unrecorded = await firstUnrecorded(db, recordsBefore);
  return unrecorded ? failure(unrecorded) : { ...verdict, recordsBefore };
}
