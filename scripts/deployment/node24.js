// Runs every test but the browser's on Node 24, in a clone of the last commit, because SQLite's
// module fits one Node version only. Arguments go to Vitest.
import { delimiter, dirname, join } from 'node:path';
import { installNode24, inTemporaryFolder, plainEnvironment, run } from './steps.js';

await inTemporaryFolder(async (folder) => {
  const isRunning24 = process.versions.node.startsWith('24.');
  const prefix = isRunning24 ? dirname(dirname(process.execPath)) : join(folder, 'node');
  if (!isRunning24) await installNode24(prefix, 'Or run this script with Node 24.');

  const cwd = join(folder, 'clone');
  const env = {
    ...plainEnvironment(),
    PATH: [join(prefix, 'bin'), process.env.PATH].join(delimiter),
    npm_config_nodedir: prefix,
  };
  await run(['git', 'clone', '--quiet', '.', cwd]);
  await run(['node', '-p', 'assert.match(process.version, /^v24\\./), process.version'], { env });
  await run(['npm', 'run', 'build'], { cwd, env });
  await run(['npx', 'vitest', 'run', '--mode', 'server', ...process.argv.slice(2)], { cwd, env });
});
