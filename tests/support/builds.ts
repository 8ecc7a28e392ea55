import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { startTestAppliance } from './appliance.ts';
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

/** An appliance with this console, and one lock that has been opened, so that the dashboard has charts. */
export async function startWithConsole(consoleFolder) {
  const box = await startTestAppliance({ consoleFolder });
  const row = await box.admin.addLock({ installState: 'in-service' });
  const lock = await box.plainLock(row);
  await lock.status();
  await lock.event(1, 'unlocked', { ts: box.clock.now() });
  return { ...box, row, lock };
}

export async function signInToDashboard(page) {
  await page.goto('/');
  await page.submitSignIn();
  await page.locator('.uplot canvas').first().waitFor();
}
