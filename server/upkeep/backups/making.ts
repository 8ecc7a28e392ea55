import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { checkWhole, publicKeyOf } from '../../audit/whole-check.ts';
import { connectForReading } from '../../db/connection.ts';
import { explain, lacksMigrations } from '../../db/database.ts';
import { inspectFile } from '../../db/inspect.ts';
import { backupsFolder, databaseFile } from '../../system/data-folder.ts';
import { errorCode, errorMessage, Fatal } from '../../system/fatal.ts';
import { VERSION } from '../../system/version.ts';
import { readArchive, writeArchive } from './archive.ts';
import { DATABASE, FILES, filesIn, KEYS } from './contents.ts';

export const DRAFT = '.draft';

export interface Order {
  data: string;
  createdAt: number;
  withFiles: boolean;
  passphrase?: string;
}

/** One step of SQLite's backup, which reads one moment's pages and makes no writer wait. */
async function snapshot(file: string, copy: string) {
  if (!existsSync(file)) throw new Fatal(`there is no database at ${file}`);
  const connection = connectForReading(file);
  try {
    await connection.backup(copy, { progress: () => 2 ** 31 - 1 });
  } catch (error) {
    throw explain(error, file);
  } finally {
    connection.close();
  }
}

/** Null if the copy is sound. The chain of an earlier release's database is left to that release. */
async function faultOf(copy: string, data: string): Promise<string | null> {
  try {
    return await inspectFile(copy, async (db, connection) => {
      if (lacksMigrations(connection)) return null;
      const outcome = await checkWhole(db, await publicKeyOf(db, data));
      return 'problem' in outcome ? outcome.problem : null;
    });
  } catch (error) {
    return errorMessage(error).replaceAll(copy, 'the database').replace(/\s+/g, ' ').slice(0, 500);
  }
}

/**
 * Writes a backup, and reads it back. A database that fails its check is written all the same, with
 * the fault, since it may be the only recent copy. `out` is whole or is not there.
 */
export async function makeBackup({ data, createdAt, withFiles, passphrase }: Order, out: string) {
  if (!existsSync(databaseFile(data)))
    throw new Fatal(`there is no database at ${databaseFile(data)}`);
  await mkdir(backupsFolder(data), { recursive: true, mode: 0o700 });
  const work = await mkdtemp(join(backupsFolder(data), `${DRAFT}-`));
  const [copy, draft] = [join(work, DATABASE), `${out}${DRAFT}`];
  try {
    // Before the files, so that it names none that the backup lacks.
    await snapshot(databaseFile(data), copy);
    const fault = await faultOf(copy, data);
    const { files } = await filesIn(data, withFiles ? [...KEYS, ...FILES] : KEYS);
    const about = { version: VERSION, createdAt, withFiles, fault };
    const sha256 = await writeArchive(
      draft,
      new Map([[DATABASE, copy], ...files]),
      about,
      passphrase,
    );
    await readArchive(draft, passphrase);
    await rename(draft, out);
    return { fault, sha256, bytes: (await stat(out)).size };
  } catch (error) {
    if (error instanceof Fatal) throw error;
    const cause = errorCode(error) === 'ENOSPC' ? 'the disk is full' : errorMessage(error);
    throw new Fatal(`cannot write ${out}: ${cause}`);
  } finally {
    await rm(work, { recursive: true, force: true });
    await rm(draft, { force: true }).catch(() => {});
  }
}
