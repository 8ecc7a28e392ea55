import { hash } from 'node:crypto';
import type { Tables } from '../db/tables.ts';

export type StoredEntry = Tables['journal'];

export const CHAIN_START = '0'.repeat(64);

/** At a centre, a branch of a stream is stored as `<stream>~<number>`, and hashed under the stream's name. */
export const streamNameOf = (stored: string) => stored.replace(/~\d+$/, '');

/** Covers the stored text itself. The body comes last, being the only part of free form. */
export function entryHash(
  previousHash: string,
  entry: Omit<StoredEntry, 'hash' | 'personal'>,
): string {
  const { stream, position, at, type, version, actorId, personalHash, body } = entry;
  return hash(
    'sha256',
    `${previousHash}\n${stream}\n${position}\n${at}\n${type}\n${version}\n${actorId ?? ''}\n${personalHash ?? ''}\n${body}`,
  );
}
