import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { temporaryFolder } from './folders.ts';

/** Builds the console on Preact for this test, and gives what `consoleFolder` takes. */
export async function buildLiteConsole() {
  const folder = temporaryFolder();
  await promisify(execFile)(process.execPath, [
    'scripts/build.js',
    '--lite',
    '--console-to',
    folder,
  ]);
  return folder;
}

/** Counts the gzipped JavaScript that a page is sent from now on, in KB of 1,000 bytes. */
export function weighScripts(page) {
  const sizes = [];
  page.on('response', (response) => {
    if (new URL(response.url()).pathname.endsWith('.js'))
      sizes.push(
        response
          .request()
          .sizes()
          .then(({ responseBodySize }) => responseBodySize),
      );
  });
  return async () => (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0) / 1000;
}
