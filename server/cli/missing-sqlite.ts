import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { errorMessage, Fatal } from '../system/fatal.ts';

/** By their words, because they come wrapped in the fault of whatever first needed a database. */
const CAUSES: [RegExp, string][] = [
  [/Could not locate the bindings file/, 'is not built, as after an install with --ignore-scripts'],
  [/NODE_MODULE_VERSION|did not self-register/, `was not built for Node ${process.versions.node}`],
];

/** Says how to mend the installation, if `error` came of SQLite's native module failing to load. */
export function missingSqlite(error: unknown): Fatal | undefined {
  const [, cause] = CAUSES.find(([words]) => words.test(errorMessage(error))) ?? [];
  if (!cause) return undefined;
  const manifest = createRequire(import.meta.url).resolve('better-sqlite3/package.json');
  return new Fatal(
    `this command needs the native module better-sqlite3, which ${cause}. Install Sitewarden again ` +
      `with scripts allowed, or run "npm rebuild better-sqlite3" in ${resolve(manifest, '../../..')}`,
  );
}
