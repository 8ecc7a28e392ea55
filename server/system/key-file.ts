import { randomUUID } from 'node:crypto';
import { existsSync, linkSync, renameSync, rmSync, writeFileSync } from 'node:fs';

/** Makes the file, whole and private, unless it is there. Of two processes that try together, one's stands. */
export function createKeyFile(file: string, content: () => string | Buffer) {
  if (existsSync(file)) return;
  const draft = `${file}.${randomUUID()}.new`;
  try {
    writeFileSync(draft, content(), { mode: 0o600, flush: true });
    try {
      // Unlike renaming, linking never replaces a file.
      linkSync(draft, file);
    } catch {
      // Either the other process was first, or the file system has no links.
      if (!existsSync(file)) renameSync(draft, file);
    }
  } finally {
    rmSync(draft, { force: true });
  }
}
