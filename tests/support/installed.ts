import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import manifest from '../../package.json' with { type: 'json' };
import { plainEnvironment } from '../../scripts/deployment/steps.js';
import { temporaryFolder } from './folders.ts';

export const run = promisify(execFile);
const npm = (args, env = {}) => run('npm', args, { env: { ...plainEnvironment(), ...env } });

/** Packs the checkout, and gives the package's file and what npm says is in it. */
export async function pack() {
  const folder = temporaryFolder();
  // Without its build, which would empty dist/ under the other tests. `npm test` has just built it.
  const { stdout } = await npm([
    'pack',
    '--ignore-scripts',
    '--json',
    '--pack-destination',
    folder,
  ]);
  const [{ filename, files }] = JSON.parse(stdout);
  return { file: join(folder, filename), paths: files.map(({ path }) => path) };
}

/** Installs the packed package outside the checkout, and gives the folder. */
export async function install(flags, env?) {
  const prefix = temporaryFolder();
  const { file } = await pack();
  await npm(['install', '--prefix', prefix, '--prefer-offline', ...flags, file], env);
  return prefix;
}

/**
 * better-sqlite3's install script downloads a binary, or else compiles one for minutes. It looks in
 * a local folder first, so it is offered there the binary that it made for this checkout.
 */
async function offerCompiledSqlite() {
  const prebuilds = temporaryFolder();
  const { versions, platform, arch } = process;
  const version = manifest.dependencies['better-sqlite3'];
  const name = `better-sqlite3-v${version}-node-v${versions.modules}-${platform}-${arch}.tar.gz`;
  await run('tar', ['-czf', join(prebuilds, name), 'build/Release/better_sqlite3.node'], {
    cwd: 'node_modules/better-sqlite3',
  });
  return { npm_config_better_sqlite3_local_prebuilds: prebuilds };
}

/** Installs it as the README says, and gives the command and a place to run it from. */
export async function installCommand() {
  const flags = ['--global', '--allow-scripts=better-sqlite3'];
  const cwd = await install(flags, await offerCompiledSqlite());
  return { command: join(cwd, 'bin/sitewarden'), cwd };
}
