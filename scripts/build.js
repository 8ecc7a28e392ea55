// Writes dist/: cli.js is the whole appliance, and web/ is the console that it serves.
//   --lite            builds the console on Preact
//   --console-to DIR  writes only the console, into DIR, and leaves dist/ as it is
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { buildConsole } from './build-console.js';
import { buildSimulator } from './build-simulator.js';
import { bundleForNode } from './bundle-node.js';
import { licencesOfBundled } from './licences.js';

const { lite = false, 'console-to': consoleFolder } = parseArgs({
  options: { lite: { type: 'boolean' }, 'console-to': { type: 'string' } },
}).values;

if (consoleFolder) await buildConsole(consoleFolder, { lite });
else {
  rmSync('dist', { recursive: true, force: true });
  await Promise.all([
    buildConsole('dist/web', { lite }),
    bundleForNode('server/cli/main.ts', 'dist/cli.js'),
    buildSimulator(),
  ]);
  chmodSync('dist/cli.js', 0o755);
  writeFileSync('dist/THIRD-PARTY-LICENCES.txt', licencesOfBundled());
}
// On standard error, because `npm pack` builds, and scripts read the package's name from its output.
console.error(`Built ${consoleFolder ?? 'dist/cli.js and dist/web'}${lite ? ' (lite)' : ''}.`);
