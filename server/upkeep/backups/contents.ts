import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as folder from '../../system/data-folder.ts';

const namesOf = (...paths: ((data: string) => string)[]) => paths.map((path) => basename(path('')));

export const DATABASE = basename(folder.databaseFile(''));
export const KEYS = namesOf(folder.signingKeyFile, folder.vaultKeyFile, folder.certificateFile);
/** The large things, which a backup may leave out. */
export const FILES = namesOf(folder.mapFile, folder.mediaFolder, folder.packagesFolder);

/** Whether a name in an archive is one that a backup can have, and so leads nowhere outside the data folder. */
export function belongsInBackup(name: string): boolean {
  const [first = '', ...rest] = name.split('/');
  const isPlain = (part: string) => !/^\.{0,2}$|[\\:]/.test(part);
  return rest.length === 0
    ? [DATABASE, ...KEYS, ...FILES].includes(first)
    : FILES.includes(first) && rest.every(isPlain);
}

/** By its name in a backup, the path of each file at or below these, and their size in all. */
export async function filesIn(data: string, names: string[]) {
  const files = new Map<string, string>();
  let bytes = 0;
  const visit = async (name: string) => {
    const path = join(data, name);
    const found = await stat(path).catch(() => undefined);
    if (found?.isDirectory())
      for (const child of await readdir(path)) await visit(`${name}/${child}`);
    if (!found?.isFile() || !belongsInBackup(name)) return;
    files.set(name, path);
    bytes += found.size;
  };
  for (const name of names) if (existsSync(join(data, name))) await visit(name);
  return { files, bytes };
}
