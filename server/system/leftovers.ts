import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Core } from '../core.ts';

/** Longer than any upload may take. */
const ABANDONED_AFTER_MS = 5 * 3_600_000;

/** Removes the unfinished files that a crash left, and none that another process may be writing. */
export async function removeLeftovers({ peers }: Core, folder: string, ending = '') {
  for (const name of await readdir(folder).catch(() => [])) {
    if (!name.endsWith(ending)) continue;
    const path = join(folder, name);
    const found = await stat(path).catch(() => undefined);
    // A file bears the machine's own time, whatever the appliance's clock says.
    if (found && (!peers || Date.now() - found.mtimeMs > ABANDONED_AFTER_MS))
      await rm(path, { recursive: true, force: true });
  }
}
