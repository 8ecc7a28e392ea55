import { accessSync, constants, existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { tryLock } from '../db/process-lock.ts';
import { errorCode, errorMessage, Fatal } from './fatal.ts';

const CAUSES: Record<string, string> = {
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'the file system is read-only',
  ENOSPC: 'the disk is full',
  EEXIST: 'it is a file, not a folder',
  ENOTDIR: 'part of its path is a file, not a folder',
  ENOENT: 'it cannot be created there',
};

/** Whatever else is stored, this much of the disk is left for door records. */
export const RESERVED_BYTES = 500 * 2 ** 20;

export const databaseFile = (folder: string) => join(resolve(folder), 'sitewarden.db');
export const signingKeyFile = (folder: string) => join(resolve(folder), 'signing-key.pem');
export const certificateFile = (folder: string) => join(resolve(folder), 'tls.pem');
export const mapFile = (folder: string) => join(resolve(folder), 'map.pmtiles');
export const mediaFolder = (folder: string) => join(resolve(folder), 'media');
export const packagesFolder = (folder: string) => join(resolve(folder), 'packages');
export const backupsFolder = (folder: string) => join(resolve(folder), 'backups');
export const ballastFile = (folder: string) => join(resolve(folder), 'ballast');
export const restoringMark = (folder: string) => join(resolve(folder), 'restoring');
export const pairingFile = (folder: string) => join(resolve(folder), 'postgresql.id');
export const vaultKeyFile = (folder: string) => join(resolve(folder), 'secrets.key');

/** Creates the folder if need be and makes this process its only user. Returns the release. */
export function claimDataFolder(given: string, advice?: string): () => void {
  const folder = resolve(given);
  const release = inFolder(folder, () => tryLock(join(folder, 'sitewarden.lock')));
  if (release) return release;
  const inUse = `another Sitewarden process is already using the data folder ${folder}`;
  throw new Fatal(advice ? `${inUse}; ${advice}` : inUse);
}

/** The folder may hold half of the old files, and no database. */
export function refuseHalfRestored(folder: string) {
  if (existsSync(restoringMark(folder)))
    throw new Fatal(`a restore into ${resolve(folder)} was cut short; run it again`);
}

/** Creates it if need be, for the processes of one PostgreSQL database to use together. */
export function shareDataFolder(given: string) {
  inFolder(resolve(given), () => {});
}

function inFolder<Result>(folder: string, work: () => Result): Result {
  try {
    createFolder(folder);
    accessSync(folder, constants.W_OK | constants.X_OK);
    return work();
  } catch (error) {
    const cause = CAUSES[errorCode(error)] ?? errorMessage(error);
    throw new Fatal(`cannot write to the data folder ${folder}: ${cause}`);
  }
}

/** Node's own recursive mkdir never returns on file systems such as /proc that answer ENOENT. */
function createFolder(folder: string) {
  const found = statSync(folder, { throwIfNoEntry: false });
  if (found?.isDirectory()) return;
  if (!found) createFolder(dirname(folder));
  try {
    mkdirSync(folder, { mode: 0o700 });
  } catch (error) {
    // Another process may have made it meanwhile.
    if (found || errorCode(error) !== 'EEXIST') throw error;
  }
}
