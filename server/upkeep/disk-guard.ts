import { randomBytes } from 'node:crypto';
import { existsSync, rmSync, statfsSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { pruneHistory } from '../equipment/readings/history.ts';
import { ballastFile, RESERVED_BYTES } from '../system/data-folder.ts';
import type { Parts } from './parts.ts';

const MB = 2 ** 20;
const BALLAST_MB = 32;
const NEARLY_FULL_BYTES = 16 * MB;
/** What is left of the readings on a disk that is short. */
const SHED_TO = { rawHours: 2, hourlyDays: 7 };

/** At a start, since something else may have filled the disk meanwhile. */
export function dropBallastIfFull(data: string) {
  if (!existsSync(ballastFile(data))) return;
  const { bavail, bsize } = statfsSync(data);
  if (bavail * bsize < NEARLY_FULL_BYTES) rmSync(ballastFile(data), { force: true });
}

/** Random, so that a file system which compresses gives it its room all the same. */
async function layBallast(file: string) {
  const megabytes = Array(BALLAST_MB).fill(randomBytes(MB));
  await writeFile(`${file}.draft`, megabytes, { mode: 0o600 });
  await rename(`${file}.draft`, file);
}

/**
 * Below the reserve it sheds video, then readings, then all backups but the last good one. The database
 * does not shrink, but door records take the room that readings had. Last goes a file that is kept for that.
 */
export async function guardDisk(
  { core, quota, backups, options: { data } }: Parts,
  isStopping: () => boolean,
) {
  const free = async () => (await core.diskSpace()).free;
  const ballast = ballastFile(data);
  if ((await free()) < NEARLY_FULL_BYTES) rmSync(ballast, { force: true });
  if ((await free()) >= 2 * RESERVED_BYTES && !core.peers && !existsSync(ballast))
    await layBallast(ballast);
  if ((await free()) >= RESERVED_BYTES) return;
  await quota.makeRoom();
  if ((await free()) >= RESERVED_BYTES) return;
  if (!core.peers) await pruneHistory(core, isStopping, SHED_TO);
  while (
    !backups.isRunning &&
    (await free()) < RESERVED_BYTES &&
    (await backups.shelf.dropOldest())
  );
}
