import { createReadStream, existsSync } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import type { Backup } from '../../contract/upkeep.ts';
import { backupsFolder, databaseFile, RESERVED_BYTES } from '../../system/data-folder.ts';
import { diskSpaceOf } from '../../system/disk.ts';
import { errorCode, errorMessage, Fatal } from '../../system/fatal.ts';
import { isoTime } from '../../system/iso-time.ts';
import { VERSION } from '../../system/version.ts';
import { digestOf, privateFile } from './archive.ts';
import { FILES, filesIn } from './contents.ts';
import { DRAFT, makeBackup, type Order } from './making.ts';
import { Shelf } from './shelf.ts';

export interface Shelving extends Order {
  kind: Backup['kind'];
  nodeId: string;
  /** How many daily ones. */
  kept: number;
}

export interface Copying extends Pick<Shelving, 'data' | 'nodeId' | 'kept'> {
  backup: Backup;
  folder: string;
}

/** The snapshot, and its compressed copy. */
const ROOM_PER_DATABASE_BYTE = 1.6;

const prefixOf = (nodeId: string) => `sitewarden-${nodeId.slice(-6)}-`;
const megabytes = (bytes: number) => `${Math.ceil(bytes / 2 ** 20).toLocaleString('en-US')} MB`;

/** A backup never takes the room that is kept for door records. */
async function makeRoom(shelf: Shelf, { data, withFiles, kind }: Shelving) {
  const { bytes } = await filesIn(data, withFiles ? FILES : []);
  const reserve = kind === 'upgrade' ? 0 : RESERVED_BYTES;
  const needed = (await stat(databaseFile(data))).size * ROOM_PER_DATABASE_BYTE + bytes + reserve;
  const free = async () => (await diskSpaceOf(data)).free;
  const older = (await shelf.list()).slice(1).reduce((sum, backup) => sum + backup.bytes, 0);
  // Older ones go only if that is enough.
  if ((await free()) + older >= needed)
    while ((await free()) < needed && (await shelf.dropOldest()));
  if ((await free()) < needed)
    throw new Fatal(
      `a backup needs ${megabytes(needed)} of free disk, and there are ${megabytes(await free())}`,
    );
}

/** Makes a backup in the data folder's own shelf. */
export async function shelve(order: Shelving): Promise<Backup> {
  const { data, kind, nodeId, withFiles, kept } = order;
  const shelf = new Shelf(backupsFolder(data));
  await shelf.sweepDrafts();
  await makeRoom(shelf, order);
  const createdAt = isoTime(order.createdAt);
  const encrypted = order.passphrase !== undefined;
  const stamp = createdAt.slice(0, 19).replace(/[-:]/g, '');
  const idOf = (again: number) =>
    `${prefixOf(nodeId)}${stamp}Z${again ? `_${again}` : ''}.tar.gz${encrypted ? '.age' : ''}`;
  let again = 0;
  while (existsSync(shelf.pathOf({ id: idOf(again) }))) again++;
  const id = idOf(again);
  const made = await makeBackup(order, shelf.pathOf({ id }));
  const backup = { id, kind, createdAt, version: VERSION, encrypted, withFiles, ...made };
  await shelf.note(backup);
  await shelf.rotate(kept, backup);
  return backup;
}

/** Copies one to another disk, and reads it back. */
export async function copyOff({ data, nodeId, kept, backup, folder }: Copying) {
  const shelf = new Shelf(folder, prefixOf(nodeId));
  const [path, draft] = [shelf.pathOf(backup), shelf.pathOf(backup) + DRAFT];
  const found = await stat(folder).catch(() => undefined);
  if (!found?.isDirectory()) throw new Fatal(`there is no folder ${folder}`);
  // A mount point with nothing mounted on it would pass for a safe place.
  if (found.dev === (await stat(data)).dev)
    throw new Fatal(`${folder} is on the same disk as the data; is its drive mounted?`);
  try {
    await shelf.sweepDrafts();
    while ((await diskSpaceOf(folder)).free < backup.bytes && (await shelf.dropOldest()));
    await digestOf(
      createReadStream(new Shelf(backupsFolder(data)).pathOf(backup)),
      privateFile(draft),
    );
    if ((await digestOf(createReadStream(draft))) !== backup.sha256)
      throw new Error('the copy differs from the original');
    await rename(draft, path);
    await shelf.note(backup);
    await shelf.rotate(kept, backup);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    const cause = errorCode(error) === 'ENOSPC' ? 'it is full' : errorMessage(error);
    throw new Fatal(`cannot copy to ${folder}: ${cause}`);
  }
}
