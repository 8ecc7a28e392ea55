import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

/** @param {string} name @returns {string | undefined} its full path, if it is on PATH */
export function findProgram(name) {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  // Debian keeps servers in /usr/sbin, which is only on root's PATH.
  return [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
    .map((folder) => join(folder, file))
    .find(existsSync);
}

export function findChromium() {
  const given = process.env.CHROMIUM_PATH;
  if (given) return existsSync(given) ? given : undefined;
  // The headless shell first: the tests take a quarter less time in it.
  return ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome']
    .map(findProgram)
    .find(Boolean);
}

/** The folder of PostgreSQL's server programs. Debian has one for each version, and none on PATH. */
export function findPostgres() {
  const versions = '/usr/lib/postgresql';
  const initdb =
    (existsSync(versions) ? readdirSync(versions) : [])
      .sort((a, b) => Number(b) - Number(a))
      .map((version) => join(versions, version, 'bin', 'initdb'))
      .find(existsSync) ?? findProgram('initdb');
  return initdb && dirname(realpathSync(initdb));
}
